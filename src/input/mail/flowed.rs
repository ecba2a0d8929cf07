//! Undoes `format=flowed` (RFC 3676), in which a line that ends in a space goes on in the next.

use crate::input::Numbering;

const SIGNATURE_MARK: &str = "-- ";

/// The text with its lines joined, and where those are in the input. `deletes_space` is the `DelSp` parameter.
pub fn unflow(text: &str, deletes_space: bool, numbering: Numbering) -> (Vec<u8>, Numbering) {
    let mut joined = String::with_capacity(text.len());
    let mut first_lines = Vec::new();
    // The quote depth of the last line, if that goes on.
    let mut open_depth = None;
    for (index, line) in text.lines().enumerate() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let content = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        if open_depth != Some(depth) || content == SIGNATURE_MARK {
            if index > 0 {
                joined.push('\n');
            }
            first_lines.push(index);
            if depth > 0 {
                joined.push_str(&line[..depth]);
                joined.push(' ');
            }
        }
        joined.push_str(content);
        let goes_on = content.ends_with(' ') && content != SIGNATURE_MARK;
        if goes_on && deletes_space {
            joined.pop();
        }
        open_depth = goes_on.then_some(depth);
    }
    joined.push('\n');
    (joined.into_bytes(), numbering.of_lines(first_lines))
}
