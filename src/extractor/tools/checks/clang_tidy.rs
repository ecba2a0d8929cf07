//! clang-tidy, alone or under a build tool. Its warnings and `clang-diagnostic-error` are read as a compiler's.

use crate::extractor::tools::helpers::compiler_context::with_context;
use crate::extractor::tools::helpers::lint;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "clang-tidy/error",
        fit: Fit::Exact,
        literals: &["-warnings-as-errors]"],
        examples: &[gives(
            "a.cpp:1:22: error: use nullptr [modernize-use-nullptr,-warnings-as-errors]",
            Kind::LintError,
            "use nullptr [modernize-use-nullptr]",
        )
        .at("a.cpp:1:22")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "clang-tidy/failure",
        fit: Fit::Exact,
        literals: &["warning treated as error", "warnings treated as errors"],
        examples: &[fails("2 warnings treated as errors")],
        read: Reading::Matching(pattern!(r"^\d+ warnings? treated as errors?$"), Meaning::Failure),
    },
    Rule {
        name: "clang-tidy/summary",
        fit: Fit::Exact,
        literals: &["^Suppressed ", "^Use -header-filter="],
        examples: &[says_nothing("Suppressed 12 warnings (12 in non-user code).")],
        read: Reading::Matching(pattern!(r"^Suppressed \d+ warnings|^Use -header-filter="), Meaning::Aside),
    },
])
.speaking(&DIALECT);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (origin, message) = at.text().strip_suffix(",-warnings-as-errors]")?.split_once("error: ")?;
    let finding = found(at, Kind::LintError, &format!("{message}]")).placed(place_at_end(origin));
    lint::error(at, with_context(at, finding, 0), notes)
}

const DIALECT: Dialect = Dialect { upgrade, ..Dialect::PLAIN };

/// Early reports have its findings as compile errors.
fn upgrade(finding: &mut Finding) {
    if finding.kind == Kind::CompileError && finding.message.ends_with(",-warnings-as-errors]") {
        finding.kind = Kind::LintError;
    }
}
