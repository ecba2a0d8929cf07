//! pytest's names for tests, and its JUnit XML.

use crate::input::TestCase;
use crate::model::Test;
use crate::parser::prelude::*;
use crate::rerun::{Rerun, Selection};

pub const DIALECT: Dialect = Dialect {
    read_test,
    junit: JunitDialect {
        name: junit_name,
        rerun: junit_rerun,
        is_timeout: |case| case.failure.message.starts_with("Failed: Timeout"),
        is_ending: |message| pattern!(r"^(?:collection failure|failed on (?:setup|teardown))$").matches(message),
        marked_reason: |line| line.strip_prefix("E   "),
        is_filler: |line| pattern!(r"^\s*-+ Captured \w+ -+$").matches(line),
        escape: Some("#x1B"),
        ..JunitDialect::PLAIN
    },
    ..Dialect::PLAIN
};

/// `folder/file.py::case`. Other languages put `::` after a module, which has no dot or slash.
fn read_test(test: &mut Test) {
    if let Some((path, _)) = test.name.split_once("::")
        && path.contains(['/', '.'])
        && !path.ends_with(' ')
    {
        test.file = Some(path.to_owned());
    }
}

/// pytest makes `tests.test_cart.TestCart` of `tests/test_cart.py::TestCart`.
fn junit_name(case: &TestCase) -> Option<String> {
    if case.suite != "pytest" {
        return None;
    }
    if case.class.is_empty() {
        return Some(format!("{}.py", case.name.replace('.', "/")));
    }
    let parts: Vec<&str> = case.class.split('.').collect();
    let last_of_path = parts.iter().rposition(|part| !part.starts_with(char::is_uppercase))?;
    let (path, classes) = parts.split_at(last_of_path + 1);
    Some(format!("{}.py::{}", path.join("/"), [classes, &[&case.name]].concat().join("::")))
}

/// Only if the failure's text bears out the path that the name was given.
fn junit_rerun(case: &TestCase) -> Option<Rerun> {
    let name = junit_name(case)?;
    let frame = format!("{}:", name.split("::").next()?);
    case.details.lines().find(|line| line.text.starts_with(&frame))?;
    Some(Rerun::of(Selection { program: Program::new(&["pytest"], Value::Test), operand: Some(name) }))
}
