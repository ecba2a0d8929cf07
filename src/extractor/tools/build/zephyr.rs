//! Zephyr and its driver west.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "zephyr/unknown-name",
        fit: Fit::Exact,
        literals: &["^No board named ", "^No shield named "],
        examples: &[gives("No board named 'lamp' found.", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Matching(
            pattern!(r"^No (?:board|shield) named '.*' found"),
            Meaning::Problem(Kind::ConfigureError, Strength::Fatal),
        ),
    },
    Rule {
        name: "west/command",
        fit: Fit::Exact,
        literals: &["^FATAL ERROR: command exited with status"],
        examples: &[fails("FATAL ERROR: command exited with status 1: cmake --build build")],
        read: Reading::Literal(Meaning::Failure),
    },
]);

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_name_leads_and_not_the_pointer_to_it() {
        cause(
            "No shield named 'lamp' found\nPlease choose from among the following shields:\nlantern\nCMake Error at shields.cmake:134 (message):\n  Invalid SHIELD; see above.",
            ConfigureError,
            1,
        );
    }
}
