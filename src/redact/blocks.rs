//! Values that stand below their name: YAML's blocks, an element's text, and an option's next argument.

use super::names::{Secrecy, is_name_byte, secrecy};
use super::passage::Found;
use super::runs;
use super::values::{is_random, value_at};
use crate::support::text::indentation;
use std::ops::Range;

const INDICATORS: &[&str] = &["|", "|-", "|+", ">", ">-", ">+"];
/// Before a key: its indent, a list's dash, a diff's sign and a quote.
const MARGIN: &[char] = &[' ', '\t', '-', '+', '"', '\''];

pub fn find(lines: &[&str], found: &mut Vec<Found>) {
    let mut index = 0;
    while index + 1 < lines.len() {
        let blocks_before = found.len();
        find_below(lines, index, found);
        // A block's own lines open no other.
        index += (found.len() - blocks_before).max(1);
    }
}

fn find_below(lines: &[&str], index: usize, found: &mut Vec<Found>) {
    let line = lines[index];
    // Each of the forms below ends in one of these.
    if !line.trim_end().ends_with(['|', '>', '-', '+', '\\', ',', ':', '=']) {
        return;
    }
    let Some(name) = runs(line, is_name_byte).filter(|name| &line[name.clone()] != "-").last() else { return };
    let (before, after) = (&line[..name.start], line[name.end..].trim_start_matches(['"', '\'']).trim());
    let name = &line[name];
    let secrecy = secrecy(name);
    if secrecy == Secrecy::None {
        return;
    }
    let is_key = before.trim_matches(MARGIN).is_empty();
    if is_key && after.strip_prefix(':').is_some_and(|rest| is_indicator(rest.trim())) {
        return add_block(lines, index, secrecy, found);
    }
    let is_option = name.starts_with('-') && matches!(after, "\\" | ",");
    let is_element = before.ends_with('<') && after == ">";
    // `NAME=` is an empty variable.
    let goes_on = matches!(after, ":" | "= \\" | "=\\") || after == "=" && line.ends_with(" =");
    if !is_option && !is_element && !goes_on {
        return;
    }
    let next = lines[index + 1];
    let span = value_at(next, indentation(next), &['<']).span;
    let value = &next[span.clone()];
    let is_alone = is_option || next[span.end..].trim_matches(['"', '\'', ',', ';', '\\', ' ']).is_empty();
    // What follows a prompt, a label or a key without a value is most often something else.
    let is_like_value = is_option || is_element || is_random(value) && !value.contains(['.', ':', '(']);
    if is_alone && is_like_value && !value.starts_with('-') && secrecy.fits(value) {
        found.push((index + 1, span));
    }
}

/// YAML's sign that the value is in the lines below.
pub fn is_indicator(value: &str) -> bool {
    INDICATORS.contains(&value)
}

/// The lines that are indented further than the key in the line of that index.
pub fn add_block(lines: &[&str], index: usize, secrecy: Secrecy, found: &mut Vec<Found>) {
    let key_indent = lines[index].len() - lines[index].trim_start_matches([' ', '\t', '-']).len();
    for (below, line) in lines.iter().enumerate().skip(index + 1).take_while(|(_, line)| indentation(line) > key_indent)
    {
        let value = line.trim_start();
        if secrecy.fits(value) && !value.starts_with("-----") {
            found.push((below, indentation(line)..line.len()));
        }
    }
}

/// Whether only a key stands before the value.
pub fn starts_line(line: &str, value: &Range<usize>) -> bool {
    let after_key = line[..value.start].trim_start_matches(MARGIN).trim_start_matches(char::is_alphabetic);
    after_key.chars().all(|c| c == ':' || MARGIN.contains(&c))
}
