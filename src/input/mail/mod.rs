//! Saved mail: one message or an mbox, with its body and the logs attached to it.

pub mod flowed;
pub mod mailing_list;
pub mod mbox;
pub mod notifications;

use super::files::encoding::decoded;
use super::files::no_log;
use super::files::unpack::{ByteStream, Unpacker, is_archive, peek};
use super::formats::{html, junit};
use super::{Log, Numbering, Part, PartStep, Visitor};
use crate::model::{Unread, Verdict};
use crate::support::limits::NESTING;
use crate::support::text::{push_new, rfc3339};
use anyhow::{Context, Result, ensure};
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use mailing_list::Post;
use mbox::Mails;
use rayon::prelude::*;
use std::io::{BufReader, Cursor};

/// A mailbox is read this much at a time: enough messages to keep every core busy, in little memory.
const BATCH_BYTES: usize = 4 << 20;
/// These three bound the tree that the parser builds of a mail. `docs/limits.md` states them.
const MOST_PARTS: usize = 500;
const MOST_BOUNDARIES: usize = 50_000;
const MOST_HEADER_LINES: usize = 10_000;

const KNOWN_HEADERS: &[&str] = &[
    "from", "to", "date", "subject", "received", "message-id", "mime-version", "content-type", "return-path",
    "delivered-to", "content-transfer-encoding",
];
/// A log may well start with one such line, as `Date: …`.
const FEWEST_KNOWN_HEADERS: usize = 2;

/// The parser takes any text for headers, so a log has to be told from a mail before it is called.
pub fn is_message(start: &str) -> bool {
    let mut lines: Vec<&str> = start.lines().take_while(|line| !line.is_empty()).collect();
    let has_all_headers = start.contains("\n\n") || start.contains("\n\r\n");
    if !has_all_headers {
        // The last line may be cut short.
        lines.pop();
    }
    let mut known = 0;
    for line in lines {
        let continues_header = line.starts_with([' ', '\t']);
        if continues_header {
            continue;
        }
        let Some((name, _)) = line.split_once(':') else { return false };
        if name.contains(' ') {
            return false;
        }
        if is_known_header(name) {
            known += 1;
        }
    }
    known >= FEWEST_KNOWN_HEADERS
}

pub fn is_known_header(name: &str) -> bool {
    KNOWN_HEADERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_mailbox(start: &str) -> bool {
    start.starts_with("From ") && start.split_once('\n').is_some_and(|(_, rest)| is_message(rest))
}

/// A message of a mailbox, not yet parsed.
struct RawMessage {
    /// From 1.
    number: usize,
    lines_before: u64,
    bytes: Vec<u8>,
}

/// Each message is a log, named `name#number` unless it is the only one.
pub fn read_mailbox<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    input: ByteStream,
    depth: usize,
) -> Vec<Result<V::Output>> {
    let visit = |message: RawMessage, is_alone: bool| {
        let numbered = format!("{name}#{}", message.number);
        let log_name = if is_alone { name } else { &numbered };
        let results = read_message(unpacker, log_name, &message.bytes, message.lines_before, depth)
            .unwrap_or_else(|error| vec![Err(error.context(numbered))]);
        // A mail that was refused for its structure must not reach the parser here either.
        let is_reply = results.iter().any(Result::is_ok) && mailing_list::is_reply(&message.bytes);
        results.into_iter().map(move |result| Post { result, is_reply })
    };

    let mut results = Vec::new();
    let mut batch = Vec::new();
    let mut batch_bytes = 0;
    let mut lines_read = 0;
    let mut failure = None;
    for (number, message) in (1..).zip(Mails::new(BufReader::new(input))) {
        let bytes = match message {
            Ok(bytes) => bytes,
            Err(error) => {
                failure = Some(error);
                break;
            }
        };
        // The iterator drops the `From ` line.
        let lines_before = lines_read + 1;
        lines_read = lines_before + line_ends(&bytes);
        batch_bytes += bytes.len();
        batch.push(RawMessage { number, lines_before, bytes });
        // The first message waits for the second, since its name depends on whether there is one.
        if batch_bytes > BATCH_BYTES && number > 1 {
            results.par_extend(batch.par_drain(..).flat_map_iter(|message| visit(message, false)));
            batch_bytes = 0;
        }
    }
    let is_alone = results.is_empty() && batch.len() == 1 && failure.is_none();
    results.par_extend(batch.into_par_iter().flat_map_iter(|message| visit(message, is_alone)));
    let mut results = mailing_list::each_build_once(results, unpacker.visitor);
    if let Some(error) = failure {
        results.push(Err(anyhow::Error::new(error).context(name.to_owned())));
    }
    results
}

/// The parser builds a tree of every part and header, and frees it by recursion, so these are counted first.
fn check_structure(raw: &[u8]) -> Result<()> {
    let forwarded = memchr::memmem::find_iter(&raw.to_ascii_lowercase(), b"message/").count();
    ensure!(forwarded <= MOST_PARTS, "the mail holds more than {MOST_PARTS} forwarded messages");

    let dashes = b"\n--";
    let is_boundary = |at: &usize| raw.get(at + dashes.len()).is_some_and(u8::is_ascii_graphic);
    let boundaries = memchr::memmem::find_iter(raw, dashes).filter(is_boundary).count();
    ensure!(boundaries <= MOST_BOUNDARIES, "the mail has more than {MOST_BOUNDARIES} lines that could start a part");

    let header_lines = raw.split(|byte| *byte == b'\n').take_while(|line| !line.trim_ascii().is_empty()).count();
    ensure!(header_lines <= MOST_HEADER_LINES, "the mail has more than {MOST_HEADER_LINES} header lines");
    Ok(())
}

/// What the parts of a mail come to.
struct Contents<'a> {
    log: Log<'a>,
    /// Attached archives and test reports, each with its name and its depth.
    apart: Vec<(String, ByteStream<'a>, usize)>,
}

/// One log, with a part for the body and for each attachment, and then the logs of the attached archives and test reports.
/// The input has `lines_before` lines before `raw`.
pub fn read_message<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    raw: &[u8],
    lines_before: u64,
    depth: usize,
) -> Result<Vec<Result<V::Output>>> {
    check_structure(raw)?;
    let message = MessageParser::default().parse(raw).context("not a mail that can be read")?;
    let mut log = Log { name: name.to_owned(), ..Log::default() };
    log.build.subject = message.subject().filter(|subject| subject.contains("(PR #")).map(str::to_owned);
    log.build.started = message.date().filter(|date| date.is_valid()).and_then(|date| rfc3339(date.to_timestamp()));
    let mut contents = Contents { log, apart: Vec::new() };
    add_parts(unpacker, &message, Some((raw, lines_before)), depth, &mut contents);

    let has_remarks = !contents.log.warnings.is_empty() || !contents.log.unread.is_empty();
    let own = unpacker.visitor.log(contents.log)?;
    let mut results = Vec::new();
    for (label, bytes, depth) in contents.apart {
        results.extend(unpacker.unpack_layer(&format!("{name}!{label}"), bytes, depth));
    }
    if results.is_empty() || has_remarks || !unpacker.visitor.is_blank(&own) {
        results.insert(0, Ok(own));
    }
    Ok(results)
}

/// `source` is the message as the input has it, with the number of lines before it.
fn add_parts<'a>(
    unpacker: &'a Unpacker<impl Visitor>,
    message: &Message,
    source: Option<(&[u8], u64)>,
    depth: usize,
    contents: &mut Contents<'a>,
) {
    // Chromium saves a page as a mail, with its style sheets attached.
    let origin =
        if message.header("Snapshot-Content-Location").is_some() { html::Origin::Page } else { html::Origin::Mail };
    for (index, part) in message.text_bodies().chain(message.attachments()).enumerate() {
        let Contents { log, apart } = contents;
        if log.parts.len() + log.warnings.len() + log.unread.len() + apart.len() >= MOST_PARTS {
            leave_unread(log, format!("only the first {MOST_PARTS} parts of the mail were read"));
            return;
        }
        let file_name = part.attachment_name();
        let label = file_name.map_or_else(|| format!("the mail's part {}", index + 1), str::to_owned);
        if part.is_encoding_problem {
            leave_unread(log, format!("{label} is cut off or damaged"));
        }
        let bytes = match &part.body {
            PartType::Message(_) if depth >= NESTING => {
                leave_unread(log, format!("{label} is a mail that is nested more than {NESTING} deep"));
                continue;
            }
            PartType::Message(inner) => {
                // The offsets of an encoded message count in its decoded text.
                let source = if part.encoding == Encoding::None { source } else { None };
                add_parts(unpacker, inner, source, depth + 1, contents);
                continue;
            }
            _ if part.content_type().is_some_and(|kind| kind.ctype() == "image" || kind.subtype() == Some("css")) => {
                continue;
            }
            _ => part.contents().to_vec(),
        };
        let numbering = source
            .and_then(|(raw, lines_before)| numbering(part, raw, lines_before))
            .unwrap_or(Numbering::Own(label.clone()));
        let (bytes, numbering) = if let PartType::Html(page) = &part.body {
            html::page_text(page, origin, numbering)
        } else if has_parameter(part, "format", "flowed") {
            flowed::unflow(&String::from_utf8_lossy(&bytes), has_parameter(part, "delsp", "yes"), numbering)
        } else {
            (bytes, numbering)
        };
        // Buildbot names each attachment after its step.
        let step = file_name.and_then(|name| name.strip_suffix(".stdio")).map(|name| PartStep {
            name: name.to_owned(),
            number: None,
            status: Verdict::Unknown,
            is_command: false,
        });
        match unpacker.decompressed(Box::new(Cursor::new(bytes)), depth + 1) {
            Ok((unpacked, depth)) => {
                let (head, unpacked) = peek(unpacked);
                if is_archive(&head) || junit::is_report(&String::from_utf8_lossy(&head)) {
                    apart.push((label, unpacked, depth));
                    continue;
                }
                let (head, text) = peek(Box::new(decoded(unpacked)));
                if let Some(reason) = no_log::why_unreadable(&label, &head) {
                    leave_unread(log, format!("{label}: {reason}"));
                } else if let Some(reason) = no_log::recognise(&label, &head) {
                    log.warnings.push(format!("{label} was skipped, since {reason}"));
                } else {
                    log.parts.push(Part { step, ..Part::new(text, numbering) });
                }
            }
            Err(error) => leave_unread(log, format!("{label}: {error}")),
        }
    }
}

fn leave_unread(log: &mut Log, reason: String) {
    push_new(&mut log.unread, Unread { input: log.name.clone(), reason });
}

fn has_parameter(part: &MessagePart, name: &str, value: &str) -> bool {
    let given = part.content_type().and_then(|kind| kind.attribute(name));
    given.is_some_and(|given| given.eq_ignore_ascii_case(value))
}

/// `None` if the part's lines have no counterpart in the input.
fn numbering(part: &MessagePart, raw: &[u8], lines_before: u64) -> Option<Numbering> {
    let (start, end) = (part.offset_body as usize, part.offset_end as usize);
    let first = lines_before + line_ends(raw.get(..start)?) + 1;
    match part.encoding {
        Encoding::None => Some(Numbering::After(first - 1)),
        Encoding::Base64 => None,
        Encoding::QuotedPrintable => {
            let mut starts = vec![first];
            for (number, line) in (first..).zip(raw.get(start..end)?.split(|byte| *byte == b'\n')) {
                // `=0A` is a line end within a line of the input, and a last `=` joins two of them.
                for _ in memchr::memmem::find_iter(line, b"=0A") {
                    starts.push(number);
                }
                if !line.trim_ascii_end().ends_with(b"=") {
                    starts.push(number + 1);
                }
            }
            Some(Numbering::Table(starts))
        }
    }
}

fn line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}
