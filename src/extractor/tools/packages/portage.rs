//! Gentoo's Portage.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "portage/failure",
        fit: Fit::Exact,
        literals: &["^* ERROR: "],
        examples: &[fails(" * ERROR: dev-libs/till-1.0::gentoo failed (compile phase):")],
        read: Reading::Matching(pattern!(r"^\* ERROR: .* failed \(\w+ phase\)"), Meaning::Failure),
    },
    Rule {
        name: "portage/call-stack",
        fit: Fit::Exact,
        literals: &["^*  ", "^* Call stack"],
        examples: &[says_nothing(" *   emake failed"), says_nothing(" * Call stack:")],
        read: Reading::Matching(
            pattern!(r"^\* Call stack|^\*  +(?:\S+ failed|ebuild\.sh|environment,|die |.*\|\| die)"),
            Meaning::Aside,
        ),
    },
    Rule {
        name: "portage/resolver",
        fit: Fit::Exact,
        literals: &[
            "^emerge: there are no ebuilds",
            "^!!! All ebuilds that could satisfy",
            "^!!! The ebuild selected to satisfy",
            "^!!! Multiple package instances",
            "^The following USE changes are necessary",
        ],
        examples: &[gives("emerge: there are no ebuilds to satisfy \"dev-libs/zip\".", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
]);
