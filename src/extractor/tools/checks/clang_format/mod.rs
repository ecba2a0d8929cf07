//! clang-format and `git clang-format`. Their diffs are read in `format_diff.rs`.

mod rerun;

use crate::extractor::tools::helpers::formatter::{Advice, FormatCheck, NAMED_FORMATTERS, NamedFormatter};
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "clang-format/violation",
        fit: Fit::Status,
        literals: &["[-Wclang-format-violations]"],
        examples: &[gives(
            "a.c:2:4: error: code should be clang-formatted [-Wclang-format-violations]",
            Kind::LintError,
            "code should be clang-formatted",
        )
        .at("a.c:2:4")],
        read: Reading::With(read_violation),
    },
    Rule {
        name: "clang-format/changed",
        fit: Fit::Exact,
        literals: &["^changed files:"],
        examples: &[gives(
            "+ git clang-format main\nchanged files:\n    a.c",
            Kind::LintError,
            "clang-format changes this file",
        )
        .at("a.c")],
        read: Reading::With(read_changed_files),
    },
])
.running(&[rerun::CLANG_FORMAT, rerun::GIT_CLANG_FORMAT, rerun::DASHED_GIT_CLANG_FORMAT]);

#[distributed_slice(NAMED_FORMATTERS)]
static NAMED: NamedFormatter = NamedFormatter {
    name: "clang-format",
    extensions: &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "cu", "m", "mm", "proto"],
    advice: Advice::With(of_file),
};

fn of_file(finding: Finding, file: &str, check: FormatCheck, notes: &mut Notes) -> Finding {
    finding.rerun_as(rerun::Unformatted { file: file.to_owned(), check }, None, notes)
}

fn read_violation(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let front = at.text().strip_suffix(": code should be clang-formatted [-Wclang-format-violations]")?;
    let (origin, severity) = front.rsplit_once(": ")?;
    let place = place_at_end(origin)?;
    let finding = Entry::of_file(&place.file, "code should be clang-formatted").finding(at.line());
    let finding = of_file(finding, &place.file, FormatCheck::WholeFile, notes);
    let source = at.after().take(2).take_while(|line| !line.text().contains("clang-format"));
    let finding = finding.placed(Some(place)).quoting(source);
    // Without `-Werror` it passes, but a script can fail on its output.
    if severity == "error" { lint::error(at, finding, notes) } else { notes.problem(finding, Strength::Mention) }
}

fn read_changed_files(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text() != "changed files:" || !at.before().any(|line| line.text().contains("clang-format")) {
        return None;
    }
    let file = at.after().next().filter(|line| line.is_indented())?;
    let finding = Entry::of_file(file.trimmed(), "clang-format changes this file").finding(file);
    let finding = of_file(finding, file.trimmed(), FormatCheck::ChangedLines, notes);
    notes.problem(finding, Strength::Specific)
}
