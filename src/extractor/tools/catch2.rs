//! Catch2, and the frameworks that also report each failed check on a line with its position:
//! doctest, Boost.Test, XCTest and Qt Test.

use crate::extractor::clue::{Clue, Rule, TestEvent, failed_test};
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::{head, shell_command};

pub const RULES: &[Rule] = &[
    Rule { literals: &[": FAILED:"], read: read_catch2 },
    Rule { literals: &["ERROR: CHECK", "ERROR: REQUIRE", "ERROR: test case"], read: read_doctest },
    Rule { literals: &["error: in \"", "error: -[", "FAIL!  : "], read: read_one_line },
];

fn is_rule(line: &Line) -> bool {
    line.trimmed().starts_with("-----") || line.trimmed().starts_with("=====")
}

fn read_catch2(at: Cursor) -> Option<Clue> {
    let [file, line] = pattern!(r"^(.+?)[:(](\d+)\)?: FAILED:$").groups(at.text())?;
    // The name is the first line between two rules.
    let name = at
        .before()
        .skip_while(|line| !is_rule(line))
        .skip(1)
        .take_while(|line| !is_rule(line))
        .last()
        .map_or("a Catch2 case", Line::trimmed);
    let body = at.after().take(5).take_while(|line| !line.follows_blank && !is_rule(line));
    let reproduce = shell_command(&["TEST_BINARY"], &[head(name, 1000)]);
    Some(Clue::Test(TestEvent::Failed(
        failed_test(at, name, at.next_text()).located(file, line, "").quoting(body).reproduced_by(reproduce),
    )))
}

fn read_doctest(at: Cursor) -> Option<Clue> {
    let [file, line, message] = pattern!(r"^(.+?)[:(](\d+)\)?: (?:FATAL )?ERROR: (.*)").groups(at.text())?;
    let name = at.before().find_map(|line| line.trimmed().strip_prefix("TEST CASE:"))?;
    let values = at.after().take(1).filter(|line| line.trimmed().starts_with("values:"));
    Some(Clue::Test(TestEvent::Failed(failed_test(at, name, message).located(file, line, "").quoting(values))))
}

fn read_one_line(at: Cursor) -> Option<Clue> {
    let located =
        pattern!(r#"^(.+?)[:(](\d+)\)?: (?:fatal )?error: (?:in "(.+?)":|(-\[.+?\]) :) (.*)"#).groups(at.text());
    let test = match located {
        Some([file, line, boost, xctest, message]) => {
            failed_test(at, &[boost, xctest].concat(), message).located(file, line, "")
        }
        None => {
            let [name, message] = pattern!(r"^FAIL! +: (\S+\(.*?\)) (.*)").groups(at.text())?;
            failed_test(at, name, message)
        }
    };
    Some(Clue::Test(TestEvent::Failed(test)))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn catch2_names_the_case_above_the_check() {
        let log = "----------\nCart adds\n  when empty\n----------\nt.cpp:3\n..........\n\n\
            t.cpp:5: FAILED:\n  REQUIRE( n == 1 )\nwith expansion:\n  2 == 1";
        let finding = cause(log, TestFailure, 8);
        assert_eq!((finding.message.as_str(), place(&finding).as_str()), ("Cart adds: REQUIRE( n == 1 )", "t.cpp:5"));
    }

    #[test]
    fn checks_that_look_like_compiler_errors() {
        assert_eq!(
            test_names(&cause("t.cpp(5): error: in \"cart/adds\": check n == 1 has failed", TestFailure, 1)),
            ["cart/adds"]
        );
        assert_eq!(
            test_names(&cause("TEST CASE:  adds\n\nt.cpp:5: ERROR: CHECK( n ) is NOT correct!", TestFailure, 3)),
            ["adds"]
        );
    }

    #[test]
    fn an_allowed_failure_is_harmless() {
        harmless(
            "t.cpp:5: FAILED - but was ok:\n  CHECK_NOFAIL( n == 1 )\nAll tests passed (1 assertion in 1 test case)",
        );
    }
}
