//! Tells from an input's first bytes what it is, and opens it layer by layer.

use super::compression::Compression;
use super::expansion::Expansion;
use super::no_log::{self, NoLog};
use super::refusal::PastLimit;
use super::{tarball, zip_archive};
use crate::input::formats::{captured, html, json, junit};
use crate::input::mail::notifications;
use crate::input::{Log, Numbering, Part, TestReport, Visitor, mail};
use crate::support::limits::{DOCUMENT_BYTES, NESTING};
use crate::support::text::{counted, listed};
use anyhow::{Result, anyhow, bail};
use std::io::{self, Cursor, Read};
use std::path::Path;

pub use super::encoding::decoded;

/// Enough to see the end of a mail's headers.
const HEAD_BYTES: u64 = 16 << 10;
const MOST_SKIPPED_NAMED: usize = 3;
/// Text is taken for another encoding if more than one character in this many is NUL or invalid. In UTF-16 every second is.
const BINARY_IF_ONE_IN: usize = 3;

pub type ByteStream<'a> = Box<dyn Read + 'a>;

/// Shows the visitor every log in `input`. Returns a result for each, in order; an error names its log.
pub fn unpack<V: Visitor>(name: &str, input: impl Read, visitor: &V) -> Vec<Result<V::Output>> {
    let unpacker = Unpacker { visitor, expansion: Expansion::default() };
    let results = unpacker.unpack_layer(name, Box::new(unpacker.expansion.given(input)), 0);
    let is_skipped = |result: &Result<V::Output>| result.as_ref().is_err_and(anyhow::Error::is::<NoLog>);
    let (mut skipped, mut results): (Vec<_>, Vec<_>) = results.into_iter().partition(is_skipped);
    // The limit may have been passed within a member that was skipped.
    if unpacker.expansion.is_exceeded() && results.iter().all(Result::is_ok) {
        results.push(Err(anyhow!("{name}: {}", PastLimit::Expansion)));
    }
    if results.is_empty() {
        skipped.truncate(1);
        return skipped;
    }
    let names: Vec<String> = skipped.into_iter().filter_map(Result::err).map(|error| error.to_string()).collect();
    if let Some(first) = results.iter_mut().flatten().next().filter(|_| !names.is_empty()) {
        let (count, names) = (counted(names.len(), "file"), listed(&names, MOST_SKIPPED_NAMED));
        visitor.warn(first, &format!("skipped {count} that held no log: {names}"));
    }
    results
}

/// Why the file would be skipped, as far as that shows without unpacking it.
pub fn why_no_log(path: &Path) -> Option<NoLog> {
    let (head, input) = peek(Box::new(std::fs::File::open(path).ok()?));
    if is_archive(&head) || Compression::of(&head).is_some() {
        return None;
    }
    no_log::recognise(&path.to_string_lossy(), &peek(Box::new(decoded(input))).0)
}

pub fn is_archive(head: &[u8]) -> bool {
    head.starts_with(zip_archive::MAGIC) || tarball::is_tar(head)
}

/// What the layers of one input share.
pub struct Unpacker<'v, V> {
    pub visitor: &'v V,
    pub expansion: Expansion,
}

impl<V: Visitor> Unpacker<'_, V> {
    /// `depth` counts the layers around this one.
    pub fn unpack_layer<'a>(&'a self, name: &str, input: ByteStream<'a>, depth: usize) -> Vec<Result<V::Output>> {
        match self.open(name, input, depth) {
            Ok(results) => results,
            Err(error) => vec![Err(error.context(name.to_owned()))],
        }
    }

    fn open<'a>(&'a self, name: &str, input: ByteStream<'a>, depth: usize) -> Result<Vec<Result<V::Output>>> {
        let (input, depth) = self.decompressed(input, depth)?;
        let (head, input) = peek(input);
        if head.starts_with(zip_archive::MAGIC) {
            return zip_archive::read(self, name, input, depth + 1);
        }
        if tarball::is_tar(&head) {
            return tarball::read(self, name, input, depth + 1);
        }
        let (head, text) = peek(Box::new(decoded(input)));
        if let Some(reason) = no_log::why_unreadable(name, &head) {
            bail!(reason);
        }
        if let Some(no_log) = no_log::recognise(name, &head) {
            return Err(no_log.into());
        }
        let start = String::from_utf8_lossy(&head);
        if mail::is_mailbox(&start) {
            return Ok(mail::read_mailbox(self, name, text, depth));
        }
        if json::is_stored(&start) {
            let outputs = self.visitor.stored(&whole(text)?)?;
            return Ok(outputs.into_iter().map(Ok).collect());
        }
        if mail::is_message(&start) {
            return mail::read_message(self, name, &whole(text)?, 0, depth);
        }
        if junit::is_report(&start) {
            return Ok(vec![Ok(self.visitor.tests(name, TestReport::new(text))?)]);
        }
        let log = if html::is_page(&start) {
            let page = whole(text)?;
            let (text, numbering) =
                html::page_text(&String::from_utf8_lossy(&page), html::Origin::Page, Numbering::After(0));
            Log { name: name.to_owned(), parts: vec![Part::new(Cursor::new(text), numbering)], ..Log::default() }
        } else if captured::has_record(&start) {
            Log::of_text(name, captured::text(text))
        } else if json::document::is_one(&start) && json::azure::is_one(&start) {
            json::azure::log(name, text)
        } else if json::document::is_one(&start) && !json::has_tool_record(&start) {
            json::document::log(name, text)
        } else if let Some(log) = notifications::lone_link(name, &start) {
            log
        } else if notifications::starts_with_one(&start) {
            let logs = notifications::logs(name, text);
            return logs.into_iter().map(|log| self.visitor.log(log).map(Ok)).collect();
        } else {
            let mut log = Log::of_text(name, text);
            if looks_garbled(&start) {
                log.warnings.push("this does not look like text; UTF-16 needs a byte order mark".to_owned());
            }
            log
        };
        Ok(vec![Ok(self.visitor.log(log)?)])
    }

    /// Removes every layer of compression, and returns the depth below them.
    pub fn decompressed<'a>(&'a self, input: ByteStream<'a>, depth: usize) -> Result<(ByteStream<'a>, usize)> {
        if depth > NESTING {
            bail!("archives are nested more than {NESTING} deep");
        }
        let (head, input) = peek(input);
        let Some(compression) = Compression::of(&head) else { return Ok((input, depth)) };
        let decoder = compression.decoder(input)?;
        self.decompressed(Box::new(self.expansion.unpacked(decoder)), depth + 1)
    }
}

/// A small file that is needed whole, such as a diff or a rules file.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&whole(std::fs::File::open(path)?)?).0.into_owned())
}

/// All of the input, unless it is past the limit for a document.
pub fn whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(DOCUMENT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > DOCUMENT_BYTES { Err(PastLimit::Document.into()) } else { Ok(bytes) }
}

/// All of the input if it ends without an error in fewer bytes than that. Otherwise the stream from its start.
pub fn read_up_to(mut input: ByteStream, most_bytes: u64) -> Result<Vec<u8>, ByteStream> {
    let mut bytes = Vec::new();
    let is_whole = read_start(&mut input, most_bytes, &mut bytes);
    if is_whole { Ok(bytes) } else { Err(Box::new(Cursor::new(bytes).chain(input))) }
}

/// The first bytes, and the stream from its start.
pub fn peek(mut input: ByteStream) -> (Vec<u8>, ByteStream) {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    read_start(&mut input, HEAD_BYTES, &mut head);
    (head.clone(), Box::new(Cursor::new(head).chain(input)))
}

/// Moves bytes from `input` to `start`, and returns whether that was all. An error is left for the next read.
fn read_start(input: &mut ByteStream, most_bytes: u64, start: &mut Vec<u8>) -> bool {
    match input.by_ref().take(most_bytes).read_to_end(start) {
        Ok(count) if (count as u64) < most_bytes => {
            *input = Box::new(io::empty());
            return true;
        }
        Ok(_) => {}
        Err(error) => *input = Box::new(Failing(Some(error))),
    }
    false
}

/// Gives its error once, and then ends.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        match self.0.take() {
            Some(error) => Err(error),
            None => Ok(0),
        }
    }
}

fn looks_garbled(start: &str) -> bool {
    if start.is_ascii() && memchr::memchr(0, start.as_bytes()).is_none() {
        return false;
    }
    let odd = start.chars().filter(|c| matches!(*c, '\0' | '\u{fffd}')).count();
    odd * BINARY_IF_ONE_IN > start.chars().count()
}
