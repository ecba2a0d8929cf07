//! A log as the API of Azure Pipelines answers it: `{"count": 2, "value": ["a line", "another"]}`.

use super::document::log_of_strings;
use crate::input::Log;
use crate::input::files::unpack::ByteStream;
use crate::input::formats::rewritten::{Rewrite, Rewritten, push_on_one_line};
use crate::support::pattern::pattern;
use json_event_parser::{JsonEvent, ReaderJsonParser};
use std::io;

pub fn is_one(start: &str) -> bool {
    pattern!(r#"^\s*\{\s*(?:"count"\s*:[^,]*,\s*)?"value"\s*:\s*\[\s*""#).matches(start)
}

pub fn log<'a>(name: &str, input: ByteStream<'a>) -> Log<'a> {
    log_of_strings(name, Rewritten::new(Lines(ReaderJsonParser::new(input))))
}

struct Lines<'a>(ReaderJsonParser<ByteStream<'a>>);

impl Rewrite for Lines<'_> {
    fn next_piece(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let Some(event) = self.0.parse_next() else { return Ok(false) };
        if let JsonEvent::String(line) = event? {
            push_on_one_line(line.trim_end_matches('\n').as_bytes(), text);
            text.push(b'\n');
        }
        Ok(true)
    }
}
