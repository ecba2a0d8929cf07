//! The checks that have no file of their own.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::extractor::tools::helpers::vague_line::weigh_any_line;
use crate::model::Location;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "lint/count",
        fit: Fit::Exact,
        literals: &["^Found "],
        examples: &[gives(
            "a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.",
            Kind::LintError,
            "F401 `os` imported but unused",
        )
        .at("a.py:1:8")],
        read: Reading::With(read_count),
    },
    Rule {
        name: "lint/other",
        fit: Fit::Family,
        literals: &[
            ".js:", ".jsx:", ".mjs:", ".ts:", ".tsx:", ".vue:", ".css:", ".scss:", ".html:", ".json:", ".yml:",
            ".yaml:", ".toml:", ".md:", ".rst:", ".py:", ".rb:", ".php:", ".lua:", ".kt:", ".sh:", ".proto:",
            ": style: ", ": performance: ", ": portability: ",
        ],
        examples: &[
            gives("a.lua:3:7: (W211) unused variable n", Kind::LintError, "(W211) unused variable n").at("a.lua:3:7"),
            gives("a.js:3 Insert `;` (prettier/prettier)", Kind::LintError, "Insert `;` (prettier/prettier)")
                .at("a.js:3"),
            gives("a.cpp:3:1: style: Unused n [unusedVariable]", Kind::LintError, "style: Unused n [unusedVariable]")
                .at("a.cpp:3:1"),
        ],
        read: Reading::With(read_other_check),
    },
]);

/// Several linters and compilers end in these words.
fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^Found \d+ errors?(?: \(\d+ fixed, [1-9]\d* remaining\))?\.$").find(at.text())?;
    lint::count(at, notes)
}

fn read_other_check(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Entry::split(at.text())?;
    // A compiler's or an interpreter's, or a frame of a stack.
    let is_no_check = pattern!(r"(?i)^(?:in |at |warning|info|note|debug)|^\w+Warning:|error|fatal|^[^ ]*$");
    let names_its_rule = pattern!(r"^\(?[A-Z]+\d{3,4}\b| [(\[]@?[A-Za-z]+(?:[-/]|[a-z][A-Z])[\w/-]+[)\]]$");
    let is_lint = names_its_rule.matches(report.message);
    let is_checked_file =
        pattern!(r"\.(?:m?jsx?|tsx?|vue|s?css|html|json|ya?ml|toml|md|rst|py|rb|php|lua|kt|sh|proto)$")
            .matches(report.file);
    let is_analysis = starts_with_any(report.message, &["style: ", "performance: ", "portability: "]);
    if !(is_checked_file || is_analysis) || report.column.is_empty() && !is_lint || is_no_check.matches(report.message)
    {
        return None;
    }
    let mut guess = weigh_any_line(at)?;
    if is_lint || at.before().take(20).any(|line| line.text().contains("lint")) {
        return notes.problem(report.finding(at.line()).unsure(), guess.strength.max(Strength::Mention));
    }
    // Nothing shows that a linter printed it, so it stays the guess that it was, and only gains its place.
    guess.finding.location = Some(Location::new(head(report.file, 1000), report.line, report.column));
    guess.strength = guess.strength.max(Strength::Mention);
    notes.state_problem(guess)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_command_names_no_path_of_the_ci_machine() {
        assert_eq!(command("would reformat /home/runner/work/shop/shop/a b.py").unwrap(), "black --check 'a b.py'");
        assert_eq!(command("would reformat /var/ci/7/a.py"), None);
    }

    #[test]
    fn a_format_that_two_linters_share_has_a_command_only_if_the_log_names_one() {
        let entry = "a.py:1:1: E302 expected 2 blank lines";
        assert_eq!(command(entry), None);
        assert_eq!(command(&format!("+ flake8 .\n{entry}")).unwrap(), "flake8 a.py");
        assert_eq!(command(&format!("{entry}\nFound 1 error.")).unwrap(), "ruff check a.py");
    }

    #[test]
    fn a_list_that_the_build_survived_is_no_cause() {
        let list = format!("a.py:1:1: E302 expected 2 blank lines\n{}", "packing a picture\n".repeat(40));
        harmless(&list);
        cause(&format!("{list}frob: error: no widget"), CommandError, 42);
        cause("+ flake8 --exit-zero\na.py:1:1: E302 expected 2 blank lines\na.c:1:2: error: no", CompileError, 3);
    }

    #[test]
    fn warnings_count_only_if_the_linter_says_so() {
        let eslint = "a.js\n  1:5  warning  'n' is unused  no-unused-vars\n✖ 1 problem (0 errors, 1 warning)";
        harmless(eslint);
        cause(&format!("{eslint}\nESLint found too many warnings (maximum: 0)."), LintError, 2);
        harmless("a.rst:4: WARNING: undefined label: 'b'\nbuild succeeded, 1 warning.");
        harmless("a.cpp:1:2: warning: use nullptr [modernize-use-nullptr]");
    }

    #[test]
    fn a_linter_is_told_from_its_compiler() {
        cause("a.go:3:9: Error return value is not checked (errcheck)", LintError, 1);
        cause("# shop\na.go:3:9: cannot call non-function n (variable)", CompileError, 2);
        cause("a.cpp:1:2: error: unknown type name 'T' [clang-diagnostic-error]", CompileError, 1);
    }

    #[test]
    fn any_other_check_gets_its_place() {
        assert_eq!(place(&cause("a.lua:3:7: (W211) unused variable n", LintError, 1)), "a.lua:3:7");
        assert_eq!(place(&cause("a.proto:3:7: Field name is odd.", CommandError, 1)), "a.proto:3:7");
    }
}
