//! Records with a field for a name and one for its value, as YAML, JSON, XML and cloud tools write a variable.

use super::assignments::{Separator, link_after};
use super::names::{Secrecy, is_name_byte, secrecy};
use super::passage::Found;
use super::values::{is_hash, is_opaque, value_at};
use super::{blocks, runs};
use std::ops::Range;

/// A record may have other fields between the two, such as a type.
const REACH_IN_LINES: usize = 4;

enum Part {
    Name(Secrecy),
    Value(Range<usize>),
    /// One record ends or the next begins.
    Border,
}

pub fn find(lines: &[&str], found: &mut Vec<Found>) {
    let mut parts = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        parts.extend(parts_of(line).into_iter().map(|part| (index, part)));
    }
    for (position, (index, part)) in parts.iter().enumerate() {
        let Part::Value(span) = part else { continue };
        let name_at = |position: usize| match parts.get(position) {
            Some((line, Part::Name(secrecy))) if line.abs_diff(*index) <= REACH_IN_LINES => Some(*secrecy),
            _ => None,
        };
        let value = &lines[*index][span.clone()];
        let secrecy = position.checked_sub(1).and_then(name_at).or_else(|| name_at(position + 1));
        let is_secret = match secrecy {
            Some(secrecy) if blocks::is_indicator(value) => {
                blocks::add_block(lines, *index, secrecy, found);
                false
            }
            Some(secrecy) => secrecy.fits(value),
            // The passage may begin just below the name.
            None => blocks::starts_line(lines[*index], span) && is_opaque(value) && !is_hash(value),
        };
        if is_secret {
            found.push((*index, span.clone()));
        }
    }
}

fn parts_of(line: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    if line.trim_start().starts_with("- ") {
        parts.push(Part::Border);
    }
    let is_workflow_command = line.contains("::set-");
    let mut read_to = 0;
    for field in runs(line, is_name_byte) {
        if field.start < read_to {
            continue;
        }
        if has_border(&line[read_to..field.start]) {
            parts.push(Part::Border);
        }
        read_to = field.end;
        let word = &line[field.clone()];
        // A property list has `<key>` and `<string>`.
        let is_value =
            ends_with(word, "value") || word == "val" || word == "string" && line[..field.start].ends_with('<');
        if !is_value && !["name", "key", "variable"].iter().any(|ending| ends_with(word, ending)) {
            continue;
        }
        let Some(span) = value_of(line, &field) else { continue };
        read_to = span.end;
        if is_value {
            parts.push(Part::Value(span));
        } else {
            let name = &line[span.clone()];
            // GitHub's commands have `name=TOKEN::value`.
            let (name, joined) = name.split_once("::").filter(|_| is_workflow_command).unwrap_or((name, ""));
            parts.push(Part::Name(secrecy_of(name)));
            if !joined.is_empty() {
                parts.push(Part::Value(span.end - joined.len()..span.end));
            } else if let Some(text) = element_text(line, span.end) {
                parts.push(Part::Value(text));
            }
        }
    }
    if has_border(&line[read_to..]) {
        parts.push(Part::Border);
    }
    parts
}

fn secrecy_of(name: &str) -> Secrecy {
    if ["authorization", "cookie"].iter().any(|header| ends_with(name, header)) {
        return Secrecy::Possible;
    }
    // A parameter store's names are paths.
    secrecy(&name.replace(['/', ':'], "_"))
}

/// The text in `<entry key="name">text</entry>`, where the name ends at `name_end`.
fn element_text(line: &str, name_end: usize) -> Option<Range<usize>> {
    let rest = line[name_end..].strip_prefix("\">")?;
    let (start, length) = (line.len() - rest.len(), rest.find('<')?);
    (length > 0 && rest[length..].starts_with("</")).then_some(start..start + length)
}

fn has_border(between_fields: &str) -> bool {
    between_fields.contains(['{', '}']) || between_fields.contains("/>")
}

fn ends_with(word: &str, ending: &str) -> bool {
    word.len()
        .checked_sub(ending.len())
        .is_some_and(|start| word.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}

fn value_of(line: &str, field: &Range<usize>) -> Option<Range<usize>> {
    let (separator, start) = link_after(line, field)?;
    let stops: &[char] = match separator {
        Separator::Space if !line[field.clone()].starts_with('-') => return None,
        Separator::Comma => return None,
        Separator::Element => &['<'],
        _ => &[',', '&'],
    };
    let value = value_at(line, start, stops);
    // A plain scalar of YAML may have spaces.
    let is_whole_line = separator == Separator::Colon && !value.is_quoted && blocks::starts_line(line, &value.span);
    let is_plain_scalar = is_whole_line && !line[start..].contains([':', '{', '}']);
    Some(if is_plain_scalar { start..line.len() } else { value.span })
}
