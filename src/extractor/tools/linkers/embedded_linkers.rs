//! The linkers of Arm's compiler (Keil) and of IAR.

use crate::extractor::tools::helpers::symbol::{symbol, symbol_finding, undefined_symbol};
use crate::parser::prelude::*;
use crate::support::limits::PATH_BYTES;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "armlink/error",
        fit: Fit::Exact,
        literals: &["rror: L6"],
        examples: &[gives(
            "a.axf: Error: L6218E: Undefined symbol purge (referred from main.o).",
            Kind::UndefinedSymbol,
            "undefined symbol purge",
        )],
        read: Reading::With(read_armlink),
    },
    Rule {
        name: "iar-link/error",
        fit: Fit::Exact,
        literals: &["rror[L", "^Error[e"],
        examples: &[gives(
            "Error[Li005]: no definition for \"purge\" [referenced from main.o]",
            Kind::UndefinedSymbol,
            "undefined symbol purge",
        )],
        read: Reading::With(read_iar),
    },
    Rule {
        name: "keil/failure",
        fit: Fit::Exact,
        literals: &["^Target not created", "^Error while running Linker", "^Error while running C/C++ Compiler"],
        examples: &[fails("Target not created.")],
        read: Reading::Literal(Meaning::Failure),
    },
]);

fn read_armlink(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [code, message] = pattern!(r"[Ee]rror: (L6\d{3}[EU]): (.*)").groups(at.text())?;
    if let Some([name, object]) = pattern!(r"^Undefined symbol (.+) \(referred from (.+)\)").groups(message) {
        return notes.error(undefined_symbol(at, name, object));
    }
    if let Some([name, first, second]) = pattern!(r"^Symbol (.+) multiply defined \(by (.+) and (.+)\)").groups(message)
    {
        return notes.error(duplicate_symbol(at, name, [first, second]));
    }
    let kind = if code == "L6002U" { Kind::MissingLibrary } else { Kind::LinkError };
    notes.error(found(at, kind, &format!("{code}: {message}")))
}

fn read_iar(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [code, message] = pattern!(r"[Ee]rror\[(L[a-z]\d{3}|e\d+)\]: (.*)").groups(at.text())?;
    let undefined = pattern!(
        r#"^(?:no definition for|Undefined external) "(.+?)"(?: \[referenced from| referred in)? ?([^\s\]]*)"#
    );
    if let Some([name, object]) = undefined.groups(message) {
        return notes.error(undefined_symbol(at, name, object));
    }
    let duplicate = pattern!(r#"^duplicate definitions for "(.+?)"(?:; in "(.+?)", and "(.+?)")?"#);
    if let Some([name, first, second]) = duplicate.groups(message) {
        return notes.error(duplicate_symbol(at, name, [first, second]));
    }
    let kind = if code == "Li001" { Kind::MissingLibrary } else { Kind::LinkError };
    notes.error(found(at, kind, &format!("{code}: {message}")))
}

fn duplicate_symbol(at: Cursor, name: &str, objects: [&str; 2]) -> Finding {
    let mut symbol = symbol(name);
    symbol.defined_in = objects.into_iter().filter_map(|object| non_empty(head(object, PATH_BYTES))).collect();
    symbol_finding(at, Kind::DuplicateSymbol, symbol, "")
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn symbols_and_regions() {
        cause("a.axf: Error: L6218E: Undefined symbol purge (referred from main.o).", UndefinedSymbol, 1);
        cause("a.axf: Error: L6200E: Symbol n multiply defined (by a.o and b.o).", DuplicateSymbol, 1);
        cause(
            "a.axf: Error: L6406E: No space in execution regions with .ANY selector matching a.o(.bss).",
            LinkError,
            1,
        );
        cause("Error[Li005]: no definition for \"purge\" [referenced from main.o]", UndefinedSymbol, 1);
        cause("Error[Lp011]: section placement failed", LinkError, 1);
    }
}
