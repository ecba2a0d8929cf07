//! TAP, and its harness prove.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "prove/failure",
        fit: Fit::Exact,
        literals: &["^Result: FAIL"],
        examples: &[fails("Result: FAIL")],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "prove/success",
        fit: Fit::Exact,
        literals: &["^Result: PASS"],
        examples: &[passes("Result: PASS")],
        read: Reading::Literal(Meaning::Success),
    },
    Rule {
        name: "tap/result",
        fit: Fit::Family,
        literals: &["^not ok "],
        examples: &[
            gives("not ok 2 - adds", Kind::TestFailure, "adds: failed"),
            says_nothing("not ok 3 - rounds # TODO later"),
        ],
        read: Reading::With(read_result),
    },
    Rule {
        name: "test-more/failure",
        fit: Fit::Exact,
        literals: &["^#   Failed test"],
        examples: &[gives("#   Failed test 'adds'\n#   at t/cart.t line 5.", Kind::TestFailure, "adds: failed")
            .at("t/cart.t:5")],
        read: Reading::With(read_perl_failure),
    },
    Rule {
        name: "tap/bail-out",
        fit: Fit::Exact,
        literals: &["^Bail out!"],
        examples: &[gives("Bail out! no database", Kind::TestFailure, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::TestFailure, Strength::Telling)),
    },
    Rule {
        name: "prove/program",
        fit: Fit::Exact,
        literals: &["(Wstat: "],
        examples: &[gives("t/cart.t (Wstat: 256 Tests: 3 Failed: 1)", Kind::TestFailure, ITS_LINE)],
        read: Reading::With(read_program),
    },
    Rule {
        name: "prove/aside",
        fit: Fit::Exact,
        literals: &[
            "^Dubious, test returned", "^Test Summary Report", "^# Looks like you", "^Non-zero exit status: ",
            "^Failed ", "^Parse errors: ",
        ],
        examples: &[says_nothing("Failed 1/3 subtests"), says_nothing("# Looks like you failed 1 test of 3.")],
        read: Reading::Matching(
            pattern!(
                r"^(?:Dubious, test returned|Test Summary Report|# Looks like you|Non-zero exit status: ",
                r"|Failed (?:\d+/\d+ (?:subtests|test programs)|tests?: +\d)|Parse errors: )"
            ),
            Meaning::Aside,
        ),
    },
]);

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (number, rest) = split_digits(at.text().strip_prefix("not ok ")?)?;
    let (description, directive) = rest.split_once(" # ").unwrap_or((rest, ""));
    if starts_with_any(&head(directive, 4).to_ascii_uppercase(), &["TODO", "SKIP"]) {
        return Some(Role::Context);
    }
    // A test fails with its subtests, which say why.
    let mut subtests =
        at.before().take_while(|line| line.indent() > at.line().indent() || line.trimmed().starts_with('#'));
    if subtests.any(|line| line.trimmed().starts_with("not ok ")) {
        return Some(Role::Context);
    }
    // pg_regress pads the name and adds the time.
    let description = description.trim_start_matches([' ', '-', '+']).split("   ").next()?;
    let name = if description.is_empty() { format!("test {number}") } else { description.to_owned() };
    notes.failed_case(with_diagnostics(at, failed_test(at, &name, "failed")))
}

/// Without `-v`, prove shows only what Test::More writes to standard error.
fn read_perl_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("#   Failed test")?;
    if at.previous_text().starts_with("not ok ") {
        return Some(Role::Context);
    }
    let name = rest.trim_start_matches(" at ").trim_matches([' ', '\'', '.']);
    notes.failed_case(with_diagnostics(at, failed_test(at, name, "failed")))
}

/// Adds the comments or the YAML below a result, and the place that Test::More, Bats or the YAML gives.
fn with_diagnostics(at: Cursor, test: Finding) -> Finding {
    let is_diagnostic = |line: &Line| {
        let text = line.trimmed();
        let starts_another = starts_with_any(text, &["# Looks like", "# Subtest", "ok ", "not ok "])
            || text.starts_with("#   Failed test") && !(at.text().starts_with("not ok ") && text == at.next_text());
        !starts_another && (text.starts_with('#') || line.indent() > at.line().indent())
    };
    let diagnostics = at.after().take(8).take_while(is_diagnostic);
    let site = pattern!(r"(?: at |in test file |^(?:at|location): '?)(\S+?)(?:,? line |:)(\d+)");
    let mut lines = std::iter::once(at.line()).chain(diagnostics.clone());
    let [file, line] =
        lines.find_map(|line| site.groups(line.trimmed()).filter(|[file, _]| file.contains('.'))).unwrap_or_default();
    test.located(file, line, "").quoting(diagnostics)
}

/// The summary's entry for a script, which is all that there is of one that crashed.
fn read_program(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [status, failures] = pattern!(r"^\S+ +\(Wstat: (\d+).* Failed: (\d+)\)$").groups(at.text())?;
    if status == "0" && failures == "0" {
        return Some(Role::Context);
    }
    notes.consequence(found(at, Kind::TestFailure, at.text()))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn results_have_their_place() {
        let log = "ok 1\nnot ok 2 - adds\n#   Failed test 'adds'\n#   at t/cart.t line 5.";
        assert_eq!(place(&cause(log, TestFailure, 2)), "t/cart.t:5");
        let log = "not ok 1 adds\n# (in test file cart.bats, line 3)";
        assert_eq!(place(&cause(log, TestFailure, 1)), "cart.bats:3");
        harmless("not ok 3 - rounds # TODO later\n#   Failed (TODO) test 'rounds'\nResult: PASS");
    }
}
