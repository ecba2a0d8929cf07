//! golangci-lint and staticcheck.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::runner_steps::ANNOTATION;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "golangci-lint/issue",
        fit: Fit::Status,
        literals: &[".go:", "^##[error]"],
        examples: &[
            gives(
                "a.go:3:9: Error return value is not checked (errcheck)",
                Kind::LintError,
                "Error return value is not checked (errcheck)",
            )
            .at("a.go:3:9"),
            gives("##[error]n is unused (unused)", Kind::LintError, "n is unused (unused)"),
            gives("a.go:3:9: func n is unused (U1000)", Kind::LintError, "func n is unused (U1000)").at("a.go:3:9"),
        ],
        read: Reading::With(read_issue),
    },
    Rule {
        name: "golangci-lint/failure",
        fit: Fit::Exact,
        literals: &["^issues found", " issues:"],
        examples: &[fails("##[error]issues found"), fails("2 issues:")],
        read: Reading::Matching(pattern!(r"^issues found$|^[1-9]\d* issues:$"), Meaning::Failure),
    },
])
.running(&[RUN, STATICCHECK]);

const RUN: Program = Program::fixed(&["golangci-lint", "run"]);
const STATICCHECK: Program = Program::fixed(&["staticcheck", "./..."]);

/// The compiler's messages can end in a word in brackets too. `typecheck` passes those on, so it is not listed.
fn is_linter(name: &str) -> bool {
    pattern!(
        r"^(?:\w+(?:lint|check|checks|fmt|vet)|go[a-z0-9]+|gci|revive|unused|ineffassign|misspell|unparam|unconvert",
        r"|deadcode|dupl|dupword|lll|funlen|cyclop|nestif|prealloc|bodyclose|noctx|whitespace|wsl|wsl_v5|nlreturn|mnd",
        r"|depguard|forbidigo|exhaustive|exhaustruct|err113|errname|errchkjson|nilerr|nilnil|nakedret|dogsled|thelper",
        r"|tparallel|paralleltest|testpackage|usetesting|usestdlibvars|perfsprint|intrange|copyloopvar|exportloopref",
        r"|predeclared|tagliatelle|varnamelen|ireturn|makezero|wastedassign|importas|forcetypeassert|containedctx",
        r"|modernize|musttag|tenv|nonamedreturns|maligned|interfacer|(?:SA|ST|S|U|QF)\d{4})$"
    )
    .matches(name)
        && name != "typecheck"
}

fn read_issue(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (_, linter) = at.text().strip_suffix(')')?.rsplit_once(" (")?;
    let is_annotation = at.line().relay() == ANNOTATION;
    if !is_linter(linter) || at.line().is_indented() && !is_annotation {
        return None;
    }
    let report = match Entry::split(at.text()) {
        Some(report) if report.file.ends_with(".go") => report,
        // Older versions of its action leave the place out of the log.
        None if is_annotation => Entry::of_file("", at.text()),
        _ => return None,
    };
    let is_staticcheck = linter.starts_with(char::is_uppercase);
    let program = if is_staticcheck { STATICCHECK } else { RUN };
    let has_source = at.after().nth(1).is_some_and(|line| line.trimmed() == "^");
    let finding = report.finding(at.line()).quoting(at.after().take(if has_source { 2 } else { 0 }));
    lint::error(at, finding.rerun_by(program), notes)
}
