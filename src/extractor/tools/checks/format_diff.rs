//! The diff or the list of files with which a check shows what a formatter would change.

use super::clang_format::FormatCheck;
use super::{black, clang_format, isort, prettier, ruff};
use crate::extractor::tools::helpers::formatter::{COMPARE, Formatter};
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

#[derive(Clone, Copy)]
enum Named {
    /// Its commands depend on the release and the style that the step used.
    ClangFormat,
    Other(&'static Formatter),
}

/// How a command names each formatter, and the files that it takes.
const FORMATTERS: &[(&str, &[&str], Named)] = &[
    ("clang-format", &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "cu", "m", "mm", "proto"], Named::ClangFormat),
    ("gofumpt", &["go"], Named::Other(&GOFUMPT)),
    ("goimports", &["go"], Named::Other(&GOIMPORTS)),
    ("gofmt", &["go"], Named::Other(&GOFMT)),
    ("go fmt", &["go"], Named::Other(&GOFMT)),
    ("cargo fmt", &["rs"], Named::Other(&CARGO_FMT)),
    ("ruff format", &["py", "pyi"], Named::Other(&ruff::FORMATTER)),
    ("black ", &["py", "pyi"], Named::Other(&black::FORMATTER)),
    ("isort ", &["py", "pyi"], Named::Other(&isort::FORMATTER)),
    ("yapf ", &["py"], Named::Other(&YAPF)),
    ("prettier ", &["js", "jsx", "ts", "tsx", "css", "json", "md", "yml", "yaml"], Named::Other(&prettier::FORMATTER)),
];

/// The formatter for this file that was last named above, or else by the command that `run` wraps.
fn named_formatter(at: Cursor, file: &str, notes: &Notes) -> Option<Named> {
    let extension = crate::support::text::extension(file);
    let fitting = FORMATTERS.iter().filter(|(_, extensions, _)| extensions.contains(&extension));
    let named_in = |text: &str| fitting.clone().find(|(name, ..)| text.contains(name)).map(|(.., named)| *named);
    at.before().find_map(|line| named_in(line.text())).or_else(|| named_in(&notes.wrapped_command))
}

fn read_git_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (file, _) = at.text().strip_prefix("diff --git a/")?.split_once(" b/")?;
    let formatter = named_formatter(at, file, notes)?;
    report_diff(at, file, Some(formatter), FormatCheck::GitDiff, notes)
}

fn read_go_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file] = pattern!(r"^diff (?:-u )?\S+\.go\.orig (\S+\.go)$").groups(at.text())?;
    let formatter = named_formatter(at, file, notes).unwrap_or(Named::Other(&GOFMT));
    report_diff(at, file, Some(formatter), FormatCheck::WholeFile, notes)
}

/// With `-l` it prints only names, below the command or a script's own words.
fn read_go_list(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let first = at.downwards().next().filter(|_| contains_any(at.text(), GO_FORMATTERS))?;
    let file = Some(first.text()).filter(|file| file.ends_with(".go") && !file.contains(' '))?;
    let Named::Other(formatter) = named_formatter(first, file, notes)? else { return None };
    let finding = Entry::of_file(file, UNFORMATTED).formatted_by(formatter, first.line());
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
    formatter: Option<Named>,
    check: FormatCheck,
    notes: &mut Notes,
) -> Option<Role> {
    let hunk = at.after().take(5).find_map(|line| split_digits(line.text().strip_prefix("@@ -")?));
    let finding = Entry { line: hunk.unwrap_or_default().0, ..Entry::of_file(file, UNFORMATTED) }.finding(at.line());
    let finding = match formatter {
        Some(Named::ClangFormat) => clang_format::of_file(finding, file, check, notes),
        Some(Named::Other(other)) if check == FormatCheck::GitDiff => other.advise_on_rewritten(finding, file),
        Some(Named::Other(other)) => other.advise(finding, file),
        None => finding,
    };
    let finding = quoting_changes(at, finding);
    skip_diff(notes);
    notes.problem(finding, Strength::Telling)
}
