//! The paths and names that a report's findings are about, without which it says nothing.

use super::names::is_name_byte;
use super::runs;
use crate::model::{Kind, Report};
use std::collections::HashSet;

/// Each text has one item on a line.
#[derive(Default)]
pub struct Subjects {
    pub paths: String,
    pub names: String,
    /// The words of the tests' names.
    test_words: HashSet<String>,
}

impl Subjects {
    pub fn of(report: &Report) -> Self {
        let mut paths: Vec<&str> = Vec::new();
        let mut names: Vec<&str> = Vec::new();
        let mut tests: Vec<_> = report.recovered_tests.iter().collect();
        for finding in &report.findings {
            let places = finding.location.iter().chain(&finding.origin).chain(&finding.include_chain);
            paths.extend(places.map(|place| &place.file).chain(&finding.header).map(String::as_str));
            names.extend(finding.targets.iter().chain(&finding.outputs).map(String::as_str));
            names.extend(finding.symbols.iter().map(|symbol| symbol.name.as_str()));
            tests.extend(&finding.tests);
            if speaks_of_source(finding.kind) {
                names.push(&finding.message);
            }
        }
        let mut test_words = HashSet::new();
        for test in tests {
            // A test's parameters are values like any other.
            let name = test.name.split(['[', '(']).next().unwrap_or_default();
            names.push(name);
            test_words.extend(runs(name, is_name_byte).map(|word| name[word].to_owned()));
        }
        Self { paths: paths.join("\n"), names: names.join("\n"), test_words }
    }

    pub fn is_test(&self, name: &str) -> bool {
        self.test_words.contains(name)
    }
}

/// Its message is made of the project's names, and of nothing that a program was given at run time.
fn speaks_of_source(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::CompileError
            | Kind::MissingHeader
            | Kind::UndefinedSymbol
            | Kind::DuplicateSymbol
            | Kind::MissingLibrary
            | Kind::LinkError
            | Kind::BuildGraphError
    )
}
