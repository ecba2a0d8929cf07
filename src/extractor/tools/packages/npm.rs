//! npm.

use crate::extractor::tools::helpers::faults::fault_in;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "npm/error",
    fit: Fit::Exact,
    literals: &["^npm ERR!", "^npm error"],
    examples: &[
        gives("npm error code ERESOLVE", Kind::ConfigureError, "ERESOLVE"),
        fails("npm ERR! Test failed.  See above for more details."),
        says_nothing("npm ERR! errno 1"),
        gives("npm error Missing script: \"build\"", Kind::CommandError, r#"Missing script: "build""#),
    ],
    read: Reading::With(read_error),
}]);

fn without_prefix(text: &str) -> Option<&str> {
    strip_any(text, &["npm ERR!", "npm error"]).map(str::trim_ascii_start)
}

fn is_boilerplate(text: &str) -> bool {
    starting_with!(
        r"$|errno |Exit status|Failed at|A complete log|This is|syscall |path |command |signal |workspace |location ",
        r"\S+@\S+ \S+: `|(?:Linux|Darwin|Windows_NT) \d|argv |node +v|npm +v|cwd |in workspace|at location",
        r"Make sure you have|If you do|not with npm|Tell the author|You can get|Or if that|There is likely",
        r"Please include|npm (?:bugs|owner|run$)|To see a list|\S+debug(?:-\d+)?\.log$",
    )
    .matches(text)
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = without_prefix(at.text())?;
    if pattern!(r"^(?:Test failed|Lifecycle script .* failed|code (?:ELIFECYCLE|\d+)$)").matches(text) {
        return notes.failure();
    }
    if starts_with_any(text, &["Missing script: ", "missing script: "]) {
        return notes.error(found(at, Kind::CommandError, text));
    }
    match text.strip_prefix("code ") {
        Some(code) if code.starts_with('E') => read_code(at, code, notes),
        _ => is_boilerplate(text).then_some(Role::Context),
    }
}

/// The lines below the code say what it means.
fn read_code(at: Cursor, code: &str, notes: &mut Notes) -> Option<Role> {
    let report = at.after().map_while(|line| Some((line, without_prefix(line.trimmed())?)));
    let details = report.filter(|(_, text)| !is_boilerplate(text)).take(6);
    let reason = details.clone().next().map_or("", |(_, text)| text);
    let kind = match code {
        "ERESOLVE" | "ETARGET" | "EBADENGINE" | "EBADPLATFORM" | "ENOTSUP" | "EOVERRIDE" => Kind::ConfigureError,
        "EUSAGE" if reason.contains("npm ci") => Kind::ConfigureError,
        "E404" if !reason.contains(" PUT ") => Kind::ConfigureError,
        _ => Kind::CommandError,
    };
    let message = if reason.starts_with(code) { reason.to_owned() } else { format!("{code} {reason}") };
    let mut finding = found(at, kind, &message).quoting(details.map(|(line, _)| line));
    finding.kind = fault_in(reason).unwrap_or(kind);
    // Scripts ask whether a version is published, and list a tree that has problems.
    let is_often_survived = matches!(code, "E404" | "ELSPROBLEMS");
    notes.problem(finding, if is_often_survived { Strength::Telling } else { Strength::Known })
}
