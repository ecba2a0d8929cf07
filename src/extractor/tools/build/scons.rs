//! SCons.

use crate::model::FailedEdge;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "scons/failure",
        fit: Fit::Exact,
        literals: &["^scons: building terminated", "^scons: done building targets (errors"],
        examples: &[fails("scons: building terminated because of errors.")],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "scons/success",
        fit: Fit::Exact,
        literals: &["^scons: done building targets."],
        examples: &[passes("scons: done building targets.")],
        read: Reading::Literal(Meaning::Success),
    },
    Rule {
        name: "scons/error",
        fit: Fit::Exact,
        literals: &["^scons: *** "],
        examples: &[
            fails("scons: *** [a.o] Error 1"),
            gives(
                "scons: *** [a.o] Source `a.c' not found, needed by target `a.o'.",
                Kind::BuildGraphError,
                "[a.o] Source `a.c' not found, needed by target `a.o'.",
            ),
        ],
        read: Reading::With(read_error),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("scons: *** ")?;
    if let Some([output]) = pattern!(r"^\[(.+)\] Error -?\d+$").groups(message) {
        let facts =
            FailedEdge { outputs: vec![output.to_owned()], log_line: at.line().number(), ..FailedEdge::default() };
        // A build's options are its arguments, and the log does not show them.
        return notes.result(Scope::Edge(Box::new(Edge { facts })), Ending::Failed);
    }
    const GRAPH_ERRORS: &[&str] = &[
        "needed by target", "Do not know how to make", "dependency cycle", "Multiple ways to build", "No SConstruct",
        "Two environments with",
    ];
    let kind = if contains_any(message, GRAPH_ERRORS) { Kind::BuildGraphError } else { Kind::CommandError };
    notes.problem(found(at, kind, message), Strength::Fatal)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_failed_action_yields_to_its_output() {
        cause("a.c:3:5: error: 'n' undeclared\nscons: *** [a.o] Error 1", CompileError, 1);
        cause("scons: *** [a.o] Source `a.c' not found, needed by target `a.o'.", BuildGraphError, 1);
    }
}
