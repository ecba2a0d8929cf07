//! gcc's errors about C++20 modules, which start with the module's name and not with a place.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "gcc/module",
        fit: Fit::Exact,
        literals: &["compiled module: "],
        examples: &[gives(
            "In module imported at a.cpp:1:1:\n\
                shop: error: failed to read compiled module: No such file or directory",
            Kind::MissingHeader,
            "module shop: failed to read compiled module: No such file or directory",
        )
        .at("a.cpp:1:1")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "gcc/module-gave-up",
        fit: Fit::Exact,
        literals: &["returning to the gate for", "jumping off the crazy train"],
        examples: &[says_nothing("shop: fatal error: returning to the gate for a mechanical issue")],
        read: Reading::Literal(Meaning::Aside),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [module, message] = pattern!(r"(\S+): error: (failed to read compiled module: .*)").groups(at.text())?;
    let is_absent = message.ends_with("No such file or directory");
    let kind = if is_absent { Kind::MissingHeader } else { Kind::CompileError };
    let import = at.before().take(1).filter(|line| line.text().contains("imported at "));
    let place = import.clone().find_map(|line| place_at_end(line.trimmed()));
    let advice = at.after().take(2).filter(|line| line.text().contains(": note: "));
    notes.error(found(at, kind, &format!("module {module}: {message}")).placed(place).quoting(import.chain(advice)))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_place_is_the_import() {
        let log =
            "In module imported at a.cpp:1:1:\nshop: error: failed to read compiled module: No such file or directory";
        assert_eq!(place(&cause(log, MissingHeader, 2)), "a.cpp:1:1");
    }
}
