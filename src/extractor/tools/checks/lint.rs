//! What linters and formatters share, and the checks that have no file of their own.

use crate::extractor::tools::generic::unknown::weigh_any_line;
use crate::extractor::tools::helpers::formatter::Formatter;
use crate::model::Location;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "lint/count",
        fit: Fit::Exact,
        literals: &["^Found "],
        examples: &["a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error."],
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
            "a.lua:3:7: (W211) unused variable n",
            "a.js:3 Insert `;` (prettier/prettier)",
            "a.cpp:3:1: style: Unused n [unusedVariable]",
        ],
        read: Reading::With(read_other_check),
    },
]);

/// A build that prints so many lines after a linter's list, and reports no failure, has survived it.
const LINES_UNTIL_SURVIVED: u64 = 30;
/// A count belongs to a list that ended no more than so many lines above it.
const LINES_UNTIL_COUNT: u64 = 100;

#[derive(Default)]
struct List {
    /// The position of the last entry.
    end: Option<u64>,
    /// The linter may have been told not to fail.
    is_advice: bool,
}

/// One entry of a linter's list, as it was printed.
#[derive(Clone, Copy, Default)]
pub struct Report<'t> {
    pub file: &'t str,
    pub line: &'t str,
    pub column: &'t str,
    pub message: &'t str,
}

impl<'t> Report<'t> {
    /// Splits `file:line[:column][:] message`, with no regex.
    pub fn split(text: &'t str) -> Option<Self> {
        let (place, message) = text.split_once(' ')?;
        let (front, last) = strip_number(place.strip_suffix(':').unwrap_or(place))?;
        let (file, line, column) = strip_number(front).map_or((front, last, ""), |(file, line)| (file, line, last));
        let is_file = file.contains(char::is_alphabetic) && !file.contains(['"', '\'', '`', '=']);
        is_file.then(|| Self { file, line, column, message: message.trim_ascii_start() })
    }

    pub fn of_file(file: &'t str, message: &'t str) -> Self {
        Self { file, message, ..Self::default() }
    }

    pub fn finding(self, line: Line) -> Finding {
        stated_by(line, Kind::LintError, self.message).located(self.file, self.line, self.column)
    }

    /// With the command that runs `program` on the file, if there is a program.
    pub fn checked_by(self, program: &'static [&'static str], line: Line) -> Finding {
        self.finding(line).rerun_on(Program::on_file(program), Some(self.file).filter(|_| !program.is_empty()))
    }

    pub fn formatted_by(self, formatter: &Formatter, line: Line) -> Finding {
        formatter.advise(self.finding(line), self.file)
    }
}

fn strip_number(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(':').filter(|(_, number)| split_digits(number).is_some_and(|(_, rest)| rest.is_empty()))
}

/// An entry on which the linter fails.
pub fn error(at: Cursor, finding: Finding, notes: &mut Notes) -> Option<Role> {
    notes.state::<List>().end = Some(at.position());
    notes.error(finding)
}

/// An entry of a linter that many builds run only for its advice, and that does not say whether it failed.
pub fn offence(at: Cursor, finding: Finding, notes: &mut Notes) -> Option<Role> {
    if !notes.is_followed_by::<List>() {
        let command = at.before().find(|line| contains_any(line.text(), &["flake8 ", "pylint ", "ruff "]));
        notes.state::<List>().is_advice = command.is_some_and(|line| line.text().contains("--exit-zero"));
        notes.follow::<List>(watch_for_survival);
    }
    let list = notes.state::<List>();
    list.end = Some(at.position());
    let strength = if list.is_advice { Strength::Specific } else { Strength::Known };
    notes.problem(finding, strength)
}

fn watch_for_survival(at: Cursor, notes: &mut Notes) -> Follow {
    let distance = at.position() - notes.state::<List>().end.unwrap_or_default();
    // Progress would cast doubt on another tool's error too.
    let follows_other_error = distance > 1 && at.before().next().is_some_and(|line| line.role() == Role::Diagnostic);
    if follows_other_error {
        return Follow::Stop;
    }
    if distance <= LINES_UNTIL_SURVIVED {
        return Follow::Pass;
    }
    notes.progress();
    Follow::Stop
}

/// Several linters and compilers end in these words, so they count only below a linter's list.
fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let list = notes.state::<List>();
    let is_near = at.position() - list.end? <= LINES_UNTIL_COUNT;
    if !is_near || !pattern!(r"^Found \d+ errors?(?: \(\d+ fixed, [1-9]\d* remaining\))?\.$").matches(at.text()) {
        return None;
    }
    if list.is_advice { Some(Role::Context) } else { notes.failure() }
}

fn read_other_check(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Report::split(at.text())?;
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
