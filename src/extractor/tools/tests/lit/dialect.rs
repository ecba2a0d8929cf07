//! lit's names for tests, their `RUN:` lines, and its JUnit XML.

use crate::input::TestCase;
use crate::model::Test;
use crate::parser::prelude::*;
use crate::support::text::normal_path;

pub const DIALECT: Dialect = Dialect {
    read_test,
    programs_in_script,
    junit: JunitDialect { name: junit_name, is_filler: |line| line.trim_start() == "--", ..JunitDialect::PLAIN },
    ..Dialect::PLAIN
};

/// `Suite :: folder/file`.
fn read_test(test: &mut Test) {
    let Some((_, path)) = test.name.split_once(" :: ") else { return };
    test.file = Some(path.to_owned());
    test.is_script = true;
    test.is_shard = is_shard(&test.name);
}

/// `Suite :: program/index/count`.
pub fn is_shard(name: &str) -> bool {
    name.rsplit('/').take(2).all(|part| part.parse::<u32>().is_ok()) && name.contains(" :: ")
}

/// lit's class is the suite and the test's folder, or the suite twice.
fn junit_name(case: &TestCase) -> Option<String> {
    let folder = case.class.strip_prefix(&case.suite)?.strip_prefix('.')?;
    case.details
        .lines()
        .take(2)
        .find(|line| starts_with_any(&line.text, &["Exit Code: ", "Script:", "Script(shard):"]))?;
    let path = if folder == case.suite { case.name.clone() } else { format!("{folder}/{}", case.name) };
    Some(format!("{} :: {path}", case.suite))
}

/// The first word of each command in a lit test's `RUN:` lines, without the `%` of a substitution.
fn programs_in_script(test: &str) -> Vec<String> {
    let scripts = test.lines().filter_map(|line| line.split_once("RUN:")).map(|(_, script)| script);
    let commands = scripts.flat_map(|script| script.split(['|', '&', ';']));
    let programs = commands.filter_map(|command| command.split_whitespace().find(|word| *word != "not"));
    let named = programs.map(|word| word.trim_start_matches('%'));
    named.map(|name| if name.starts_with("clang_") { "clang".to_owned() } else { normal_path(name) }).collect()
}
