//! Private keys in PEM, OpenSSH and PGP form.

use super::Spans;
use crate::support::text::find as find_text;

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
const DASHES: &str = "-----";
/// As OpenSSL and GnuPG, OpenSSH, and `base64` wrap them.
const LINE_LENGTHS: &[usize] = &[64, 70, 76];
const SHORTEST_LINE: usize = 16;

/// What follows a key's first or last marker, if the text has one.
fn after_marker<'t>(text: &'t str, marker: &str) -> Option<&'t str> {
    let mut rest = text;
    loop {
        let (label, after) = rest[find_text(rest, marker)? + marker.len()..].split_once(DASHES)?;
        if label.contains("PRIVATE KEY") {
            return Some(after);
        }
        rest = after;
    }
}

/// Keys within one text, as in JSON or on a command line.
pub fn find(text: &str, spans: &mut Spans) {
    let mut rest = text;
    while let Some(after) = after_marker(rest, BEGIN) {
        let body = &after[..find_text(after, END).unwrap_or(after.len())];
        // Code that looks for the marker has no key after it.
        if body.split(|c| !is_base64(c)).any(|word| word.len() >= SHORTEST_LINE) && !body.starts_with(['"', '\'']) {
            let start = text.len() - after.len();
            spans.push(start..start + body.len());
        }
        rest = &after[body.len()..];
    }
}

/// The lines of keys that are spread over several texts. A report may hold both markers, one or neither.
pub fn body_lines<'t>(texts: &[&'t str]) -> Vec<&'t str> {
    let lines: Vec<&str> = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.is_empty()).collect();
    let mut body = Vec::new();
    let mut is_in_key = false;
    for (index, line) in lines.iter().enumerate() {
        if after_marker(line, END).is_some() {
            let mut above = lines[..index].iter().rev().map_while(|line| payload(line));
            // The last line may be short.
            body.extend(above.next());
            body.extend(above.take_while(|word| word.len() >= SHORTEST_LINE));
            is_in_key = false;
        } else if after_marker(line, BEGIN).is_some() {
            is_in_key = true;
        } else if !line.contains("Proc-Type:") && !line.contains("DEK-Info:") {
            let goes_on = |word: &str| is_in_key && (word.len() >= SHORTEST_LINE || word.ends_with('='));
            let word = payload(line).filter(|word| goes_on(word) || is_full_line(word));
            is_in_key = word.is_some();
            body.extend(word);
        }
    }
    body
}

/// The base64 at the end of a line, after whatever a logger put first.
fn payload(line: &str) -> Option<&str> {
    let word = line.split_whitespace().next_back()?.trim_matches(['"', '\'', ',', ';']).trim_end_matches("\\n");
    (!word.is_empty() && word.chars().all(is_base64)).then_some(word)
}

/// A hash has one case, and a path or a name has few capitals.
fn is_full_line(word: &str) -> bool {
    let capitals = || word.bytes().filter(u8::is_ascii_uppercase).count();
    LINE_LENGTHS.contains(&word.len()) && capitals() * 4 >= word.len() && !word.bytes().all(|b| b.is_ascii_hexdigit())
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}
