//! Reads `build.ninja` and what it includes. A sub-build has a `build.ninja` of its own, which is left alone.

use super::{Edge, Graph};
use crate::explain::tree::Tree;
use crate::support::object_path::target_of_object;
use crate::support::text::{normal_path, starts_with_any, strip_any};
use std::collections::HashSet;
use std::io::{BufRead, BufReader};

/// CMake's Multi-Config generator writes one file for each, and `build.ninja` includes only the default.
const CONFIGURATIONS: [&str; 4] = ["Debug", "Release", "RelWithDebInfo", "MinSizeRel"];

#[derive(Debug, PartialEq)]
enum Token {
    Path(String),
    Colon,
    /// `|`
    Implicit,
    /// `||`
    OrderOnly,
    /// `|@`
    Validations,
}

pub fn read(build: &Tree, graph: &mut Graph) {
    let mut pending: Vec<String> = CONFIGURATIONS.iter().map(|name| format!("build-{name}.ninja")).collect();
    pending.push("build.ninja".to_owned());
    let mut seen = HashSet::new();
    while let Some(file) = pending.pop() {
        if seen.insert(file.clone()) {
            pending.extend(read_file(build, &file, graph));
        }
    }
}

/// Returns the files that it includes.
fn read_file(build: &Tree, file: &str, graph: &mut Graph) -> Vec<String> {
    let mut included = Vec::new();
    let Some(opened) = build.open_file(file) else { return included };
    let label = gn_label(file);
    let mut target = label.clone();
    let mut lines = BufReader::new(opened).lines().map_while(Result::ok);
    while let Some(mut line) = lines.next().filter(|_| !graph.is_partial()) {
        if let Some(comment) = line.strip_prefix("# ") {
            if label.is_none() {
                follow_cmake_heading(comment, &mut target);
            }
            continue;
        }
        while is_continued(&line) {
            line.pop();
            line.push_str(lines.next().unwrap_or_default().trim_start());
        }
        if let Some(statement) = line.strip_prefix("build ") {
            let mut edge = edge(build, statement, graph);
            edge.target = target.clone().or_else(|| meson_target(&edge));
            graph.add(edge);
        } else if let Some(name) = strip_any(&line, &["include ", "subninja "])
            && let Some(Token::Path(path)) = tokens(name).pop()
        {
            included.push(normal_path(build.strip_root(&path)));
        }
    }
    included
}

/// gn writes a file for each target.
fn gn_label(file: &str) -> Option<String> {
    let path = file.strip_prefix("obj/")?.strip_suffix(".ninja")?;
    let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
    Some(format!("//{directory}:{name}"))
}

/// CMake heads each target's statements with a comment.
fn follow_cmake_heading(comment: &str, target: &mut Option<String>) {
    if comment.contains("build statements for")
        && let Some((_, name)) = comment.split_once(" target ")
    {
        *target = Some(name.to_owned());
    } else if starts_with_any(comment, &["Utility command", "Custom command", "Phony custom", "Target aliases"]) {
        *target = None;
    }
}

/// Meson keeps a target's objects in the folder `OUTPUT.p`.
fn meson_target(edge: &Edge) -> Option<String> {
    let output = edge.outputs.first()?;
    if output.contains(".p/") {
        return target_of_object(output);
    }
    let links_objects = !edge.is_phony && edge.inputs.iter().any(|input| input.contains(".p/"));
    target_of_object(&format!("{output}.p")).filter(|_| links_objects)
}

fn is_continued(line: &str) -> bool {
    line.bytes().rev().take_while(|byte| *byte == b'$').count() % 2 == 1
}

fn edge(build: &Tree, statement: &str, graph: &mut Graph) -> Edge {
    let mut edge = Edge::default();
    let mut tokens = tokens(statement).into_iter();
    for token in tokens.by_ref().take_while(|token| *token != Token::Colon) {
        if let Token::Path(path) = token {
            edge.outputs.push(graph.intern(build, &path));
        }
    }
    edge.is_phony = matches!(tokens.next(), Some(Token::Path(rule)) if rule == "phony");
    let mut list = &mut edge.inputs;
    for token in tokens {
        match token {
            Token::Path(path) => list.push(graph.intern(build, &path)),
            Token::OrderOnly => list = &mut edge.waits_for,
            Token::Validations => break,
            Token::Colon | Token::Implicit => {}
        }
    }
    edge
}

/// A variable in a path is dropped: generators use one only for the build folder's own path.
fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut path = String::new();
    let mut characters = text.chars().chain([' ']).peekable();
    while let Some(character) = characters.next() {
        if matches!(character, ' ' | ':' | '|') && !path.is_empty() {
            tokens.push(Token::Path(std::mem::take(&mut path)));
        }
        match character {
            ' ' => {}
            ':' => tokens.push(Token::Colon),
            '|' => tokens.push(match characters.next_if(|next| matches!(next, '|' | '@')) {
                Some('|') => Token::OrderOnly,
                Some(_) => Token::Validations,
                None => Token::Implicit,
            }),
            '$' => match characters.next() {
                Some('{') => while characters.next().is_some_and(|next| next != '}') {},
                Some(escaped @ (' ' | ':' | '$')) => path.push(escaped),
                _ => while characters.next_if(|next| next.is_alphanumeric() || matches!(next, '_' | '-')).is_some() {},
            },
            other => path.push(other),
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(files: &[(&str, &str)]) -> Graph {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Graph::read(&Tree::open(folder.path(), None).unwrap())
    }

    #[test]
    fn escapes_continued_lines_and_validations() {
        let statement = "build money$ lib/a$$.o: cc C$:/a.c | $\n    a.h || stamp |@ lint\nbuild stamp: touch\n";
        let graph = graph(&[("build.ninja", &format!("{statement}build lint: check\n"))]);
        assert_eq!(graph.inputs_of("money lib/a$.o"), ["C:/a.c", "a.h"]);
        assert_eq!(graph.depends_on("money lib/a$.o", "stamp"), Some(true));
        assert_eq!(graph.depends_on("money lib/a$.o", "lint"), Some(false));
    }

    #[test]
    fn included_files_are_read_and_sub_builds_are_not() {
        let graph = graph(&[
            ("build.ninja", "subninja obj/lib/till.ninja\ninclude build.ninja\nbuild shop: link main.o till.a\n"),
            ("obj/lib/till.ninja", "build till.o: cc ../till.c\nbuild till.a: ar till.o\n"),
            ("runtimes/build.ninja", "build other.o: cc other.c\n"),
        ]);
        assert_eq!(graph.sources_of("shop"), ["main.o", "../till.c"]);
        assert_eq!(graph.output_named("//lib:till"), Some("till.a"));
        assert!(graph.is_left_over("other.o"));
    }
}
