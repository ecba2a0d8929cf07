//! PHPUnit and Pest.

use crate::extractor::tools::helpers::test_report::{entry_body, explained_test, first_title, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "phpunit/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "There was 1 failure:\n\n1) CartTest::testAdds\nFailed asserting that 3 is identical to 2.\n\
                \n/w/CartTest.php:4",
            Kind::TestFailure,
            "CartTest::testAdds: Failed asserting that 3 is identical to 2.",
        )
        .at("/w/CartTest.php:4")],
        read: Reading::With(read_first),
    },
    Rule {
        name: "phpunit/failed",
        fit: Fit::Exact,
        literals: &["^FAILURES!", "^ERRORS!"],
        examples: &[fails("FAILURES!")],
        read: Reading::Matching(pattern!(r"^(?:FAILURES|ERRORS)!$"), Meaning::Failure),
    },
    Rule {
        name: "phpunit/passed",
        fit: Fit::Exact,
        literals: &["^OK ("],
        examples: &[says_nothing("OK (2 tests, 2 assertions)")],
        // Projects run it once for each of their packages, so it says nothing of the whole.
        read: Reading::Matching(pattern!(r"^OK \(\d+ tests?[,)]"), Meaning::Progress),
    },
    Rule {
        name: "pest/failure",
        fit: Fit::Status,
        literals: &["^FAILED  ", "^• Tests\\"],
        examples: &[gives(
            "   FAILED  Tests\\CartTest > it adds\n  Failed asserting that 3 is identical to 2.\n\
                \n  at tests/CartTest.php:4",
            Kind::TestFailure,
            r"Tests\CartTest > it adds: Failed asserting that 3 is identical to 2.",
        )
        .at("tests/CartTest.php:4")],
        read: Reading::With(read_pest),
    },
])
.running(&[PHPUNIT]);

const PHPUNIT: Program = Program::new(&["vendor/bin/phpunit", "--filter"], Value::Text);

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // Warnings, risky tests and skipped ones are listed in the same way.
    pattern!(r"^There w(?:as|ere) \d+ (?:failure|error)s?:$").find(at.previous_text())?;
    pattern!(r"^[\w\\]+::\w|\.phpt$|^\w+\\[\w\\]+$").find(first_title(at)?)?;
    read_list(at, notes, read_entry)
}

fn read_entry(at: Cursor, title: &str) -> Option<Finding> {
    // A data set's values follow its name, and can be very long.
    let name = title.split(" (").next()?;
    let body = entry_body(at).take_while(|line| !matches!(line.trimmed(), "--" | "FAILURES!" | "ERRORS!"));
    let frames = body.clone().filter(|line| !line.text().contains("vendor"));
    let place = frames.filter_map(|line| pattern!(r"^(\S+\.phpt?):(\d+)$").groups(line.trimmed())).next();
    let [file, line] = place.unwrap_or_default();
    let method = name.split(' ').next()?.rsplit('\\').next().filter(|method| method.contains("::"));
    Some(explained_test(at, name, body).located(file, line, "").rerun_on(PHPUNIT, method))
}

fn read_pest(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // The class of an exception stands at the right margin.
    let [name] = pattern!(r"^(?:FAILED  |• )(Tests\\\S+ > .+?)(?:  +\w+)?$").groups(at.text())?;
    let body = at.after().take_while(|line| !starts_with_any(line.trimmed(), &["FAILED  ", "───"]));
    let place = body.clone().find_map(|line| pattern!(r"^(?:at|\d+) +(tests\S+\.php):(\d+)$").groups(line.trimmed()));
    let [file, line] = place.unwrap_or_default();
    notes.failed_case(explained_test(at, name, body).located(file, line, ""))
}
