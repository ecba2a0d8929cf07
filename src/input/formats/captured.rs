//! Output as a container runtime or journald stores it: a record for each line. Lines keep their numbers.

use super::rewritten::{Rewrite, Rewritten, push_on_one_line};
use crate::input::RECORD_BYTES;
use crate::input::files::unpack::ByteStream;
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read};

/// `journalctl -o json-seq` starts each record with it.
const RECORD_SEPARATOR: &[u8] = b"\x1e";

/// Whether any of these lines is such a record.
pub fn has_record(lines: &str) -> bool {
    lines.lines().any(|line| Record::of(line.as_bytes()).is_some())
}

/// The text of the records, and any other lines among them.
pub fn text<'a>(input: ByteStream<'a>) -> impl Read + 'a {
    Rewritten::new(Records { input: BufReader::new(input), line: Vec::new(), unfinished: Default::default() })
}

struct Record {
    text: Vec<u8>,
    is_stderr: bool,
    /// A long line goes on in the next record of the same stream.
    goes_on: bool,
}

/// Of Docker's `json-file` driver.
#[derive(Deserialize)]
struct DockerEntry {
    log: String,
    stream: String,
}

/// Of `journalctl -o json`.
#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
struct JournalEntry {
    #[serde(rename = "__CURSOR")]
    _cursor: serde::de::IgnoredAny,
    /// Without `--all`, a long one is null.
    message: Option<JournalField>,
    container_partial_message: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum JournalField {
    Text(String),
    /// Anything with colour or with bytes that are not UTF-8.
    Bytes(Vec<u8>),
}

impl Record {
    fn of(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix(RECORD_SEPARATOR).unwrap_or(line);
        match line.first()? {
            b'{' => Self::of_docker(line).or_else(|| Self::of_journal(line)),
            b'0'..=b'9' => Self::of_cri(line),
            _ => None,
        }
    }

    fn of_docker(line: &[u8]) -> Option<Self> {
        let DockerEntry { log, stream } = serde_json::from_slice(line).ok()?;
        let whole = log.strip_suffix('\n');
        Some(Self { text: whole.unwrap_or(&log).into(), is_stderr: stream == "stderr", goes_on: whole.is_none() })
    }

    fn of_journal(line: &[u8]) -> Option<Self> {
        let entry: JournalEntry = serde_json::from_slice(line).ok()?;
        let text = match entry.message {
            Some(JournalField::Text(text)) => text.into_bytes(),
            Some(JournalField::Bytes(bytes)) => bytes,
            None => Vec::new(),
        };
        Some(Self { text, is_stderr: false, goes_on: entry.container_partial_message.is_some() })
    }

    /// Kubernetes' `TIME stdout F text`, with `P` for a part of a line.
    fn of_cri(line: &[u8]) -> Option<Self> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let mut fields = line.strip_suffix(b"\r").unwrap_or(line).splitn(4, |byte| *byte == b' ');
        let (time, stream, tags) = (fields.next()?, fields.next()?, fields.next()?);
        let is_record = time.contains(&b'T')
            && matches!(stream, b"stdout" | b"stderr")
            && matches!(tags, [b'F' | b'P'] | [b'F' | b'P', b':', ..]);
        let text = is_record.then(|| fields.next().unwrap_or_default().to_vec())?;
        Some(Self { text, is_stderr: stream == b"stderr", goes_on: tags[0] == b'P' })
    }
}

struct Records<'a> {
    input: BufReader<ByteStream<'a>>,
    line: Vec<u8>,
    /// Of standard output and of standard error.
    unfinished: [Vec<u8>; 2],
}

impl Rewrite for Records<'_> {
    fn next_piece(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        self.line.clear();
        if self.input.by_ref().take(RECORD_BYTES as u64).read_until(b'\n', &mut self.line)? == 0 {
            push_on_one_line(&self.unfinished.join(&b'\n'), text);
            return Ok(false);
        }
        let Some(record) = Record::of(&self.line) else {
            text.extend_from_slice(&self.line);
            return Ok(true);
        };
        let unfinished = &mut self.unfinished[usize::from(record.is_stderr)];
        unfinished.extend(record.text);
        if !record.goes_on || unfinished.len() > RECORD_BYTES {
            push_on_one_line(&std::mem::take(unfinished), text);
        }
        text.push(b'\n');
        Ok(true)
    }
}
