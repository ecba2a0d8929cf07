//! JSON as input: our own reports, logs that were exported as JSON, and the records that tools print among other lines.

pub mod azure;
pub mod document;
mod gcc;
mod tool_lines;
mod tool_record;

pub use tool_lines::ToolLines;
pub use tool_record::has_tool_record;

use crate::support::pattern::pattern;
use crate::support::text::contains_any;

/// Whether the text starts as our own JSON output does, even after a tool has sorted its keys, or it was cut off.
pub fn is_stored(start: &str) -> bool {
    let Some(fields) = start.trim_start().strip_prefix('{') else { return false };
    match fields.split('"').nth(1) {
        Some("schema" | "reports" | "groups" | "causes") => {
            contains_any(start, &["\"reports\"", "\"fingerprint\"", "\"builders\""])
                || pattern!(r#"^\s*"schema"[\s:\d,]*(?:"\w*)?$"#).matches(fields)
        }
        _ => false,
    }
}
