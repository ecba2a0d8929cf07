//! Cabal, Stack and Hspec. GHC prints as other compilers do.

use crate::extractor::tools::helpers::test_report::{entry_body, explained_test, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "cabal/conflict",
        fit: Fit::Exact,
        literals: &["Could not resolve dependencies:", "While constructing the build plan"],
        examples: &[gives(
            "cabal: Could not resolve dependencies:\n[__0] trying: shop-1 (user goal)",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Listing(
            pattern!(
                r"^(?:Error: )?(?:cabal\S*: )?(?:Could not resolve dependencies:|While constructing the build plan)"
            ),
            Kind::ConfigureError,
        ),
    },
    Rule {
        name: "hspec/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "  test/CartSpec.hs:9:5: \n  1) Cart adds\n       expected: 2",
            Kind::TestFailure,
            "Cart adds: expected: 2",
        )
        .at("test/CartSpec.hs:9:5")],
        read: Reading::With(|at, notes| place_above(at).and_then(|_| read_list(at, notes, read_entry))),
    },
]);

fn place_above(at: Cursor<'_>) -> Option<[&str; 3]> {
    pattern!(r"^(\S+\.hs):(\d+):(?:(\d+):)?$").groups(at.previous_text())
}

fn read_entry(at: Cursor, name: &str) -> Option<Finding> {
    let [file, line, column] = place_above(at).unwrap_or_default();
    Some(explained_test(at, name, entry_body(at)).located(file, line, column))
}
