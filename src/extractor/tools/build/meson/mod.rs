//! Meson and its test driver.

mod dialect;
mod rerun;
mod side_log;

use crate::extractor::tools::helpers::test_counts::{count_programs, label_and_number, tally};
use crate::model::TestCount;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::setting;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "meson/error",
        fit: Fit::Exact,
        literals: &[": ERROR: "],
        examples: &[gives(
            "src/meson.build:3:0: ERROR: Dependency \"z\" not found",
            Kind::ConfigureError,
            r#"Dependency "z" not found"#,
        )
        .at("src/meson.build:3")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "meson/probe",
        fit: Fit::Status,
        literals: &["^Running compile:"],
        examples: &[says_nothing("Running compile:")],
        read: Reading::With(read_probe),
    },
    Rule {
        name: "meson/test",
        fit: Fit::Status,
        literals: &[" FAIL ", " TIMEOUT ", " ERROR  ", " UNEXPECTEDPASS "],
        examples: &[
            gives("2/9 shop:unit / cart   FAIL   0.02s   exit status 1", Kind::TestFailure, "shop:unit / cart: failed"),
            gives("3/9 till TIMEOUT 30.01s", Kind::Timeout, "till: timed out"),
        ],
        read: Reading::With(read_test),
    },
    Rule {
        name: "meson/setup-error",
        fit: Fit::Family,
        literals: &["^ERROR: "],
        examples: &[gives(
            "ERROR: Unknown compiler(s): [['cc']]\nA full log can be found at /w/meson-logs/meson-log.txt",
            Kind::ConfigureError,
            "Unknown compiler(s): [['cc']]",
        )],
        read: Reading::With(read_unplaced_error),
    },
    Rule {
        name: "meson/summary",
        fit: Fit::Status,
        literals: &["^Ok: ", "^No tests defined."],
        examples: &[passes("Ok:     2\nFail:   0")],
        read: Reading::With(read_summary),
    },
    Rule {
        name: "meson/aside",
        fit: Fit::Exact,
        literals: &[
            "^A full log can be found at", "^Full log written to", "^Summary of Failures:", "^Expected Fail: ",
            "^Fail:   ",
        ],
        examples: &[says_nothing("Summary of Failures:")],
        read: Reading::Literal(Meaning::Aside),
    },
])
.running(&[rerun::SETUP, rerun::BARE_SETUP, rerun::COMPILE, rerun::TEST, rerun::RECONFIGURE])
.speaking(&dialect::DIALECT);

const CUT_OUTPUT: &str = "Listing only the last ";

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let count = counts(at)?;
    count_programs(Some(count), notes);
    if count.failed == 0 && count.total > 0 { notes.success() } else { None }
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().contains("meson") {
        return None;
    }
    let [file, line, column, message] =
        pattern!(r"(\S*meson(?:\.build|_options\.txt|\.options)):(\d+):(\d+): ERROR: (.*)").groups(at.text())?;
    refuse(found(at, Kind::ConfigureError, message).located(file, line, column), notes)
}

fn refuse(finding: Finding, notes: &mut Notes) -> Option<Role> {
    let finding = finding.rerun_as(rerun::Configuration, None, notes);
    notes.problem(finding, Strength::Fatal)
}

/// In meson-log.txt.
fn read_probe(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("Running compile:")?;
    notes.open(Scope::Probe, Ending::Unknown)
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    split_digits(at.text())?.1.strip_prefix('/')?;
    let [name, status] =
        pattern!(r"^\d+/\d+ (.+?) +(FAIL|TIMEOUT|ERROR|UNEXPECTEDPASS) +[\d.]+ ?s").groups(at.text())?;
    let test = match status {
        "TIMEOUT" => failed_test(at, name, "timed out").of_kind(Kind::Timeout),
        "UNEXPECTEDPASS" => failed_test(at, name, "passed, but is expected to fail"),
        _ => failed_test(at, name, "failed"),
    };
    let command = at.next_text().strip_prefix(">>> ").unwrap_or_default().to_owned();
    let folder = at.after().find_map(|line| folder_of_log(line.trimmed())).or_else(|| setting::entered_folder(notes));
    let is_output_cut = at.after().take(3).any(|line| line.text().starts_with(CUT_OUTPUT));
    let subject = rerun::Test { name: own_name(name).to_owned(), command, is_output_cut };
    let test = test.rerun_as(subject, folder, notes);
    let has_output = at.after().take(2).any(|line| line.text().contains("― ✀ ") || line.trimmed() == "--- command ---");
    if !has_output {
        return notes.failed_case(test);
    }
    notes.follow::<TestOutput>(follow_output);
    notes.open(Scope::Program(Problem::test(test)), Ending::Failed)
}

/// Without the suites: from `shop:unit / cart`, or since Meson 1.10 from `unit - shop:cart`.
fn own_name(name: &str) -> &str {
    let newer = name.split_once(" - ").filter(|(suites, rest)| !suites.contains([':', '/']) && rest.contains(':'));
    newer.or(name.split_once(" / ")).map_or(name, |(_, own)| own)
}

fn folder_of_log(text: &str) -> Option<String> {
    let path = setting::whole_path(text.strip_prefix("Full log written to ")?)?;
    Some(path.rsplit_once("/meson-logs/")?.0.to_owned())
}

struct TestOutput;

/// A rule of dashes ends the output.
fn follow_output(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    if text == "-------" || text.starts_with("――――") && !text.contains('✀') {
        notes.close(ScopeKind::Program, Ending::Failed);
        return Follow::Stop;
    }
    let is_markup = text.starts_with("――――") || matches!(text, "stdout:" | "stderr:") || text.starts_with(CUT_OUTPUT);
    let is_command = at.next_text().contains("― ✀ ");
    if is_markup || is_command { Follow::Claim(Role::Context) } else { Follow::Pass }
}

/// Only the pointer to its log shows that the error is Meson's.
fn read_unplaced_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("ERROR: ")?;
    at.next_text().strip_prefix("A full log can be found at")?;
    refuse(found(at, Kind::ConfigureError, message), notes)
}

/// Kinds of result that Meson lists below `Ok:`.
const SUMMARY_ROWS: usize = 6;

fn counts(at: Cursor) -> Option<TestCount> {
    if at.text() == "No tests defined." {
        return Some(TestCount::default());
    }
    at.text().strip_prefix("Ok: ")?;
    let rows = std::iter::once(at.line()).chain(at.after().take(SUMMARY_ROWS)).map_while(label_and_number);
    rows.clone().find(|(label, _)| *label == "Fail")?;
    tally(rows, &["Ok", "Expected Fail"], &["Fail", "Unexpected Pass", "Timeout"])
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn errors_and_tests() {
        let error = cause("src/meson.build:3:0: ERROR: Dependency \"z\" not found", ConfigureError, 1);
        assert_eq!(place(&error), "src/meson.build:3");
        let test = cause("2/9 shop:unit / cart   FAIL   0.02s   exit status 1", TestFailure, 1);
        assert_eq!(test_names(&test), ["shop:unit / cart"]);
    }
}
