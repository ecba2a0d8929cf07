//! Tells from an input's first bytes what it is, and opens it layer by layer.

use super::expansion::{Expansion, past_limit};
use super::{Diagnose, Log, Outcomes, archive, html, json, mail};
use crate::limits::{DOCUMENT_BYTES, NESTING};
use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use niffler::compression::Format;
use std::io::{self, Cursor, Read};
use std::path::Path;

const HEAD_BYTES: u64 = 16 << 10;

pub type Stream<'a> = Box<dyn Read + 'a>;

pub struct Unpacker<'a> {
    pub(super) diagnose: Diagnose<'a>,
    pub(super) expansion: Expansion,
}

impl<'u> Unpacker<'u> {
    pub fn new(diagnose: Diagnose<'u>) -> Self {
        Self { diagnose, expansion: Expansion::default() }
    }

    pub fn unpack(&self, name: &str, input: impl Read) -> Outcomes {
        self.unpack_layer(name, Box::new(self.expansion.given(input)), 0)
    }

    pub(super) fn unpack_layer<'a>(&'a self, name: &str, input: Stream<'a>, depth: usize) -> Outcomes {
        self.open(name, input, depth).with_context(|| name.to_owned()).unwrap_or_else(|error| vec![Err(error)])
    }

    fn open<'a>(&'a self, name: &str, input: Stream<'a>, depth: usize) -> Result<Outcomes> {
        let (input, depth) = self.decompressed(input, depth)?;
        let (head, input) = peek(input);
        if head.starts_with(b"PK\x03\x04") {
            return archive::read(self, name, input, depth + 1);
        }
        let (head, text) = peek(Box::new(decoded(input)));
        let start = String::from_utf8_lossy(&head);
        if mail::is_mailbox(&start) {
            return mail::read_mailbox(self, name, text, depth);
        }
        if json::is_report(&start) {
            return json::read_reports(text);
        }
        let log = if mail::is_message(&start) {
            mail::message_log(self, name, &whole(text)?, 0, depth)?
        } else if html::is_page(&start) {
            Log::of_text(name, Cursor::new(html::page_text(&String::from_utf8_lossy(&whole(text)?))))
        } else if json::is_document(&start) {
            json::document_log(name, text)?
        } else {
            Log { warnings: Vec::from_iter(binary_warning(&start)), ..Log::of_text(name, text) }
        };
        Ok(vec![Ok((self.diagnose)(log)?)])
    }

    /// Removes every layer of compression, and returns the depth below them.
    pub(super) fn decompressed<'a>(&'a self, input: Stream<'a>, depth: usize) -> Result<(Stream<'a>, usize)> {
        if depth > NESTING {
            bail!("archives are nested more than {NESTING} deep");
        }
        let (head, input) = peek(input);
        let decoder: Stream = match niffler::sniff(Box::new(&head[..])).map_or(Format::No, |(_, format)| format) {
            Format::No => return Ok((input, depth)),
            // niffler takes any text that starts with BZ for bzip2, and stops after the first xz stream.
            Format::Bzip if !head.starts_with(b"BZh") => return Ok((input, depth)),
            Format::Lzma => Box::new(liblzma::read::XzDecoder::new_multi_decoder(input)),
            _ => niffler::get_reader(input)?.0,
        };
        self.decompressed(Box::new(self.expansion.unpacked(decoder)), depth + 1)
    }
}

/// UTF-16 becomes UTF-8. Other bytes pass, since most lines are never read as text.
pub(super) fn decoded<'a>(input: impl Read + 'a) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// A small file that is needed whole, such as a diff or a rules file.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&whole(std::fs::File::open(path)?)?).0.into_owned())
}

pub(super) fn whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(DOCUMENT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > DOCUMENT_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(super) fn too_large() -> io::Error {
    past_limit(format!("a mail, page, diff or report may have at most {} MiB", DOCUMENT_BYTES >> 20))
}

/// The first bytes, and the stream from its start. An error comes after the bytes before it.
fn peek(mut input: Stream) -> (Vec<u8>, Stream) {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    let rest: Stream = match input.by_ref().take(HEAD_BYTES).read_to_end(&mut head) {
        Ok(count) if (count as u64) < HEAD_BYTES => Box::new(io::empty()),
        Ok(_) => input,
        Err(error) => Box::new(Failing(Some(error))),
    };
    (head.clone(), Box::new(Cursor::new(head).chain(rest)))
}

pub(super) struct Failing(pub Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

fn binary_warning(start: &str) -> Option<String> {
    let odd = start.chars().filter(|c| matches!(*c, '\0' | '\u{fffd}')).count();
    (odd * 3 > start.chars().count()).then(|| "this does not look like text; UTF-16 needs a byte order mark".to_owned())
}
