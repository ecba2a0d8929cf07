//! Meson's names for tests, the file that lists them, and its JUnit XML.

use crate::input::TestCase;
use crate::model::Test;
use crate::parser::prelude::*;
use crate::parser::{BuildFiles, DeclaredTest};
use serde::Deserialize;

pub const DIALECT: Dialect =
    Dialect { read_test, declared_tests, junit: JunitDialect { is_timeout, ..JunitDialect::PLAIN }, ..Dialect::PLAIN };

/// `project:suite / name`, or `suite - project:name`.
fn read_test(test: &mut Test) {
    let after_project = || pattern!(r"^(?:\S+ - )?[\w.+-]+:([^:\s].*)").groups(&test.name).map(|[name]| name);
    let after_suite = test.name.rsplit_once(" / ").map(|(_, name)| name);
    test.short_name = after_suite.or_else(after_project).map(str::to_owned);
}

fn declared_tests(build: &dyn BuildFiles) -> Vec<DeclaredTest> {
    #[derive(Deserialize)]
    struct Listed {
        name: String,
        cmd: Vec<String>,
        /// Ids of targets, as `25a6634@@name@exe`.
        #[serde(default)]
        depends: Vec<String>,
    }
    let declared = |test: Listed| {
        let needed = test.depends.iter().filter_map(|id| id.strip_suffix("@exe")?.rsplit('@').next());
        DeclaredTest { name: test.name, words: test.cmd.into_iter().chain(needed.map(str::to_owned)).collect() }
    };
    let json = build.text("meson-info/intro-tests.json").unwrap_or_default();
    serde_json::from_str::<Vec<Listed>>(&json).unwrap_or_default().into_iter().map(declared).collect()
}

fn is_timeout(case: &TestCase) -> bool {
    case.details
        .lines()
        .next()
        .is_some_and(|line| line.text.starts_with("Test did not finish before configured timeout"))
}
