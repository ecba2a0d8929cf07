//! node-gyp, which builds Node's native add-ons.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "node-gyp/error",
        fit: Fit::Program,
        literals: &["gyp ERR! "],
        examples: &[
            gives("gyp ERR! stack Error: `make` failed with exit code: 2", Kind::CommandError, ITS_LINE),
            gives(
                "gyp ERR! stack Error: Could not find any Python installation to use",
                Kind::ConfigureError,
                "Could not find any Python installation to use",
            ),
            says_nothing("gyp ERR! not ok"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "gyp/error",
        fit: Fit::Exact,
        literals: &["^gyp: "],
        examples: &[gives(
            "gyp: Undefined variable zip in binding.gyp while trying to load binding.gyp",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Matching(
            pattern!(r"^gyp: (?:Undefined variable|\S+ not found|No Xcode|name .* is not defined)"),
            Meaning::Problem(Kind::ConfigureError, Strength::Specific),
        ),
    },
]);

/// An optional dependency can fail to build without failing the install, so nothing here proves a failure.
fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (_, rest) = at.text().split_once("gyp ERR! ")?;
    let Some(message) = rest.strip_prefix("stack Error: ") else { return Some(Role::Context) };
    if contains_any(message, &["failed with exit code", "Failed to execute"]) {
        return notes.problem(found(at, Kind::CommandError, at.text()).unsure(), Strength::Consequence);
    }
    let lacks_a_tool = starts_with_any(message, &["Could not find any", "Can't find Python"]);
    let kind = if lacks_a_tool { Kind::ConfigureError } else { Kind::CommandError };
    notes.problem(found(at, kind, message), Strength::Exception)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn make_yields_to_the_compiler() {
        cause(
            "../a.cc:3:5: error: no type 'n'\ngyp ERR! build error\ngyp ERR! stack Error: `make` failed with exit code: 2",
            CompileError,
            1,
        );
        cause(
            "gyp ERR! find VS\ngyp ERR! stack Error: Could not find any Visual Studio installation to use\ngyp ERR! not ok",
            ConfigureError,
            2,
        );
    }
}
