//! Holds the source to the shape that docs/architecture.md describes.

use crate::support::ROOT;
use regex::Regex;
use std::path::Path;

/// Each stage, and the stages or single items that it may import.
const MAY_IMPORT: &[(&str, &[&str])] = &[
    ("support", &[]),
    ("model", &["support"]),
    ("rerun", &["support", "model"]),
    ("input", &["support", "model"]),
    ("parser", &["support", "model", "rerun", "input", "redact/holds_secret"]),
    ("extractor", &["support", "model", "rerun", "input", "parser"]),
    ("explain", &["support", "model", "rerun", "input", "parser/Tool", "parser/BuildFiles"]),
    ("redact", &["support", "model"]),
    ("history", &["support", "model"]),
    ("reporter", &["support", "model"]),
];

const TOOL_FOLDERS: &[&str] = &["extractor/tools", "parser/wrappers"];
const MOST_FILES_IN_A_FOLDER: usize = 32;

/// Each source file's path below `src`, and its code without comments and unit tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(ROOT).join("src");
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let is_test = path.ends_with("tests.rs") || path.ends_with("testing.rs") || path.contains("judge/tests/");
        if path.ends_with(".rs") && !is_test {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code = code.split("pub mod prelude {").next().unwrap();
            let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push((path, lines.join("\n")));
        }
    }
    sources
}

/// The paths that the code names, from the crate's root and with `/` between their parts.
fn imports(path: &str, code: &str) -> Vec<String> {
    let module = path.trim_end_matches(".rs").trim_end_matches("/mod");
    let named = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*)\})?").unwrap();
    let mut imports = Vec::new();
    for found in named.captures_iter(code).filter(|found| found[0].contains("::")) {
        for last in found.get(2).map_or("", |list| list.as_str()).split(',') {
            let mut parts: Vec<&str> = module.split('/').collect();
            for part in found[1].split("::").chain(last.trim().split("::")) {
                match part {
                    "crate" => parts.clear(),
                    "super" => drop(parts.pop()),
                    "" | "self" => {}
                    part => parts.push(part),
                }
            }
            imports.push(parts.join("/"));
        }
    }
    imports
}

#[track_caller]
fn assert_no_import(is_forbidden: impl Fn(&str, &str) -> bool) {
    let mut forbidden = Vec::new();
    for (path, code) in sources() {
        let own = imports(&path, &code).into_iter().filter(|import| is_forbidden(&path, import));
        forbidden.extend(own.map(|import| format!("{path} imports {import}")));
    }
    assert!(forbidden.is_empty(), "{forbidden:#?}");
}

fn stage(path: &str) -> &str {
    path.split('/').next().unwrap()
}

/// Such as `extractor/tools/tests/lit`, for anything in that tool. Helpers belong to none.
fn tool(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.trim_end_matches(".rs").split('/').take(4).collect();
    let is_tool = TOOL_FOLDERS.iter().any(|folder| path.starts_with(folder)) && parts.len() == 4;
    (is_tool && parts[2] != "helpers" && parts[3] != "mod").then(|| parts.join("/"))
}

#[test]
fn imports_are_read_in_every_spelling() {
    let code = "use super::{b, c::D};\nuse crate::model::Kind;\npub(super) fn f() { super::super::e::g() }";
    assert_eq!(imports("x/y/a.rs", code), ["x/y/b", "x/y/c/D", "model/Kind", "x/e/g"]);
}

#[test]
fn data_flows_one_way() {
    assert_no_import(|path, import| {
        let allowed = MAY_IMPORT.iter().find(|(own, _)| *own == stage(path));
        allowed.is_some_and(|(own, allowed)| {
            stage(import) != *own && !allowed.contains(&stage(import)) && !allowed.contains(&import)
        })
    });
}

#[test]
fn nothing_imports_a_tool_but_that_tool() {
    assert_no_import(|path, import| tool(import).is_some() && tool(import) != tool(path));
}

#[test]
fn the_cleaner_and_the_judge_import_nothing_of_the_tools() {
    assert_no_import(|path, import| {
        let is_of_tools = TOOL_FOLDERS.iter().any(|folder| import.starts_with(folder));
        is_of_tools && (path.starts_with("parser/lines") || path.starts_with("extractor/judge"))
    });
}

#[test]
fn lit_ctest_and_pytest_are_each_known_in_one_place() {
    let mut strays = Vec::new();
    for (name, words) in
        [("lit", r#""lit"|llvm-lit|" :: "|RUN: at"#), ("ctest", r"\b(?i:ctest)|LastTest"), ("pytest", r"pytest|\.py::")]
    {
        let words = Regex::new(words).unwrap();
        for (path, code) in sources() {
            // LLVM's premerge comment gives lit's results in a form of its own.
            let is_exempt =
                ["extractor/tools/tests/mod.rs", "parser/wrappers/bots/premerge.rs"].contains(&path.as_str());
            if !is_exempt && tool(&path) != Some(format!("extractor/tools/tests/{name}")) {
                strays.extend(words.find(&code).map(|word| format!("{path} has {}", word.as_str())));
            }
        }
    }
    assert!(strays.is_empty(), "{strays:#?}");
}

#[test]
fn no_folder_is_crowded_and_src_has_no_loose_files() {
    let sources = sources();
    let folder = |path: &'_ str| path.rsplit_once('/').map_or(String::new(), |(folder, _)| folder.to_owned());
    for (path, _) in &sources {
        let neighbours = sources.iter().filter(|(other, _)| folder(other) == folder(path)).count();
        assert!(neighbours <= MOST_FILES_IN_A_FOLDER, "{}", folder(path));
        assert!(path.contains('/') || path == "lib.rs" || path == "main.rs", "{path}");
    }
}
