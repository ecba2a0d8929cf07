//! Sphinx: its warnings, which fail the build only with `-W`, and its builders for spelling and links.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "sphinx/start",
        fit: Fit::Exact,
        literals: &["^Running Sphinx v", "^build succeeded, "],
        examples: &[says_nothing("Running Sphinx v7.2.6")],
        read: Reading::With(read_start_or_success),
    },
    Rule {
        name: "sphinx/warning",
        fit: Fit::Exact,
        literals: &["=: WARNING: ", "=: ERROR: ", ": CRITICAL: ", ": Spell check: "],
        examples: &[
            gives("a.rst:4: WARNING: undefined label: 'b'", Kind::LintError, "undefined label: 'b'").at("a.rst:4"),
            gives(
                "WARNING: a.txt:11: : Spell check: teh: in teh shop.",
                Kind::LintError,
                "Spell check: teh: in teh shop.",
            )
            .at("a.txt:11"),
        ],
        read: Reading::With(read_warning),
    },
    Rule {
        name: "sphinx/stop",
        fit: Fit::Exact,
        literals: &["^Warning, treated as error:"],
        examples: &[gives(
            "Warning, treated as error:\na.rst:4:undefined label: 'b'",
            Kind::LintError,
            "undefined label: 'b'",
        )
        .at("a.rst:4")],
        read: Reading::With(read_stop),
    },
    Rule {
        name: "sphinx/link",
        fit: Fit::Exact,
        literals: &[") broken  "],
        examples: &[gives(
            "(  index: line    4) broken    prices.html - ",
            Kind::LintError,
            "broken link at index line 4: prices.html",
        )],
        read: Reading::With(read_broken_link),
    },
    Rule {
        name: "sphinx/failure",
        fit: Fit::Exact,
        literals: &["^build finished with problems"],
        examples: &[fails("build finished with problems, 1 warning.")],
        read: Reading::With(read_failure),
    },
    Rule {
        name: "sphinx/count",
        fit: Fit::Exact,
        literals: &["^WARNING: Found "],
        examples: &[says_nothing("WARNING: Found 1 misspelled words")],
        read: Reading::Matching(pattern!(r"^WARNING: Found \d+ misspelled words"), Meaning::Aside),
    },
]);

const WARNINGS_KEPT: usize = 50;

/// Only the last line of a run says whether they count, and it can be far below.
#[derive(Default)]
struct Warnings(Vec<Finding>);

fn read_start_or_success(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(at.text(), &["Running Sphinx v", "build succeeded, "])?;
    notes.state::<Warnings>().0.clear();
    Some(Role::Context)
}

fn split_warning(text: &str) -> Option<Entry<'_>> {
    let [file, line, message] = pattern!(
        r"^(?:WARNING: )?(\S+\.(?:rst|md|txt|ipynb|py|inc))(?::docstring of [^:]+:\d*|:(\d*))",
        r":? ?(?:WARNING: |ERROR: |CRITICAL: |: )?(.+)"
    )
    .groups(text)?;
    Some(Entry { file, line, column: "", message })
}

fn read_warning(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let is_spelling = at.text().contains(": Spell check: ");
    if !is_spelling && !contains_any(at.text(), &[": WARNING: ", ": ERROR: ", ": CRITICAL: "]) {
        return None;
    }
    // Any Python program's log can name its source file in this way.
    let report = split_warning(at.text()).filter(|report| !report.file.ends_with(".py") || report.line.is_empty())?;
    let kept = &mut notes.state::<Warnings>().0;
    if kept.len() < WARNINGS_KEPT {
        kept.push(report.finding(at.line()));
    }
    notes.problem(report.finding(at.line()).unsure(), if is_spelling { Strength::Mention } else { Strength::Complaint })
}

fn read_stop(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let warning = at.after().next().filter(|_| at.text() == "Warning, treated as error:")?;
    let report = split_warning(warning.trimmed()).unwrap_or(Entry::of_file("", warning.trimmed()));
    lint::error(at, report.finding(warning), notes)
}

fn read_broken_link(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [page, line, link] = pattern!(r"^\( *(?:(\S+): )?line +(\d+)\) broken +(.*?)(?: -)?$").groups(at.text())?;
    // It names the page, and not its file.
    let message = format!("broken link at {}: {link}", format!("{page} line {line}").trim_ascii_start());
    lint::error(at, found(at, Kind::LintError, &message), notes)
}

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let counts = at.text().strip_prefix("build finished with problems")?;
    let mut warnings = std::mem::take(&mut notes.state::<Warnings>().0);
    if counts.contains("warning") {
        if warnings.is_empty() {
            let unplaced =
                at.before().filter_map(|line| Some((line, line.trimmed().strip_prefix("WARNING: ")?))).last();
            warnings.extend(unplaced.map(|(line, message)| stated_by(line, Kind::LintError, message)));
        }
        for warning in warnings {
            notes.error(warning);
        }
    }
    notes.failure()
}
