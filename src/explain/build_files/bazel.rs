//! Bazel's rules, and the edits of their lists.

use super::tokens::{Shape, Token, closing, tokens};
use super::{Declaration, Dialect, IncludeFolder, Project, Statement};
use crate::explain::edit::{Replacement, relative_path};
use crate::support::text::file_name;

const MARKS: &[u8] = b"()[]{},=+";

pub struct Bazel;

impl Dialect for Bazel {
    fn owns(&self, file: &str) -> bool {
        matches!(file_name(file), "BUILD" | "BUILD.bazel")
    }

    fn parse(&self, text: &str) -> Vec<Statement> {
        let tokens = tokens(text, b'"', MARKS);
        let mut statements = Vec::new();
        let mut at = 0;
        while at + 1 < tokens.len() {
            let is_call = tokens[at].shape == Shape::Bare && tokens[at + 1].is(b'(');
            let end = if is_call { closing(&tokens, at + 1) } else { at };
            statements.extend(is_call.then(|| rule(text, &tokens[at..=end])));
            at = end + 1;
        }
        statements
    }

    fn separators(&self) -> (&'static str, &'static str) {
        (", ", ",")
    }

    fn declares(&self, _: &Project, declaration: Declaration, target: &str) -> bool {
        declaration.last_in("name").is_some_and(|name| Some(name.word().text.as_str()) == target.rsplit(':').next())
    }

    fn link(&self, _: &Project, _: Declaration, _: &str, _: &[String]) -> Option<Vec<Replacement>> {
        None
    }

    fn link_system(&self, _: &Project, _: Declaration, _: &str, _: &[String]) -> Option<Replacement> {
        None
    }

    fn include(&self, _: Declaration, _: &str, _: IncludeFolder) -> Option<Replacement> {
        None
    }
}

fn rule(text: &str, tokens: &[Token]) -> Statement {
    let range = tokens[0].range.start..tokens[tokens.len() - 1].range.end;
    let mut statement = Statement { head: tokens[0].text(text).to_owned(), range, ..Statement::default() };
    let mut list = "";
    for pair in tokens.windows(2) {
        match pair[0].shape {
            Shape::Bare if pair[1].is(b'=') => list = pair[0].text(text),
            Shape::Quoted => statement.words.push(pair[0].word(text, list)),
            _ => {}
        }
    }
    statement
}

/// How a header gets into the sandbox of the rule that has `includer`: in words, and as an edit.
pub fn declare_header(project: &Project, includer: &str, header: &str) -> Option<(String, Option<Replacement>)> {
    let listing = |file: &str| {
        project.mentions().find(|mention| matches!(&*mention.word().list, "srcs" | "hdrs") && mention.names(file))
    };
    let Some(own) = listing(includer) else {
        return Some((format!("Bazel hides {header} unless a rule lists it in srcs or hdrs"), None));
    };
    let user = own.declaration;
    if let Some(owner) = listing(header).map(|mention| mention.declaration) {
        let label = label(owner, user);
        if user.mentions().any(|mention| mention.word().text == label) || std::ptr::eq(owner.statement, user.statement)
        {
            return None;
        }
        return Some((format!("{header} belongs to {label}; add that to the deps of {}", user.subject()), None));
    }
    // A header that a public one includes must be public too, and an includer is listed where it belongs.
    let list = &own.word().list;
    let package =
        project.files.iter().filter(|file| header.starts_with(file.folder())).max_by_key(|file| file.folder().len());
    let is_same_package = package.is_some_and(|file| file.path == user.file.path);
    let edit = is_same_package.then(|| own.followed_by(&[relative_path(user.file.folder(), header)]));
    let choice = if list == "srcs" { "srcs or hdrs" } else { list };
    Some((format!("no Bazel rule lists {header}; add it to the {choice} of {}", user.subject()), edit))
}

fn label(rule: Declaration, seen_from: Declaration) -> String {
    if rule.file.path == seen_from.file.path {
        format!(":{}", rule.subject())
    } else {
        format!("//{}:{}", rule.file.folder(), rule.subject())
    }
}
