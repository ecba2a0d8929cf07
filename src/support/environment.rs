//! Reads our own environment.

use super::text::non_empty;

/// The value without the white space around it. CI systems set a variable that does not apply to nothing, so an empty
/// one counts as unset.
pub fn variable(name: &str) -> Option<String> {
    non_empty(std::env::var(name).ok()?.trim())
}
