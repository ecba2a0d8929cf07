//! Meson's calls, and the edits of their keyword arguments.

use super::tokens::{Shape, Token, closing, tokens};
use super::{Declaration, Dialect, IncludeFolder, Project, Statement};
use crate::explain::edit::{Replacement, before_on_line, folder_of, indentation, joined, relative_path};
use crate::support::text::{contains_any, file_name};

const MARKS: &[u8] = b"()[]{},=+:\n";

pub struct Meson;

impl Dialect for Meson {
    fn owns(&self, file: &str) -> bool {
        file_name(file) == "meson.build"
    }

    fn parse(&self, text: &str) -> Vec<Statement> {
        let mut depth = 0;
        let tokens = tokens(text, b'\'', MARKS);
        let lines = tokens.split(|token| {
            depth += token.nesting();
            token.is(b'\n') && depth <= 0
        });
        lines.filter(|line| !line.is_empty()).map(|line| statement(text, line)).collect()
    }

    fn separators(&self) -> (&'static str, &'static str) {
        (", ", ",")
    }

    /// The graph names a target by its file: `libtill.so.2` for `library('till')`.
    fn declares(&self, _: &Project, declaration: Declaration, target: &str) -> bool {
        let statement = declaration.statement;
        let name = statement.first_word();
        let has_name =
            |file: &str| file.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        if statement.head == "executable" {
            return target.trim_end_matches(".exe") == name;
        }
        let is_library = contains_any(&statement.head, &["librar", "shared_module"]) && !statement.head.contains('.');
        is_library && target.contains('.') && (has_name(target) || target.strip_prefix("lib").is_some_and(has_name))
    }

    fn link(&self, project: &Project, user: Declaration, _: &str, libraries: &[String]) -> Option<Vec<Replacement>> {
        let (mut dependencies, mut linked) = (Vec::new(), Vec::new());
        for library in libraries {
            let declared = project.declaration(library, &user.file.path)?;
            let is_usable = |other: &Declaration| is_read_before(project, *other, user);
            // A dependency object brings the library's include folders too.
            match dependency_with(project, declared.statement.result.as_deref()?).filter(is_usable) {
                Some(dependency) => dependencies.push(dependency.statement.result.clone()?),
                None => linked.push(Some(declared).filter(is_usable)?.statement.result.clone()?),
            }
        }
        let lists = [("dependencies", dependencies), ("link_with", linked)];
        lists.iter().filter(|(_, items)| !items.is_empty()).map(|(keyword, items)| add(user, keyword, items)).collect()
    }

    fn link_system(&self, project: &Project, user: Declaration, _: &str, libraries: &[String]) -> Option<Replacement> {
        let has_c =
            project.mentions().any(|word| word.declaration.statement.head == "project" && word.word().text == "c");
        let language = if has_c { "c" } else { "cpp" };
        let spelled = |library: &String| match library.as_str() {
            "pthread" => "dependency('threads')".to_owned(),
            _ => format!("meson.get_compiler('{language}').find_library('{library}', required: false)"),
        };
        add(user, "dependencies", &libraries.iter().map(spelled).collect::<Vec<_>>())
    }

    fn include(&self, user: Declaration, _: &str, folder: IncludeFolder) -> Option<Replacement> {
        // Meson adds the folder's twin in the build tree by itself.
        let (IncludeFolder::Source(path) | IncludeFolder::Build(path)) = folder;
        add(
            user,
            "include_directories",
            &[format!("include_directories('{}')", relative_path(user.file.folder(), path))],
        )
    }

    fn exporter_of(&self, project: &Project, folder: &str) -> Option<String> {
        let is_folder =
            |mention: &super::Mention| mention.word().is_quoted && mention.path().as_deref() == Some(folder);
        let variables: Vec<&str> = project
            .mentions()
            .filter(|mention| mention.declaration.statement.head == "include_directories" && is_folder(mention))
            .filter_map(|mention| mention.declaration.statement.result.as_deref())
            .collect();
        let dependency = project.mentions().find(|mention| {
            mention.declaration.statement.head == "declare_dependency"
                && mention.word().list == "include_directories"
                && (is_folder(mention) || variables.contains(&mention.word().text.as_str()))
        })?;
        let variable = &dependency.declaration.last_in("link_with")?.word().text;
        let library = project.declarations().find(|found| found.statement.result.as_ref() == Some(variable))?;
        Some(format!("lib{}.so", library.statement.first_word()))
    }
}

fn statement(text: &str, tokens: &[Token]) -> Statement {
    let range = tokens[0].range.start..tokens[tokens.len() - 1].range.end;
    let sign = tokens.iter().take(3).position(|token| token.is(b'=')).filter(|_| tokens.len() > 2);
    let result = sign.map(|_| tokens[0].text(text).to_owned());
    let value = &tokens[sign.map_or(0, |sign| sign + 1)..];
    let is_call = value.get(1).is_some_and(|token| token.is(b'('));
    let head = if is_call { value[0].text(text) } else { tokens[0].text(text) };
    let mut statement = Statement { head: head.to_owned(), result, range, words: Vec::new() };
    // The keyword of each open call, as `executable(…)` may stand inside `test(…)`.
    let mut keywords: Vec<(isize, &str)> = Vec::new();
    let mut depth = 0;
    for (index, token) in value.iter().enumerate() {
        depth += token.nesting();
        while keywords.pop_if(|(own_depth, _)| *own_depth > depth).is_some() {}
        let list = keywords.last().map_or("", |(_, keyword)| keyword);
        match (token.shape, value.get(index + 1)) {
            (Shape::Bare, Some(next)) if next.is(b':') => keywords.push((depth, token.text(text))),
            (Shape::Bare, Some(next)) if next.is(b'(') => {}
            (Shape::Bare | Shape::Quoted, _) => statement.words.push(token.word(text, list)),
            _ => {}
        }
    }
    statement
}

fn dependency_with<'p>(project: &'p Project, library: &str) -> Option<Declaration<'p>> {
    let mut linked = project.mentions().filter(|mention| mention.word().list == "link_with");
    let is_it = |mention: &super::Mention| {
        mention.declaration.statement.head == "declare_dependency" && mention.word().text == library
    };
    Some(linked.find(is_it)?.declaration)
}

/// A variable is known only after its statement has run.
fn is_read_before(project: &Project, one: Declaration, other: Declaration) -> bool {
    matches!((reading_order(project, one), reading_order(project, other)), (Some(one), Some(other)) if one < other)
}

/// The offset of each `subdir` call that leads to the statement, and then its own.
fn reading_order(project: &Project, declaration: Declaration) -> Option<Vec<usize>> {
    let folder = declaration.file.folder();
    let enters = |call: &Declaration| {
        call.statement.head == "subdir"
            && call.file.folder().len() < folder.len()
            && joined(call.file.folder(), call.statement.first_word()) == folder
    };
    let mut order = match project.declarations().find(enters) {
        Some(call) => reading_order(project, call)?,
        None if project.file(&joined(folder_of(folder), "meson.build")).is_some() && !folder.is_empty() => return None,
        None => Vec::new(),
    };
    order.push(declaration.statement.range.start);
    Some(order)
}

/// Meson flattens nested lists, so any value can be wrapped in one.
fn add(user: Declaration, keyword: &str, items: &[String]) -> Option<Replacement> {
    let (path, start) = (&user.file.path, user.statement.range.start);
    let call = &user.file.text[user.statement.range.clone()];
    let tokens: Vec<Token> = tokens(call, b'\'', MARKS).into_iter().filter(|token| !token.is(b'\n')).collect();
    let open = tokens.iter().position(|token| token.is(b'('))?;
    let mut depth = 0;
    let arguments = tokens.get(open + 1..closing(&tokens, open))?.split(|token| {
        depth += token.nesting();
        token.is(b',') && depth == 0
    });
    let arguments: Vec<&[Token]> = arguments.filter(|argument| !argument.is_empty()).collect();
    let listed = items.join(", ");
    let is_it = |argument: &&&[Token]| argument.len() > 2 && argument[0].text(call) == keyword && argument[1].is(b':');
    if let Some(argument) = arguments.iter().find(is_it) {
        let value = &argument[2..];
        let (first, last) = (&value[0], &value[value.len() - 1]);
        if first.is(b'[') && closing(value, 0) == value.len() - 1 {
            let separator = if value.len() > 2 { ", " } else { "" };
            return Some(Replacement::insertion(path, start + first.range.end, format!("{listed}{separator}")));
        }
        let range = first.range.start..last.range.end;
        return Some(Replacement::new(
            path,
            start + range.start..start + range.end,
            format!("[{}, {listed}]", &call[range]),
        ));
    }
    let last = arguments.last()?;
    let has_own_line = before_on_line(call, last[0].range.start).trim().is_empty();
    let gap = if has_own_line { format!("\n{}", indentation(call, last[0].range.start)) } else { " ".to_owned() };
    let value = if items.len() > 1 { format!("[{listed}]") } else { listed };
    Some(Replacement::insertion(path, start + last[last.len() - 1].range.end, format!(",{gap}{keyword}: {value}")))
}
