//! Meson and its test driver.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "meson/error",
        fit: Fit::Exact,
        literals: &[": ERROR: "],
        examples: &["src/meson.build:3:0: ERROR: Dependency \"z\" not found"],
        read: Read::With(read_error),
    },
    Rule {
        name: "meson/probe",
        fit: Fit::Status,
        literals: &["^Running compile:"],
        examples: &["Running compile:"],
        read: Read::With(read_probe),
    },
    Rule {
        name: "meson/test",
        fit: Fit::Status,
        literals: &[" FAIL ", " TIMEOUT "],
        examples: &["2/9 shop:unit / cart   FAIL   0.02s   exit status 1", "3/9 till TIMEOUT 30.01s"],
        read: Read::With(read_test),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().contains("meson") {
        return None;
    }
    let [file, line, column, message] =
        pattern!(r"(\S*meson(?:\.build|_options\.txt|\.options)):(\d+):(\d+): ERROR: (.*)").groups(at.text())?;
    notes.problem(found(at, Kind::ConfigureError, message).located(file, line, column), Strength::Fatal)
}

/// In meson-log.txt.
fn read_probe(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("Running compile:")?;
    notes.open(Scope::Probe, Ending::Unknown)
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    split_digits(at.text())?.1.strip_prefix('/')?;
    let [name, status] = pattern!(r"^\d+/\d+ (.+?) +(FAIL|TIMEOUT) +[\d.]+s").groups(at.text())?;
    let test = match status {
        "TIMEOUT" => failed_test(at, name, "timed out").of_kind(Kind::Timeout),
        _ => failed_test(at, name, "failed"),
    };
    notes.failed_case(test.reproduced_by(shell_command(&["meson", "test"], &[name.rsplit(" / ").next()?])))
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
