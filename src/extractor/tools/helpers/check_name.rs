//! Where linters put the name of their check.

use crate::model::{Finding, Kind};
use crate::support::pattern::{Pattern, pattern};

pub fn read(finding: &mut Finding) {
    if finding.kind == Kind::LintError {
        finding.facts.check = check_name(&finding.message).map(str::to_owned);
    }
}

/// The check that a linter names at either end of its message, as `[misc-unused]`, `(no-undef)` or `E501`.
fn check_name(message: &str) -> Option<&str> {
    let forms: [&Pattern; 3] = [
        pattern!(r"^\[?([A-Z]{1,5}\d{3,4})\b"),
        pattern!(r"\[([@\w./:-]*[A-Za-z][@\w./:-]*)(?:,[\w.,-]+)?\](?: \[\d\])?$"),
        pattern!(r" \(([@a-z][\w@]*[/:-][\w/:-]+)\)$"),
    ];
    let [name] = forms.iter().find_map(|form| form.groups(message))?;
    // These stand for any error of the compiler inside the linter.
    if matches!(name, "clang-diagnostic-error" | "syntax") { None } else { Some(name) }
}
