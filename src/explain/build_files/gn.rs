//! gn's targets, and the edits of their lists.

use super::tokens::{Shape, Token, closing, tokens};
use super::{Declaration, Dialect, IncludeFolder, Project, Statement};
use crate::explain::edit::{Replacement, before_on_line, indentation, joined};
use crate::support::text::{extension, path_ends_with};

const MARKS: &[u8] = b"()[]{},=+-";
const INDENT: &str = "  ";

pub struct Gn;

impl Dialect for Gn {
    fn owns(&self, file: &str) -> bool {
        matches!(extension(file), "gn" | "gni")
    }

    fn parse(&self, text: &str) -> Vec<Statement> {
        let tokens = tokens(text, b'"', MARKS);
        let mut statements = Vec::new();
        let mut next = 0;
        while let Some(first) = tokens.get(next) {
            let end = match &tokens[next + 1..] {
                _ if first.shape != Shape::Bare || first.text(text) == "if" => None,
                [open, name, close, block, ..] if open.is(b'(') && name.shape == Shape::Quoted => {
                    (close.is(b')') && block.is(b'{')).then(|| closing(&tokens, next + 4))
                }
                [sign, list, ..] | [_, sign, list, ..] if sign.is(b'=') && list.is(b'[') => {
                    Some(closing(&tokens, next))
                }
                _ => None,
            };
            statements.extend(end.map(|end| statement(text, &tokens[next..=end])));
            next = end.unwrap_or(next) + 1;
        }
        statements
    }

    fn separators(&self) -> (&'static str, &'static str) {
        (", ", ",")
    }

    fn declares(&self, _: &Project, declaration: Declaration, target: &str) -> bool {
        let Some((folder, name)) = target.strip_prefix("//").and_then(|label| label.split_once(':')) else {
            return false;
        };
        // LLVM keeps its gn files in a second tree, so the folder may have more above it.
        is_target(declaration)
            && declaration.statement.first_word() == name
            && path_ends_with(&declaration.file.path, &joined(folder, "BUILD.gn"))
    }

    fn link(&self, _: &Project, user: Declaration, name: &str, libraries: &[String]) -> Option<Vec<Replacement>> {
        let labels: Vec<String> = libraries.iter().map(|label| as_seen_from(name, label)).collect();
        libraries.iter().all(|label| label.starts_with("//")).then(|| vec![add(user, "deps", &labels)])
    }

    fn link_system(&self, _: &Project, user: Declaration, _: &str, libraries: &[String]) -> Option<Replacement> {
        Some(add(user, "libs", libraries))
    }

    fn include(&self, user: Declaration, _: &str, folder: IncludeFolder) -> Option<Replacement> {
        let path = match folder {
            IncludeFolder::Source(path) => format!("//{path}"),
            IncludeFolder::Build(path) => format!("$root_build_dir/{path}"),
        };
        Some(add(user, "include_dirs", &[path]))
    }

    fn wait_for(&self, user: Declaration, name: &str, generator: &str) -> Option<Replacement> {
        Some(add(user, "deps", &[as_seen_from(name, generator)]))
    }

    fn exporter_of(&self, project: &Project, folder: &str) -> Option<String> {
        let mut configs = project.mentions().filter(|mention| mention.declaration.statement.head == "config");
        let config = configs
            .find(|mention| mention.word().list == "include_dirs" && mention.path().as_deref() == Some(folder))?
            .declaration;
        let label = format!(":{}", config.statement.first_word());
        let mut users = config.file.mentions().filter(|mention| mention.word().list == "public_configs");
        let library = users.find(|mention| mention.word().text.ends_with(&label))?.declaration;
        Some(format!("//{}:{}", library.file.folder(), library.statement.first_word()))
    }
}

fn statement(text: &str, tokens: &[Token]) -> Statement {
    let range = tokens[0].range.start..tokens[tokens.len() - 1].range.end;
    let mut statement = Statement { head: tokens[0].text(text).to_owned(), range, ..Statement::default() };
    let mut list = "";
    for (index, token) in tokens.iter().enumerate() {
        let next_is = |marks: &[u8]| tokens.get(index + 1).is_some_and(|next| marks.iter().any(|mark| next.is(*mark)));
        match token.shape {
            // What `-=` takes out of a list is no member of it.
            Shape::Bare if next_is(b"-") => list = "",
            Shape::Bare if next_is(b"=+") => list = token.text(text),
            Shape::Quoted => statement.words.push(token.word(text, list)),
            Shape::Mark(b']') => list = "",
            _ => {}
        }
    }
    statement
}

fn is_target(declaration: Declaration) -> bool {
    let statement = declaration.statement;
    declaration.file.text[..statement.range.end].ends_with('}')
        && !matches!(statement.head.as_str(), "config" | "template")
}

/// A label of the same folder is written without it.
fn as_seen_from(user: &str, label: &str) -> String {
    match (user.split_once(':'), label.split_once(':')) {
        (Some((own, _)), Some((folder, name))) if own == folder => format!(":{name}"),
        _ => label.to_owned(),
    }
}

fn add(user: Declaration, list: &str, items: &[String]) -> Replacement {
    let (text, range) = (&user.file.text, &user.statement.range);
    let block = &text[range.clone()];
    let tokens = tokens(block, b'"', MARKS);
    let quoted = items.iter().map(|item| format!("\"{item}\"")).collect::<Vec<_>>().join(", ");
    let uses: Vec<usize> = (0..tokens.len()).filter(|index| tokens[*index].text(block) == list).collect();
    let depth_at = |index: usize| tokens[..index].iter().map(Token::nesting).sum::<isize>();
    let unconditional = uses.iter().find(|index| depth_at(**index) == 1);
    if let Some(last) = unconditional.and_then(|index| {
        let own = range.start + tokens[*index].range.end..range.start + tokens[closing(&tokens, *index)].range.end;
        user.mentions().rfind(|mention| mention.word().list == list && own.contains(&mention.word().range.start))
    }) {
        return last.followed_by(items);
    }
    // gn refuses `=` on a list that has items, and `+=` on one that was never set.
    let lines = match (unconditional, uses.is_empty()) {
        (Some(_), _) => vec![format!("{list} += [ {quoted} ]")],
        (None, true) => vec![format!("{list} = [ {quoted} ]")],
        (None, false) => vec![
            format!("if (!defined({list})) {{"),
            format!("{INDENT}{list} = []"),
            "}".to_owned(),
            format!("{list} += [ {quoted} ]"),
        ],
    };
    let brace = range.end - 1;
    let before = before_on_line(text, brace);
    if !before.trim().is_empty() {
        return Replacement::insertion(&user.file.path, brace, lines.join(" ") + " ");
    }
    let margin = indentation(text, range.start);
    let lines: String = lines.iter().map(|line| format!("{margin}{INDENT}{line}\n")).collect();
    Replacement::insertion(&user.file.path, brace - before.len(), lines)
}
