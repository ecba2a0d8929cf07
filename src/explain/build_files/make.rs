//! Hand-written makefiles: variables, and rules with their recipes.

use super::{BuildFile, Declaration, Dialect, IncludeFolder, Mention, Project, Statement, Word};
use crate::explain::edit::{Replacement, relative_path};
use crate::support::text::{extension, file_name, path_ends_with};

/// The lists of a rule. The words of an assignment are listed under its variable.
pub const TARGETS: &str = "targets";
const PREREQUISITES: &str = "prerequisites";
pub const RECIPE: &str = "recipe";

pub struct Make;

impl Dialect for Make {
    fn owns(&self, file: &str) -> bool {
        matches!(file_name(file), "Makefile" | "makefile" | "GNUmakefile" | "Makefile.inc") || extension(file) == "mk"
    }

    fn parse(&self, text: &str) -> Vec<Statement> {
        parse(text)
    }

    fn separators(&self) -> (&'static str, &'static str) {
        (" ", " \\")
    }

    /// An object has no rule of its own as often as not, so any makefile's first statement stands for it.
    fn declares(&self, _: &Project, declaration: Declaration, target: &str) -> bool {
        if extension(target) == "o" {
            return std::ptr::eq(declaration.statement, &declaration.file.statements[0]);
        }
        let list_has = |list: &str| declaration.statement.words.iter().any(|word| word.list == list);
        let is_it = |mention: Mention| path_ends_with(target, &expanded(declaration.file, &mention.word().text));
        let mut targets = declaration.mentions().filter(|mention| mention.word().list == TARGETS);
        (list_has(RECIPE) || list_has(PREREQUISITES)) && targets.any(is_it)
    }

    fn link(&self, project: &Project, user: Declaration, _: &str, libraries: &[String]) -> Option<Vec<Replacement>> {
        // Only a library that this makefile makes is sure to be there in a fresh tree.
        let is_made_here = |library: &String| {
            project.declaration(library, &user.file.path).is_some_and(|rule| std::ptr::eq(rule.file, user.file))
        };
        let spelled: Vec<String> = libraries.iter().map(|library| relative_path(user.file.folder(), library)).collect();
        let mut edits = vec![user.last_in(PREREQUISITES)?.followed_by(&spelled)];
        let command = link_command(user);
        if !command.iter().any(|mention| matches!(mention.word().text.as_str(), "$^" | "$+")) {
            edits.extend(command.last().map(|last| last.followed_by(&spelled)));
        }
        libraries.iter().all(is_made_here).then_some(edits)
    }

    fn link_system(&self, _: &Project, user: Declaration, name: &str, libraries: &[String]) -> Option<Replacement> {
        let flags = link_flags(libraries);
        let is_its_rule = |rule: &Declaration| rule.statement.head == user.statement.head;
        let mut commands = user.file.declarations().filter(is_its_rule).map(link_command);
        Some(match commands.find_map(|command| command.last().copied()) {
            Some(last) => last.followed_by(&flags),
            None if user.last_in(RECIPE).is_some() => return None,
            // Make's built-in rule takes them from this variable.
            None => user.preceded_by(&format!("{name}: LDLIBS += {}", flags.join(" "))),
        })
    }

    fn include(&self, user: Declaration, _: &str, folder: IncludeFolder) -> Option<Replacement> {
        let IncludeFolder::Source(path) = folder else { return None };
        let flag = format!("-I{}", relative_path(user.file.folder(), path));
        if let Some(last) = user.file.mentions().find(|mention| is_unconditional_flag(*mention, "-I")) {
            return Some(last.followed_by(&[flag]));
        }
        let text = &user.file.text;
        let is_used = |variable: &&str| text.contains(&format!("$({variable})"));
        let has_own_recipe =
            user.file.mentions().any(|mention| mention.word().list == RECIPE && mention.word().text == "-c");
        let used = ["CPPFLAGS", "CXXFLAGS", "CFLAGS"].into_iter().find(is_used);
        let variable = if has_own_recipe { used? } else { "CPPFLAGS" };
        let line_end = if text.ends_with('\n') { "" } else { "\n" };
        Some(Replacement::insertion(&user.file.path, text.len(), format!("{line_end}{variable} += {flag}\n")))
    }
}

fn link_flags(libraries: &[String]) -> Vec<String> {
    libraries.iter().map(|name| super::link_flag(name)).collect()
}

/// In a variable that is set at the margin, for every target.
fn is_unconditional_flag(mention: Mention, flag: &str) -> bool {
    let word = mention.word();
    word.text.starts_with(flag)
        && word.list == mention.declaration.statement.head
        && mention.declaration.indentation().is_empty()
}

/// The words of the recipe's line that has `-o`.
fn link_command(rule: Declaration) -> Vec<Mention> {
    let recipe: Vec<Mention> = rule.mentions().filter(|mention| mention.word().list == RECIPE).collect();
    let on_one_line = |one: &Mention, next: &Mention| {
        let gap = &rule.file.text[one.word().range.end..next.word().range.start];
        !gap.contains('\n') || gap.contains('\\')
    };
    let mut lines = recipe.chunk_by(on_one_line);
    let command = lines.find(|line| line.iter().any(|mention| mention.word().text == "-o")).unwrap_or_default();
    command
        .iter()
        .copied()
        .take_while(|mention| !matches!(mention.word().text.as_str(), "&&" | "||" | ";" | "|"))
        .collect()
}

/// Knows the variables that the file sets to one word. Any other, such as `$(EXE)`, counts as empty.
fn expanded(file: &BuildFile, word: &str) -> String {
    let value_of = |variable: &str| {
        let mut settings = file.statements.iter().filter(|statement| statement.head == variable);
        settings.find_map(|statement| match &statement.words[..] {
            [value] if value.list == variable && !value.text.starts_with('.') => Some(value.text.as_str()),
            _ => None,
        })
    };
    let mut parts = word.split("$(");
    let mut text = parts.next().unwrap_or("").to_owned();
    for (variable, rest) in parts.filter_map(|part| part.split_once(')')) {
        text.push_str(value_of(variable).unwrap_or(""));
        text.push_str(rest);
    }
    text
}

pub fn parse(text: &str) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let mut end = start;
        for line in text[start..].split_inclusive('\n') {
            end += line.len();
            if !line.trim_end_matches(['\r', '\n']).ends_with('\\') {
                break;
            }
        }
        let line = text[start..end].split('#').next().unwrap_or("").trim_end();
        let open_rule =
            statements.last_mut().filter(|last| last.words.first().is_some_and(|word| word.list == TARGETS));
        match open_rule {
            Some(rule) if line.starts_with('\t') => {
                rule.words.extend(words(line, start, RECIPE));
                rule.range.end = start + line.len();
            }
            _ => statements.extend(statement(line, start)),
        }
        start = end;
    }
    statements
}

fn statement(line: &str, start: usize) -> Option<Statement> {
    let mut depth = 0;
    let sign = line.find(|character: char| {
        depth += i32::from(matches!(character, '(' | '{')) - i32::from(matches!(character, ')' | '}'));
        depth == 0 && matches!(character, '=' | ':')
    })?;
    let (name, value) = line.split_at(sign);
    let value_start = line.len() - value.trim_start_matches([':', '=']).len();
    let range = start + line.len() - line.trim_start().len()..start + line.len();
    let rest = |list: &str| words(&line[value_start..], start + value_start, list);
    if line[sign..value_start].contains('=') {
        let variable = name.trim_end_matches(['+', '?', '!']).split_whitespace().last()?;
        return Some(Statement { head: variable.to_owned(), words: rest(variable), range, result: None });
    }
    // `target: VARIABLE += value` sets a variable for one target.
    let list = match line[value_start..].split_once('=') {
        Some((variable, _)) if !variable.contains('$') => variable.trim_matches([' ', '\t', '+', ':', '?']),
        _ => PREREQUISITES,
    };
    let words = [words(name, start, TARGETS), rest(list)].concat();
    Some(Statement { head: name.trim().to_owned(), words, range, result: None })
}

fn words(text: &str, start: usize, list: &str) -> Vec<Word> {
    let mut at = start;
    let mut words = Vec::new();
    for part in text.split([' ', '\t', '\r', '\n', '\\']) {
        if !part.is_empty() {
            words.push(Word {
                text: part.to_owned(),
                range: at..at + part.len(),
                is_quoted: false,
                list: list.to_owned(),
            });
        }
        at += part.len() + 1;
    }
    words
}
