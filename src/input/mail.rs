//! Saved mail: one message or an mbox, with its body and the logs attached to it.

use super::expansion::Watched;
use super::refusal::PastLimit;
use super::unpack::{ByteStream, Unpacker, decoded};
use super::{Log, Numbering, Part, PartStep, Visitor, archive, html};
use crate::limits::{DOCUMENT_BYTES, NESTING};
use crate::model::Verdict;
use crate::text::push_new;
use anyhow::{Context, Result, ensure};
use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use rayon::prelude::*;
use std::cell::Cell;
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
pub(super) fn is_message(start: &str) -> bool {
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
        if KNOWN_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
            known += 1;
        }
    }
    known >= FEWEST_KNOWN_HEADERS
}

pub(super) fn is_mailbox(start: &str) -> bool {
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
pub(super) fn read_mailbox<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    input: ByteStream,
    depth: usize,
) -> Vec<Result<V::Output>> {
    // The iterator holds a message whole, so the limit has to be in what it reads from.
    let message_bytes = Cell::new(0);
    let on_read = |count| {
        message_bytes.set(message_bytes.get() + count);
        if message_bytes.get() > DOCUMENT_BYTES { Err(PastLimit::Document.into()) } else { Ok(()) }
    };
    let visit = |message: RawMessage, is_alone: bool| {
        let numbered = format!("{name}#{}", message.number);
        let log_name = if is_alone { name } else { &numbered };
        let log = message_log(unpacker, log_name, &message.bytes, message.lines_before, depth);
        log.and_then(|log| unpacker.visitor.log(log)).context(numbered)
    };

    let mut results = Vec::new();
    let mut batch = Vec::new();
    let mut batch_bytes = 0;
    let mut lines_read = 0;
    let mut failure = None;
    for (number, message) in (1..).zip(MessageIterator::new(BufReader::new(Watched { input, on_read }))) {
        let bytes = match message {
            Ok(message) => message.unwrap_contents(),
            Err(error) => {
                failure = Some(error);
                break;
            }
        };
        message_bytes.set(0);
        // The iterator drops the `From ` line.
        let lines_before = lines_read + 1;
        lines_read = lines_before + line_ends(&bytes);
        batch_bytes += bytes.len();
        batch.push(RawMessage { number, lines_before, bytes });
        // The first message waits for the second, since its name depends on whether there is one.
        if batch_bytes > BATCH_BYTES && number > 1 {
            results.par_extend(batch.par_drain(..).map(|message| visit(message, false)));
            batch_bytes = 0;
        }
    }
    let is_alone = results.is_empty() && batch.len() == 1 && failure.is_none();
    results.par_extend(batch.into_par_iter().map(|message| visit(message, is_alone)));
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

/// One log, with a part for the body and for each attachment. The input has `lines_before` lines before `raw`.
pub(super) fn message_log<'a>(
    unpacker: &'a Unpacker<impl Visitor>,
    name: &str,
    raw: &[u8],
    lines_before: u64,
    depth: usize,
) -> Result<Log<'a>> {
    check_structure(raw)?;
    let message = MessageParser::default().parse(raw).context("not a mail that can be read")?;
    let mut log = Log { name: name.to_owned(), ..Log::default() };
    log.build.subject = message.subject().filter(|subject| subject.contains("(PR #")).map(str::to_owned);
    add_parts(unpacker, &message, Some((raw, lines_before)), depth, &mut log);
    Ok(log)
}

/// `source` is the message as the input has it, with the number of lines before it.
fn add_parts<'a>(
    unpacker: &'a Unpacker<impl Visitor>,
    message: &Message,
    source: Option<(&[u8], u64)>,
    depth: usize,
    log: &mut Log<'a>,
) {
    for (index, part) in message.text_bodies().chain(message.attachments()).enumerate() {
        if log.parts.len() + log.warnings.len() >= MOST_PARTS {
            push_new(&mut log.warnings, format!("only the first {MOST_PARTS} parts of the mail were read"));
            return;
        }
        let file_name = part.attachment_name();
        let label = file_name.map_or_else(|| format!("the mail's part {}", index + 1), str::to_owned);
        let bytes = match &part.body {
            PartType::Message(_) if depth >= NESTING => {
                log.warnings.push(format!("{label} was not read: mail is nested more than {NESTING} deep"));
                continue;
            }
            PartType::Message(inner) => {
                // The offsets of an encoded message count in its decoded text.
                let source = if part.encoding == Encoding::None { source } else { None };
                add_parts(unpacker, inner, source, depth + 1, log);
                continue;
            }
            PartType::Html(page) => html::page_text(page).into_bytes(),
            _ if part.content_type().is_some_and(|kind| kind.ctype() == "image") => continue,
            _ => part.contents().to_vec(),
        };
        if bytes.starts_with(archive::MAGIC) {
            log.warnings.push(format!("the attachment {label} was not read: save it, and name it as an input"));
            continue;
        }
        let numbering = source
            .and_then(|(raw, lines_before)| numbering(part, raw, lines_before))
            .unwrap_or(Numbering::Own(label.clone()));
        // Buildbot names each attachment after its step.
        let step = file_name.and_then(|name| name.strip_suffix(".stdio")).map(|name| PartStep {
            name: name.to_owned(),
            number: None,
            status: Verdict::Unknown,
            is_command: false,
        });
        match unpacker.decompressed(Box::new(Cursor::new(bytes)), depth + 1) {
            Ok((text, _)) => log.parts.push(Part { step, ..Part::new(decoded(text), numbering) }),
            Err(error) => log.warnings.push(format!("{label} was not read: {error}")),
        }
    }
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
