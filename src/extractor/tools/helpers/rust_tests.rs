//! A failed test of Rust's own harness, whichever runner started it.

use crate::parser::prelude::*;

pub const TEST: Program = Program {
    is_flag: |flag| {
        let of_targets = matches!(flag, "--lib" | "--bins" | "--tests" | "--workspace" | "--release");
        of_targets || matches!(flag, "--all-features" | "--no-default-features" | "--offline" | "--locked")
    },
    options: &[
        ("--test", Value::Name),
        ("--bin", Value::Name),
        ("-p", Value::Name),
        ("--package", Value::Name),
        ("--exclude", Value::Name),
        ("--features", Value::Text),
        ("--profile", Value::Name),
        ("--manifest-path", Value::Path),
    ],
    ..Program::new(&["cargo", "test"], Value::Text)
};

pub fn cargo_test(at: Cursor, name: &str) -> Finding {
    // A doctest's name is a sentence, by which it cannot be selected.
    failed_test(at, name, "failed").rerun_on(TEST, Some(name).filter(|name| !name.contains(' ')))
}
