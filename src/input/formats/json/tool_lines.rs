//! Puts its text in place of each JSON record that a tool printed, anywhere in a log. Lines keep their numbers.

use super::tool_record::Records;
use crate::input::RECORD_BYTES;
use crate::input::formats::rewritten::push_on_one_line;
use memchr::memmem::Finder;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use std::io::{self, BufReader, Cursor, Read};

/// More than a CI system's time takes, with the names of a job and a step before it.
const MOST_PREFIX_BYTES: usize = 400;

/// Every log passes through here, so bytes without the start of a record are not even copied.
pub struct ToolLines<R> {
    /// A record is read to its end through the caller's buffer, however small that is.
    input: BufReader<R>,
    opening: Finder<'static>,
    records: Records,
    /// The start of the current line, which has been passed on. It stops growing just past the limit.
    prefix: Vec<u8>,
    /// The rest of that line, from where it may be a record.
    record: Vec<u8>,
    ready: Cursor<Vec<u8>>,
    /// How the input ended. It is told after the last text.
    ending: Option<io::Result<()>>,
}

impl<R: Read> ToolLines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: BufReader::new(input),
            opening: Finder::new("{\""),
            records: Records::default(),
            prefix: Vec::new(),
            record: Vec::new(),
            ready: Cursor::default(),
            ending: None,
        }
    }

    /// Where the first record may start: at `{"` or `[{"`, of which the bytes may hold only the beginning.
    fn record_start(&self, bytes: &[u8]) -> Option<usize> {
        let brace = match (self.opening.find(bytes), bytes) {
            (Some(brace), _) => brace,
            (None, [before @ .., b'{']) => before.len(),
            (None, [.., b'[']) => bytes.len(),
            (None, _) => return None,
        };
        Some(brace - usize::from(bytes[..brace].ends_with(b"[")))
    }

    fn note_passed(&mut self, bytes: &[u8]) {
        let last_line = match memchr::memrchr2(b'\n', b'\r', bytes) {
            Some(end) => {
                self.prefix.clear();
                &bytes[end + 1..]
            }
            None => bytes,
        };
        self.prefix.extend(last_line.iter().take(MOST_PREFIX_BYTES + 1 - self.prefix.len()));
    }

    fn pass(&mut self, bytes: &[u8]) {
        self.note_passed(bytes);
        self.ready.get_mut().extend_from_slice(bytes);
    }

    fn take(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            if self.record.is_empty() {
                let (plain, rest) = bytes.split_at(self.record_start(bytes).unwrap_or(bytes.len()));
                self.pass(plain);
                bytes = rest;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let (piece, rest) = bytes.split_at(end.unwrap_or(bytes.len()));
            self.record.extend_from_slice(piece);
            if end.is_some() || self.record.len() > RECORD_BYTES {
                self.finish_record();
            }
            bytes = rest;
        }
    }

    fn finish_record(&mut self) {
        let mut line = std::mem::take(&mut self.record);
        let (plain, json) = line.split_at(self.record_start(&line).unwrap_or(line.len()));
        self.pass(plain);
        let rest = if is_only_a_time(&self.prefix) { self.replace_records(json) } else { json };
        self.pass(rest);
        line.clear();
        self.record = line;
    }

    /// Returns what follows them. Two streams that share a file may put more on a record's line.
    fn replace_records<'j>(&mut self, mut json: &'j [u8]) -> &'j [u8] {
        loop {
            let mut values = Deserializer::from_slice(json).into_iter::<IgnoredAny>();
            let Some(Ok(_)) = values.next() else { return json };
            let (record, rest) = json.split_at(values.byte_offset());
            let Some(text) = self.records.text_of(String::from_utf8_lossy(record).as_bytes()) else { return json };
            push_on_one_line(text.trim_end_matches('\n').as_bytes(), self.ready.get_mut());
            if !rest.is_empty() {
                self.ready.get_mut().push(b'\r');
            }
            json = rest;
        }
    }

    fn end(&mut self, ending: io::Result<()>) {
        self.finish_record();
        push_on_one_line(self.records.take_unfinished().as_bytes(), self.ready.get_mut());
        self.ending = Some(ending);
    }
}

impl<R: Read> Read for ToolLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if let Some(ending) = &mut self.ending {
                return std::mem::replace(ending, Ok(())).map(|()| 0);
            }
            self.ready.set_position(0);
            self.ready.get_mut().clear();
            match self.input.read(buffer) {
                Ok(0) => self.end(Ok(())),
                Ok(count) if self.record.is_empty() && self.record_start(&buffer[..count]).is_none() => {
                    self.note_passed(&buffer[..count]);
                    return Ok(count);
                }
                Ok(count) => self.take(&buffer[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end(Err(error)),
            }
        }
    }
}

/// After any word, the JSON is something that the line quotes. `gh run view --log` puts names before tabs.
fn is_only_a_time(prefix: &[u8]) -> bool {
    let time = prefix.rsplit(|byte| *byte == b'\t').next().unwrap_or(prefix);
    let has_word = time.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    prefix.is_empty() || prefix.len() <= MOST_PREFIX_BYTES && time.iter().any(u8::is_ascii_digit) && !has_word
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG: &str = "plain [\n[12] {\"Action\":\"output\",\"Output\":\"one\\ntwo\\n\"}\r\n\
        sent {\"Action\":\"run\"}\n{\"other\":1}\n[{\"kind\":\"error\",\"message\":\"no\",\"locations\":[]}]\n\
        {\"Action\":\"output\",\"Output\":\"lo\"}\n{\"Action\":\"output\",\"Output\":\"ng\"}";

    #[test]
    fn the_text_does_not_depend_on_where_a_read_ends() {
        for cut in 0..LOG.len() {
            let (first, second) = LOG.as_bytes().split_at(cut);
            assert_eq!(
                io::read_to_string(ToolLines::new(first.chain(second))).unwrap(),
                "plain [\n[12] one\rtwo\r\nsent {\"Action\":\"run\"}\n{\"other\":1}\ncc1: error: no\n\nlong",
                "cut at {cut}"
            );
        }
    }
}
