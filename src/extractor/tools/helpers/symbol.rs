//! A finding for a symbol that a linker names.

use crate::model::Symbol;
use crate::parser::prelude::*;
use crate::support::demangle::demangle;
use crate::support::limits::{PATH_BYTES, SYMBOL_BYTES};
use crate::support::object_path::target_of_object;
use crate::support::text::clipped;

pub fn symbol(raw: &str) -> Symbol {
    let name = demangle(raw).unwrap_or_else(|| clipped(raw, SYMBOL_BYTES));
    Symbol { name, raw: head(raw, SYMBOL_BYTES).to_owned(), ..Symbol::default() }
}

/// The message is written when all symbols of the link are known.
pub fn symbol_finding(at: Cursor, kind: Kind, symbol: Symbol, object: &str) -> Finding {
    Finding { symbols: vec![symbol], targets: target_of_object(object).into_iter().collect(), ..found(at, kind, "") }
}

/// For a tool that names only the symbol and the file that needs it.
pub fn undefined_symbol(at: Cursor, raw: &str, user: &str) -> Finding {
    let mut symbol = symbol(raw);
    symbol.add_use(head(user, PATH_BYTES), "");
    symbol_finding(at, Kind::UndefinedSymbol, symbol, "")
}
