//! The diff or the list of files with which a check shows what a formatter would change.

use super::lint::Report;
use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "format-diff/git",
        fit: Fit::Exact,
        literals: &["^diff --git a/"],
        examples: &["+ clang-format -i a.c\n+ git diff --exit-code\ndiff --git a/a.c b/a.c"],
        read: Read::With(read_git_diff),
    },
    Rule {
        name: "format-diff/own",
        // Any other diff's heading is a status line.
        fit: Fit::Markup,
        literals: &["^--- "],
        examples: &["--- a.c\t(original)\n+++ a.c\t(reformatted)"],
        read: Read::With(read_own_diff),
    },
    Rule {
        name: "gofmt/diff",
        fit: Fit::Exact,
        literals: &[".go.orig "],
        examples: &["diff -u a.go.orig a.go"],
        read: Read::With(read_go_diff),
    },
    Rule {
        name: "gofmt/list",
        fit: Fit::Program,
        literals: GO_FORMATTERS,
        examples: &["gofmt -l .\ncart/a.go"],
        read: Read::With(read_go_list),
    },
]);

const GO_FORMATTERS: &[&str] = &["gofmt", "go fmt", "gofumpt", "goimports"];
const UNFORMATTED: &str = "the file is not formatted";

/// Two changes in one hunk are at most six lines apart.
const MOST_UNCHANGED_LINES: usize = 7;

/// How a command names each formatter, the files that it takes, and the command that mends one.
const FORMATTERS: &[(&str, &[&str], &[&str])] = &[
    ("clang-format", &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "cu", "m", "mm", "proto"], &["clang-format", "-i"]),
    ("gofumpt", &["go"], &["gofumpt", "-w"]),
    ("goimports", &["go"], &["goimports", "-w"]),
    ("gofmt", &["go"], &["gofmt", "-w"]),
    ("go fmt", &["go"], &["gofmt", "-w"]),
    ("cargo fmt", &["rs"], &["cargo", "fmt", "--"]),
    ("ruff format", &["py", "pyi"], &["ruff", "format"]),
    ("black ", &["py", "pyi"], &["black"]),
    ("isort ", &["py", "pyi"], &["isort"]),
    ("yapf ", &["py"], &["yapf", "-i"]),
    ("prettier ", &["js", "jsx", "ts", "tsx", "css", "json", "md", "yml", "yaml"], &["npx", "prettier", "--write"]),
];

#[derive(Default)]
struct Diff {
    unchanged_lines: usize,
}

/// The command of the formatter for this file that was last named above.
fn mending_command(at: Cursor, file: &str) -> Option<&'static [&'static str]> {
    let extension = crate::text::extension(file);
    let fitting = FORMATTERS.iter().filter(|(_, extensions, _)| extensions.contains(&extension));
    let named = at.before().find_map(|line| fitting.clone().find(|(name, ..)| line.text().contains(name)));
    named.map(|(.., command)| *command)
}

fn read_git_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (file, _) = at.text().strip_prefix("diff --git a/")?.split_once(" b/")?;
    report_diff(at, file, mending_command(at, file)?, notes)
}

fn read_go_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file] = pattern!(r"^diff (?:-u )?\S+\.go\.orig (\S+\.go)$").groups(at.text())?;
    report_diff(at, file, mending_command(at, file).unwrap_or(&["gofmt", "-w"]), notes)
}

/// With `-l` it prints only names, below the command or a script's own words.
fn read_go_list(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let first = at.downwards().next().filter(|_| contains_any(at.text(), GO_FORMATTERS))?;
    let file = Some(first.text()).filter(|file| file.ends_with(".go") && !file.contains(' '))?;
    let finding = Report::of_file(file, UNFORMATTED).checked_by(mending_command(first, file)?, first.line(), notes);
    notes.problem(finding, Strength::Specific)
}

fn read_own_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().ends_with("(original)") && !at.text().ends_with("(before formatting)") {
        return None;
    }
    let [file] = pattern!(r"^--- (\S+)\s+\(").groups(at.text())?;
    report_diff(at, file, mending_command(at, file).unwrap_or_default(), notes)
}

/// Printing a diff fails nothing by itself, so it is only a lead.
fn report_diff(at: Cursor, file: &str, mend: &[&str], notes: &mut Notes) -> Option<Role> {
    let hunk = at.after().take(5).find_map(|line| split_digits(line.text().strip_prefix("@@ -")?));
    let report = Report { line: hunk.unwrap_or_default().0, ..Report::of_file(file, UNFORMATTED) };
    let finding = match mend {
        ["clang-format", ..] => super::clang_format::of_file(report.finding(at.line()), file, notes),
        _ => report.checked_by(mend, at.line(), notes),
    };
    let finding = quoting_changes(at, finding);
    skip_diff(notes);
    notes.problem(finding, Strength::Telling)
}

/// With the first removed and added lines of the diff below.
pub fn quoting_changes(at: Cursor, finding: Finding) -> Finding {
    let is_change =
        |line: &Line| line.text().starts_with(['+', '-']) && !starts_with_any(line.text(), &["+++ ", "--- "]);
    finding.quoting(at.after().take(12).skip_while(|line| !is_change(line)).take_while(is_change).take(6))
}

/// Keeps the rules off the diff below, whose source code can hold any words.
pub fn skip_diff(notes: &mut Notes) {
    notes.state::<Diff>().unchanged_lines = 0;
    notes.follow::<Diff>(follow_diff);
}

fn follow_diff(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.line().text();
    let diff = notes.state::<Diff>();
    diff.unchanged_lines = if at.line().is_indented() { diff.unchanged_lines + 1 } else { 0 };
    let is_part = if at.line().is_indented() {
        diff.unchanged_lines <= MOST_UNCHANGED_LINES
    } else if text.starts_with("--- ") {
        at.next_text().starts_with("+++ ")
    } else {
        let is_traced_command = text.strip_prefix("+ ").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        starts_with_any(text, &["+", "-", "@@ ", "index ", "diff --git ", "\\ No newline"]) && !is_traced_command
    };
    if is_part { Follow::Claim(Role::Context) } else { Follow::Stop }
}
