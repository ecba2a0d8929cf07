//! Emscripten's drivers.

use crate::extractor::tools::helpers::symbol::undefined_symbol;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "emscripten/error",
    fit: Fit::Program,
    literals: &["emcc: error: ", "em++: error: ", "^emmake: error: ", "^emcmake: error: ", "^emconfigure: error: "],
    examples: &[
        gives("emcc: error: 'wasm-ld a.o' failed (returned 1)", Kind::CommandError, ITS_LINE),
        gives(
            "em++: error: undefined exported symbol: \"_f\" [-Wundefined] [-Werror]",
            Kind::UndefinedSymbol,
            "undefined symbol _f",
        ),
    ],
    read: Reading::With(read_error),
}]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = pattern!(r"\bem(?:cc|\+\+|c?make|configure): error: ").after(at.text())?;
    if contains_any(message, &["failed (returned ", "failed (received "]) {
        return notes.consequence(found(at, Kind::CommandError, at.text()));
    }
    if let Some([name]) = pattern!(r#"^undefined exported (?:symbol|function): "(.+?)""#).groups(message) {
        return notes.error(undefined_symbol(at, name, ""));
    }
    notes.error(found(at, Kind::CommandError, message))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_driver_yields_to_the_linker() {
        cause(
            "wasm-ld: error: a.o: undefined symbol: f\nemcc: error: 'wasm-ld a.o' failed (returned 1)",
            UndefinedSymbol,
            1,
        );
    }
}
