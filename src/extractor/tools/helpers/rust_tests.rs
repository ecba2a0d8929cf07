//! A failed test of Rust's own harness, whichever runner started it.

use crate::parser::prelude::*;

pub const TEST: Program = Program::new(&["cargo", "test"], Value::Text);

pub fn cargo_test(at: Cursor, name: &str) -> Finding {
    // A doctest's name is a sentence, by which it cannot be selected.
    failed_test(at, name, "failed").rerun_on(TEST, Some(name).filter(|name| !name.contains(' ')))
}
