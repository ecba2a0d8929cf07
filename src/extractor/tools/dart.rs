//! The test runner of Dart and Flutter.

use super::test_report::explained_test;
use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "dart-test/failure",
    fit: Fit::Status,
    literals: &[" [E]"],
    examples: &["00:01 +1 -1: cart adds [E]\n  Expected: <2>\n    Actual: <3>"],
    read: Read::With(read_failure),
}]);

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let counted = at.text().strip_suffix(" [E]")?;
    let [name] = pattern!(r"^(?:[\d:]+ )?\+\d+(?: ~\d+)? -\d+: (.+)").groups(counted)?;
    let body = at.after().take_while(|line| line.is_indented());
    let frame = body.clone().find_map(|line| pattern!(r"^(\S+_test\.dart) (\d+):(\d+)").groups(line.trimmed()));
    let [file, line, column] = frame.unwrap_or_default();
    notes.failed_case(explained_test(at, name, body).located(file, line, column))
}
