//! What each test runs, as the tools read it from the build folder and from the test's own file.

use crate::explain::tree::Tree;
use crate::model::Test;
use crate::parser::{BuildFiles, Tool};
use std::collections::HashMap;

/// Each test's command, and the programs that it is declared to need.
#[derive(Default)]
pub struct Manifest(HashMap<String, Vec<String>>);

impl Manifest {
    pub fn read(build: &Tree) -> Self {
        let mut manifest = Self::default();
        for test in Tool::dialects().flat_map(|dialect| (dialect.declared_tests)(build)) {
            manifest.0.entry(test.name).or_default().extend(test.words);
        }
        manifest
    }

    pub fn command_of(&self, test: &Test) -> &[String] {
        let mut names = [&test.name].into_iter().chain(&test.short_name);
        names.find_map(|name| self.0.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The first word of each command, once.
    pub fn programs(&self) -> Vec<&str> {
        let mut programs: Vec<&str> = self.0.values().filter_map(|words| words.first()).map(String::as_str).collect();
        programs.sort_unstable();
        programs.dedup();
        programs
    }
}

pub fn run_by_script(text: &str) -> Vec<String> {
    Tool::dialects().flat_map(|dialect| (dialect.programs_in_script)(text)).collect()
}

impl BuildFiles for Tree {
    fn paths(&self) -> &[String] {
        self.files()
    }

    fn text(&self, path: &str) -> Option<String> {
        Tree::text(self, path)
    }
}
