//! Automake's test harness, which is a set of make's recipes.

use super::Make;
use super::rerun::AutomakeTest;
use crate::parser::prelude::*;
use crate::rerun::side_log::{Printed, SideLog};
use crate::support::folder::below;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "automake/test",
        fit: Fit::Status,
        literals: &["^FAIL: "],
        examples: &[
            gives("FAIL: test-cart", Kind::TestFailure, "test-cart: failed"),
            gives("FAIL: test-cart\n===============", Kind::TestFailure, "test-cart: failed"),
        ],
        read: Reading::With(read_test),
    },
    Rule {
        name: "automake/summary",
        fit: Fit::Markup,
        literals: &["^# ERROR: "],
        examples: &[passes("# FAIL:  0\n# XPASS: 0\n# ERROR: 0")],
        read: Reading::With(read_summary),
    },
]);

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let above: Vec<&str> = at.before().take(2).map(Line::trimmed).collect();
    if at.text() == "# ERROR: 0" && above == ["# XPASS: 0", "# FAIL:  0"] { notes.success() } else { None }
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let name = at.text().strip_prefix("FAIL: ")?;
    if name.contains(' ') || !name.contains(char::is_alphabetic) || name.starts_with("//") {
        return None;
    }
    let test = failed_test(at, name, "failed");
    // The summary shows the test's log under an underlined heading, and there the name has lost its extension.
    if at.next_text().starts_with("====") && !is_summary_box(at) {
        return notes.open_case(test, Ending::Failed);
    }
    let test = automake_test(test, name, notes);
    let is_above_summary = at.after().nth(1).is_some_and(|line| line.text().starts_with("Testsuite summary"));
    if at.next_text().starts_with("====") && !is_above_summary {
        notes.open_case(test, Ending::Failed)
    } else {
        notes.failed_case(test)
    }
}

impl SideLog for AutomakeTest {
    fn path(&self, finding: &Finding) -> Option<&'static str> {
        (finding.location.is_none() && finding.reason() == "failed").then_some("test-suite.log")
    }

    /// Each test that did not pass has a section, whose last line repeats its whole name.
    fn output<'f>(&self, _: &Finding, file: &[&'f str]) -> Option<Printed<'f>> {
        let last_line = format!("FAIL {} (exit status: ", self.name);
        let end = file.iter().position(|line| line.contains(&last_line))?;
        let is_heading = |pair: &[&str]| pair[0].starts_with("FAIL: ") && pair[1] == "=".repeat(pair[0].len());
        let start = file[..end].windows(2).rposition(is_heading)? + 2;
        let lines = file[start..=end].iter().map(|line| line.split(&last_line).next().unwrap_or(line)).collect();
        Some(Printed { lines_above: start as u64, lines })
    }
}

/// A heading's underline is as long as the heading.
fn is_summary_box(at: Cursor) -> bool {
    at.next_text().len() != at.text().len()
}

/// A test of Automake's that the make now running has run.
fn automake_test(test: Finding, name: &str, notes: &mut Notes) -> Finding {
    let make = notes.state::<Make>();
    let folder = make.directories.iter().flatten().next_back().cloned();
    let is_subfolder =
        |left: &String| folder.as_ref().and_then(|folder| below(folder, left)).is_some_and(|rest| rest != ".");
    let has_subfolders = make.directories_left.iter().any(is_subfolder);
    let top_folder = make.top_directory.clone();
    test.rerun_as(AutomakeTest { name: name.to_owned(), top_folder, has_subfolders }, folder, notes)
}
