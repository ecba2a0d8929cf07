//! The test runner and the analyzer of Dart and Flutter.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::extractor::tools::helpers::test_report::{explained_test, leading_message};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "dart-test/failure",
        fit: Fit::Status,
        literals: &[" [E]"],
        examples: &[gives(
            "00:01 +1 -1: cart adds [E]\n  Expected: <2>\n    Actual: <3>",
            Kind::TestFailure,
            "cart adds: Expected: <2>",
        )],
        read: Reading::With(read_failure),
    },
    Rule {
        name: "flutter-test/exception",
        fit: Fit::Status,
        literals: &[WIDGET_TEST_HEADING],
        examples: &[gives(
            "══╡ EXCEPTION CAUGHT BY FLUTTER TEST FRAMEWORK ╞══\nThe following assertion was thrown:\n\
                no cart",
            Kind::TestFailure,
            ITS_LINE,
        )],
        read: Reading::With(read_exception),
    },
    Rule {
        name: "dart-analyze/error",
        fit: Fit::Exact,
        literals: &["error - ", "error • "],
        examples: &[
            gives(
                "  error - lib/cart.dart:9:7 - Undefined name 'tax'. - undefined_identifier",
                Kind::LintError,
                "Undefined name 'tax'. - undefined_identifier",
            )
            .at("lib/cart.dart:9:7"),
            gives(
                "  error • Undefined name 'tax' • lib/cart.dart:9:7 • undefined_identifier",
                Kind::LintError,
                "Undefined name 'tax'",
            )
            .at("lib/cart.dart:9:7"),
        ],
        read: Reading::With(read_analysis),
    },
]);

const WIDGET_TEST_HEADING: &str = "EXCEPTION CAUGHT BY FLUTTER TEST";

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let counted = at.text().strip_suffix(" [E]")?;
    let [name] = pattern!(r"^(?:[\d:]+ )?\+\d+(?: ~\d+)? -\d+: (.+)").groups(counted)?;
    let body = at.after().take_while(|line| line.is_indented());
    let frame = body.clone().find_map(|line| pattern!(r"^(\S+_test\.dart) (\d+):(\d+)").groups(line.trimmed()));
    let [file, line, column] = frame.unwrap_or_default();
    notes.failed_case(explained_test(at, name, body).located(file, line, column))
}

fn read_exception(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().contains(WIDGET_TEST_HEADING) {
        return None;
    }
    let name = at.after().skip_while(|line| line.trimmed() != "The test description was:").nth(1);
    // The first line only says that something was thrown.
    let reason = at.after().skip(1).take(3).take_while(|line| !line.trimmed().starts_with("When the exception"));
    let Some(name) = name else {
        let message = leading_message(reason.clone());
        return notes.error(found(at, Kind::TestFailure, &message).quoting(reason));
    };
    notes.failed_case(explained_test(at, name.trimmed(), reason))
}

fn read_analysis(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let by_dart = pattern!(r"(?:^|\s)error - (\S+\.dart):(\d+):(\d+) - (.+)").groups(at.text());
    let [file, line, column, message] = by_dart.or_else(|| {
        let by_flutter = pattern!(r"(?:^|\s)error • (.+) • (\S+\.dart):(\d+):(\d+) • ");
        let [message, file, line, column] = by_flutter.groups(at.text())?;
        Some([file, line, column, message])
    })?;
    lint::error(at, Entry { file, line, column, message }.finding(at.line()), notes)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_widget_test_has_its_name_below_the_stack() {
        let log = "══╡ EXCEPTION CAUGHT BY FLUTTER TEST FRAMEWORK ╞══\nThe following assertion was thrown:\nno cart\n\
            When the exception was thrown, this was the stack:\nThe test description was:\n  shows the cart";
        let finding = cause(log, TestFailure, 1);
        assert_eq!(
            (finding.message.as_str(), test_names(&finding)),
            ("shows the cart: no cart", vec!["shows the cart"])
        );
    }

    #[test]
    fn the_analyzer_names_the_place() {
        let finding = cause("[shop]:   error - lib/cart.dart:9:7 - Undefined name 'tax'. - undefined", LintError, 1);
        assert_eq!(place(&finding), "lib/cart.dart:9:7");
    }
}
