//! The diff or the list of files with which a check shows what a formatter would change.

use crate::extractor::tools::helpers::formatter::{COMPARE, FormatCheck, Formatter, NAMED_FORMATTERS, NamedFormatter};
use crate::extractor::tools::helpers::lint::Entry;
use crate::extractor::tools::helpers::printed_diff::{quoting_changes, skip_diff};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "format-diff/git",
        fit: Fit::Exact,
        literals: &["^diff --git a/"],
        examples: &[gives(
            "+ clang-format -i a.c\n+ git diff --exit-code\ndiff --git a/a.c b/a.c",
            Kind::LintError,
            "the file is not formatted",
        )
        .at("a.c")],
        read: Reading::With(read_git_diff),
    },
    Rule {
        name: "format-diff/own",
        // Any other diff's heading is a status line.
        fit: Fit::Markup,
        literals: &["^--- "],
        examples: &[gives("--- a.c\t(original)\n+++ a.c\t(reformatted)", Kind::LintError, "the file is not formatted")
            .at("a.c")],
        read: Reading::With(read_own_diff),
    },
    Rule {
        name: "gofmt/diff",
        fit: Fit::Exact,
        literals: &[".go.orig "],
        examples: &[gives("diff -u a.go.orig a.go", Kind::LintError, "the file is not formatted").at("a.go")],
        read: Reading::With(read_go_diff),
    },
    Rule {
        name: "gofmt/list",
        fit: Fit::Program,
        literals: GO_FORMATTERS,
        examples: &[gives("gofmt -l .\ncart/a.go", Kind::LintError, "the file is not formatted").at("cart/a.go")],
        read: Reading::With(read_go_list),
    },
])
.running(&[
    COMPARE,
    Program::on_file(GOFMT.mend),
    Program::on_file(GOFUMPT.mend),
    Program::on_file(GOIMPORTS.mend),
    Program::on_file(CARGO_FMT.mend),
    Program::on_file(YAPF.check),
    Program::on_file(YAPF.mend),
]);

const GO_FORMATTERS: &[&str] = &["gofmt", "go fmt", "gofumpt", "goimports"];
const UNFORMATTED: &str = "the file is not formatted";

const GOFMT: Formatter = Formatter { check: &[], mend: &["gofmt", "-w"] };
const GOFUMPT: Formatter = Formatter { check: &[], mend: &["gofumpt", "-w"] };
const GOIMPORTS: Formatter = Formatter { check: &[], mend: &["goimports", "-w"] };
const CARGO_FMT: Formatter = Formatter { check: &[], mend: &["cargo", "fmt", "--"] };
const YAPF: Formatter = Formatter { check: &["yapf", "--diff"], mend: &["yapf", "-i"] };

/// Those that have no rules of their own.
static OTHERS: [NamedFormatter; 6] = [
    NamedFormatter::new("gofmt", &["go"], &GOFMT),
    NamedFormatter::new("go fmt", &["go"], &GOFMT),
    NamedFormatter::new("gofumpt", &["go"], &GOFUMPT),
    NamedFormatter::new("goimports", &["go"], &GOIMPORTS),
    NamedFormatter::new("cargo fmt", &["rs"], &CARGO_FMT),
    NamedFormatter::new("yapf ", &["py"], &YAPF),
];

/// The formatter for this file that was last named above, or else by the command that `run` wraps.
fn named_formatter(at: Cursor, file: &str, notes: &Notes) -> Option<&'static NamedFormatter> {
    let extension = crate::support::text::extension(file);
    let fitting = NAMED_FORMATTERS.iter().chain(&OTHERS).filter(|formatter| formatter.extensions.contains(&extension));
    // Of several in one command, the last one left the file as it is.
    let named_in = |text: &str| {
        let named = fitting.clone().filter_map(|formatter| Some((text.rfind(formatter.name)?, formatter)));
        named.max_by_key(|(position, _)| *position).map(|(_, formatter)| formatter)
    };
    at.before().find_map(|line| named_in(line.text())).or_else(|| named_in(&notes.wrapped_command))
}

fn read_git_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (file, _) = at.text().strip_prefix("diff --git a/")?.split_once(" b/")?;
    let formatter = named_formatter(at, file, notes)?;
    report_diff(at, file, Some(formatter), FormatCheck::GitDiff, notes)
}

fn read_go_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file] = pattern!(r"^diff (?:-u )?\S+\.go\.orig (\S+\.go)$").groups(at.text())?;
    let formatter = named_formatter(at, file, notes).unwrap_or(&OTHERS[0]);
    report_diff(at, file, Some(formatter), FormatCheck::WholeFile, notes)
}

/// With `-l` it prints only names, below the command or a script's own words.
fn read_go_list(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let first = at.downwards().next().filter(|_| contains_any(at.text(), GO_FORMATTERS))?;
    let file = Some(first.text()).filter(|file| file.ends_with(".go") && !file.contains(' '))?;
    let finding = Entry::of_file(file, UNFORMATTED).finding(first.line());
    let finding = named_formatter(first, file, notes)?.advise(finding, file, FormatCheck::WholeFile, notes);
    notes.problem(finding, Strength::Specific)
}

fn read_own_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // The second is clang-format-diff's.
    let check = match at.text() {
        text if text.ends_with("(original)") => FormatCheck::WholeFile,
        text if text.ends_with("(before formatting)") => FormatCheck::ChangedLines,
        _ => return None,
    };
    let [file] = pattern!(r"^--- (\S+)\s+\(").groups(at.text())?;
    report_diff(at, file, named_formatter(at, file, notes), check, notes)
}

/// Printing a diff fails nothing by itself, so it is only a lead.
fn report_diff(
    at: Cursor,
    file: &str,
    formatter: Option<&'static NamedFormatter>,
    check: FormatCheck,
    notes: &mut Notes,
) -> Option<Role> {
    let hunk = at.after().take(5).find_map(|line| split_digits(line.text().strip_prefix("@@ -")?));
    let finding = Entry { line: hunk.unwrap_or_default().0, ..Entry::of_file(file, UNFORMATTED) }.finding(at.line());
    let finding = match formatter {
        Some(formatter) => formatter.advise(finding, file, check, notes),
        None => finding,
    };
    let finding = quoting_changes(at, finding);
    skip_diff(notes);
    notes.problem(finding, Strength::Telling)
}
