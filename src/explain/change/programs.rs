//! What a test runs, as CTest, Meson and lit are told.

use crate::explain::tree::Tree;
use crate::support::text::{file_name, normal_path};
use serde::Deserialize;
use std::collections::HashMap;

/// Each test's command, and the programs that it is declared to need.
#[derive(Default)]
pub struct Manifest(HashMap<String, Vec<String>>);

impl Manifest {
    pub fn read(build: &Tree) -> Self {
        let mut manifest = Self::default();
        if let Some(json) = build.text("meson-info/intro-tests.json") {
            manifest.read_meson(&json);
        } else if build.file("CMakeCache.txt").is_some() {
            // gtest_discover_tests and catch_discover_tests write files of their own.
            let lists_tests = |name: &str| name == "CTestTestfile.cmake" || name.contains("_tests");
            for file in build.files().iter().filter(|file| file.ends_with(".cmake") && lists_tests(file_name(file))) {
                manifest.read_ctest(&build.text(file).unwrap_or_default());
            }
        }
        manifest
    }

    fn read_meson(&mut self, json: &str) {
        #[derive(Deserialize)]
        struct Test {
            name: String,
            cmd: Vec<String>,
            /// Ids of targets, as `25a6634@@name@exe`.
            #[serde(default)]
            depends: Vec<String>,
        }
        for test in serde_json::from_str::<Vec<Test>>(json).unwrap_or_default() {
            let needed = test.depends.iter().filter_map(|id| id.strip_suffix("@exe")?.rsplit('@').next());
            self.0.entry(test.name).or_default().extend(test.cmd.into_iter().chain(needed.map(str::to_owned)));
        }
    }

    fn read_ctest(&mut self, text: &str) {
        for arguments in text.lines().filter_map(|line| line.trim().strip_prefix("add_test(")?.strip_suffix(')')) {
            let mut words = cmake_arguments(arguments).into_iter();
            if let Some(name) = words.next() {
                self.0.entry(name).or_default().extend(words);
            }
        }
    }

    /// Meson prints the project and the suite before the name.
    pub fn command_of(&self, test: &str) -> &[String] {
        let names = [Some(test), test.rsplit(" / ").next(), test.split_once(':').map(|(_, name)| name)];
        names.into_iter().flatten().find_map(|name| self.0.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The first word of each command, once.
    pub fn programs(&self) -> Vec<&str> {
        let mut programs: Vec<&str> = self.0.values().filter_map(|words| words.first()).map(String::as_str).collect();
        programs.sort_unstable();
        programs.dedup();
        programs
    }
}

/// Bare, in quotes, or in brackets as `[=[name]=]`.
fn cmake_arguments(mut text: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        let level = text.strip_prefix('[').and_then(|rest| rest.split_once('[')).map(|(level, _)| level);
        let (start, end) = match level.filter(|level| level.bytes().all(|byte| byte == b'=')) {
            Some(level) => (level.len() + 2, format!("]{level}]")),
            None if text.starts_with('"') => (1, "\"".to_owned()),
            None if text.is_empty() => return words,
            None => (0, " ".to_owned()),
        };
        let (word, rest) = text[start..].split_once(&end).unwrap_or((&text[start..], ""));
        words.push(word.to_owned());
        text = rest;
    }
}

/// The first word of each command in a lit test's `RUN:` lines, without the `%` of a substitution.
pub fn run_by_lit(test: &str) -> Vec<String> {
    let scripts = test.lines().filter_map(|line| line.split_once("RUN:")).map(|(_, script)| script);
    let commands = scripts.flat_map(|script| script.split(['|', '&', ';']));
    let programs = commands.filter_map(|command| command.split_whitespace().find(|word| *word != "not"));
    let named = programs.map(|word| word.trim_start_matches('%'));
    named.map(|name| if name.starts_with("clang_") { "clang".to_owned() } else { normal_path(name) }).collect()
}
