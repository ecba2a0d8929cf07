//! Biome.

use crate::extractor::tools::helpers::formatter::Formatter;
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "biome/diagnostic",
        fit: Fit::Exact,
        literals: &[" lint/", " assist/", " format ━", " parse ━", " organizeImports ━"],
        examples: &[
            gives(
                "a.js:2:21 lint/suspicious/noDebugger  FIXABLE  ━━━━━\n  × This is an unexpected use of the \
                debugger statement.",
                Kind::LintError,
                "This is an unexpected use of the debugger statement. (lint/suspicious/noDebugger)",
            )
            .at("a.js:2:21"),
            gives(
                "a.js format ━━━━━\n  × Formatter would have printed the following content:",
                Kind::LintError,
                "Biome would reformat this file",
            )
            .at("a.js"),
        ],
        read: Reading::With(read_heading),
    },
    Rule {
        name: "biome/failure",
        fit: Fit::Exact,
        literals: &[" were emitted while "],
        examples: &[fails("  × Some errors were emitted while running checks.")],
        read: Reading::Matching(pattern!(r"^\S+ Some (?:errors|warnings) were emitted while "), Meaning::Failure),
    },
])
.running(&[Program::on_file(CHECK), Program::on_file(FORMATTER.check), Program::on_file(FORMATTER.mend)]);

const CHECK: &[&str] = &["npx", "@biomejs/biome", "check"];

const FORMATTER: Formatter =
    Formatter { check: &["npx", "@biomejs/biome", "format"], mend: &["npx", "@biomejs/biome", "format", "--write"] };

fn read_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_suffix('━')?;
    let [file, line, column, rule] =
        pattern!(r"^(\S+?)(?::(\d+):(\d+))? ([\w/]+) +(?:FIXABLE +)?━").groups(at.text())?;
    let (mark, words) = at.next_text().split_once(' ')?;
    let report = Entry { file, line, column, message: "Biome would reformat this file" };
    let finding = match rule {
        "format" => report.formatted_by(&FORMATTER, at.line()),
        _ => Entry { message: &format!("{words} ({rule})"), ..report }.checked_by(CHECK, at.line()),
    };
    let is_source = |quoted: &Line| quoted.trimmed().trim_start_matches(['>', ' ']).starts_with(&format!("{line} │"));
    let source = at.after().take(1).chain(at.after().take(6).find(is_source));
    let finding = finding.quoting(source);
    // A warning fails the check only with `--error-on-warnings`.
    if matches!(mark, "×" | "✖") {
        lint::error(at, finding, notes)
    } else {
        notes.problem(finding.unsure(), Strength::Mention)
    }
}
