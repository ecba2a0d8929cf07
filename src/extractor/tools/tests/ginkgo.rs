//! Ginkgo, which runs its specs inside one Go test.

use crate::extractor::tools::helpers::test_report::explained_test;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "ginkgo/failure",
    fit: Fit::Status,
    literals: &["^• [FAILED]", "^• [PANICKED]", "^• Failure", "^•! Panic"],
    examples: &[gives(
        "• [FAILED] [0.001 seconds]\nCart [It] adds\n/w/cart_test.go:12\n\n  [FAILED] Expected true",
        Kind::TestFailure,
        "Cart [It] adds: [FAILED] Expected true",
    )
    .at("/w/cart_test.go:12")],
    read: Reading::With(read_failure),
}]);

/// The spec's titles and their places follow, up to an empty line.
fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^(?:• \[(?:FAILED|PANICKED)\]|• Failure|•! Panic).* \[[\d.]+ seconds\]$").find(at.text())?;
    let heading = at.after().take(12).take_while(|line| !line.follows_blank()).map(Line::trimmed);
    let (places, titles): (Vec<&str>, Vec<&str>) = heading.partition(|text| text.contains(".go:"));
    let place = place_at_end(places.last()?);
    let body = at.after().skip(places.len() + titles.len()).take_while(|line| !line.trimmed().starts_with("-----"));
    // What the spec logged can come before its failure.
    let logged = body.clone().position(|line| starts_with_any(line.trimmed(), &["[FAILED] ", "[PANICKED] "]));
    notes.failed_case(explained_test(at, &titles.join(" "), body.skip(logged.unwrap_or(0))).placed(place))
}
