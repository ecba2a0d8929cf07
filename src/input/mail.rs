//! Saved mail: one message or an mbox, with its body and the logs attached to it.

use super::expansion::Watched;
use super::unpack::{Stream, decoded, too_large};
use super::{Log, Numbering, Outcomes, Part, PartStep, Unpacker, html};
use crate::limits::{DOCUMENT_BYTES, NESTING};
use crate::model::Verdict;
use anyhow::{Context, Result};
use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use rayon::prelude::*;
use std::cell::Cell;
use std::io::{BufReader, Cursor};

const BATCH_BYTES: usize = 4 << 20;
const MOST_PARTS: usize = 500;
const MOST_BOUNDARIES: usize = 50_000;
const MOST_HEADER_LINES: usize = 10_000;

/// The parser takes any text for headers, so a log has to be told from a mail before it is called.
pub(super) fn is_message(start: &str) -> bool {
    let mut lines: Vec<&str> = start.lines().take_while(|line| !line.is_empty()).collect();
    lines.truncate(lines.len().saturating_sub(usize::from(!start.contains("\n\n") && !start.contains("\n\r\n"))));
    let names = lines
        .iter()
        .filter(|line| !line.starts_with([' ', '\t']))
        .map(|line| line.split_once(':').map(|(name, _)| name).filter(|name| !name.contains(' ')));
    let Some(names) = names.collect::<Option<Vec<_>>>() else { return false };
    const KNOWN: &[&str] = &[
        "from", "to", "date", "subject", "received", "message-id", "mime-version", "content-type", "return-path",
        "delivered-to", "content-transfer-encoding",
    ];
    names.iter().filter(|name| KNOWN.contains(&name.to_ascii_lowercase().as_str())).count() >= 2
}

pub(super) fn is_mailbox(start: &str) -> bool {
    start.starts_with("From ") && start.split_once('\n').is_some_and(|(_, rest)| is_message(rest))
}

pub(super) fn read_mailbox(unpacker: &Unpacker, name: &str, input: Stream, depth: usize) -> Result<Outcomes> {
    let message_bytes = Cell::new(0);
    let bounded = Watched(input, |count| {
        message_bytes.set(message_bytes.get() + count);
        if message_bytes.get() > DOCUMENT_BYTES { Err(too_large()) } else { Ok(()) }
    });
    let mut outcomes = Outcomes::new();
    let mut batch: Vec<(usize, u64, Vec<u8>)> = Vec::new();
    let diagnose_batch = |batch: Vec<(usize, u64, Vec<u8>)>| -> Outcomes {
        let diagnose = |(number, lines_before, raw): (usize, u64, Vec<u8>)| {
            let name = format!("{name}#{number}");
            message_log(unpacker, &name, &raw, lines_before, depth).and_then(unpacker.diagnose).context(name)
        };
        batch.into_par_iter().map(diagnose).collect()
    };
    let (mut lines_read, mut batch_bytes, mut failure) = (0, 0, None);
    for (number, message) in (1..).zip(MessageIterator::new(BufReader::new(bounded))) {
        let Ok(raw) = message.map(|message| message.unwrap_contents()).map_err(|error| failure = Some(error)) else {
            break;
        };
        message_bytes.set(0);
        let lines_before = lines_read + 1;
        lines_read = lines_before + line_ends(&raw);
        batch_bytes += raw.len();
        batch.push((number, lines_before, raw));
        if batch_bytes > BATCH_BYTES {
            outcomes.extend(diagnose_batch(std::mem::take(&mut batch)));
            batch_bytes = 0;
        }
    }
    outcomes.extend(diagnose_batch(batch));
    outcomes.extend(failure.map(|error| Err(anyhow::Error::new(error).context(name.to_owned()))));
    if let [Ok(only)] = &mut outcomes[..] {
        only.input = name.to_owned();
    }
    Ok(outcomes)
}

pub(super) fn message_log<'a>(
    unpacker: &'a Unpacker,
    name: &str,
    raw: &[u8],
    lines_before: u64,
    depth: usize,
) -> Result<Log<'a>> {
    // The parser builds a tree of every part and header, and frees it by recursion.
    let forwarded = memchr::memmem::find_iter(&raw.to_ascii_lowercase(), b"message/").count();
    anyhow::ensure!(forwarded <= MOST_PARTS, "the mail holds more than {MOST_PARTS} forwarded messages");
    let boundaries =
        memchr::memmem::find_iter(raw, b"\n--").filter(|at| raw.get(at + 3).is_some_and(u8::is_ascii_graphic)).count();
    anyhow::ensure!(
        boundaries <= MOST_BOUNDARIES,
        "the mail has more than {MOST_BOUNDARIES} lines that could start a part"
    );
    let header_lines = raw.split(|byte| *byte == b'\n').take_while(|line| !line.trim_ascii().is_empty()).count();
    anyhow::ensure!(header_lines <= MOST_HEADER_LINES, "the mail has more than {MOST_HEADER_LINES} header lines");
    let message = MessageParser::default().parse(raw).context("not a mail that can be read")?;
    let mut log = Log { name: name.to_owned(), ..Log::default() };
    log.build.subject = message.subject().filter(|subject| subject.contains("(PR #")).map(str::to_owned);
    add_parts(unpacker, &message, Some((raw, lines_before)), depth, &mut log);
    Ok(log)
}

/// `source` is the message as the input has it, with the number of lines before it.
fn add_parts<'a>(
    unpacker: &'a Unpacker,
    message: &Message,
    source: Option<(&[u8], u64)>,
    depth: usize,
    log: &mut Log<'a>,
) {
    for (index, part) in message.text_bodies().chain(message.attachments()).enumerate() {
        if log.parts.len() + log.warnings.len() >= MOST_PARTS {
            return crate::text::push_new(
                &mut log.warnings,
                format!("only the first {MOST_PARTS} parts of the mail were read"),
            );
        }
        let file_name = part.attachment_name();
        let label = file_name.map_or_else(|| format!("the mail's part {}", index + 1), str::to_owned);
        let bytes = match &part.body {
            PartType::Message(_) if depth >= NESTING => {
                log.warnings.push(format!("{label} was not read: mail is nested more than {NESTING} deep"));
                continue;
            }
            PartType::Message(inner) => {
                add_parts(unpacker, inner, source.filter(|_| part.encoding == Encoding::None), depth + 1, log);
                continue;
            }
            PartType::Html(page) => html::page_text(page).into_bytes(),
            _ if part.content_type().is_some_and(|kind| kind.ctype() == "image") => continue,
            _ => part.contents().to_vec(),
        };
        if bytes.starts_with(b"PK\x03\x04") {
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
        });
        match unpacker.decompressed(Box::new(Cursor::new(bytes)), depth + 1) {
            Ok((text, _)) => log.parts.push(Part { step, ..Part::new(decoded(text), numbering) }),
            Err(error) => log.warnings.push(format!("{label} was not read: {error}")),
        }
    }
}

fn numbering(part: &MessagePart, raw: &[u8], lines_before: u64) -> Option<Numbering> {
    let (start, end) = (part.offset_body as usize, part.offset_end as usize);
    let first = lines_before + line_ends(raw.get(..start)?) + 1;
    match part.encoding {
        Encoding::None => Some(Numbering::After(first - 1)),
        Encoding::Base64 => None,
        Encoding::QuotedPrintable => {
            let mut starts = vec![first];
            for (number, line) in (first..).zip(raw.get(start..end)?.split(|byte| *byte == b'\n')) {
                starts.extend(memchr::memmem::find_iter(line, b"=0A").map(|_| number));
                starts.extend((!line.trim_ascii_end().ends_with(b"=")).then_some(number + 1));
            }
            Some(Numbering::Table(starts))
        }
    }
}

fn line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}
