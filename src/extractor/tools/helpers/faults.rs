//! The words in which tools report a fault of the machine, and what they mean.

use crate::model::{Fault, Nature};
use crate::parser::prefilter::{Hits, InnerLiterals};
use crate::parser::prelude::*;
use crate::support::pattern::Pattern;
use std::sync::LazyLock;

pub const DISK: &[&str] = &[
    "no space left on device", "disk quota exceeded", "not enough space on the disk", "enospc", "no storage space",
    "disk is full", "out of disk space", "not enough free space", "kein speicherplatz", "设备上没有空间",
];

pub const MEMORY: &[&str] = &[
    "out of memory", "memory exhausted", "cannot allocate memory", "out of heap space", "bad_alloc", "memoryerror",
    "memory allocation of", "oomkilled", "oom-kill", "paging file is too small", "error c1060", "error c1002",
    "error c1076", "error c3859", "error lnk1102",
];

pub const NETWORK: &[&str] = &[
    "could not resolve host", "couldn't resolve host", "unable to resolve host", "failure in name resolution",
    "failure resolving", "name or service not known", "connection refused", "connection reset", "connection timed out",
    "connect timeout", "read timed out", "operation timed out", "i/o timeout", "handshake timeout",
    "network is unreachable", "no route to host", "failed to connect to", "couldn't connect to",
    "could not connect to", "unable to connect to", "curl: (", "unable to access 'http", "remote end hung up",
    "rpc failed", "early eof", "could not read from remote", "requested url returned error", "failed to download",
    "couldn't download", "unable to download", "failed to fetch", "failed to clone", "error: downloading",
    "each download failed", "econnreset", "etimedout", " enotfound", "eai_again", "econnrefused",
    "certificate verify failed", "ssl certificate problem", "ssl peer certificate", "ssl connect error",
    "http error 4", "http error 5", "error 404", "error 403", "error 50", "bad gateway", "service unavailable",
    "too many requests", "toomanyrequests", "rate limit exceeded", "gateway time", "unknownhostexception",
    "max retries exceeded with url", "could not transfer artifact", "empty reply from server",
];

const FAULTS: [(Kind, &[&str]); 3] = [(Kind::OutOfDisk, DISK), (Kind::OutOfMemory, MEMORY), (Kind::Network, NETWORK)];

/// The fault that a tool's message reports, if any.
pub fn fault_in(text: &str) -> Option<Kind> {
    static PHRASES: LazyLock<InnerLiterals> = LazyLock::new(|| {
        let mut prefilter = InnerLiterals::new();
        for (owner, (_, phrases)) in (0..).zip(&FAULTS) {
            for phrase in *phrases {
                prefilter.add(phrase.as_bytes(), owner);
            }
        }
        prefilter
    });
    let mut hits = Hits::default();
    PHRASES.find(text.as_bytes(), &mut hits);
    if hits.of_line().is_empty() || are_bytes_of_a_program(text) {
        return None;
    }
    let text = text.to_ascii_lowercase();
    let is_reported = |phrase: &&str| text.match_indices(phrase).any(|(start, _)| is_report(&text, start, phrase));
    hits.of_line()
        .iter()
        .map(|owner| FAULTS[usize::from(*owner)])
        .find(|(_, phrases)| phrases.iter().any(is_reported))
        .map(|(kind, _)| kind)
}

/// A program holds the messages that it can print, between bytes that are no text.
fn are_bytes_of_a_program(text: &str) -> bool {
    text.matches(char::REPLACEMENT_CHARACTER).count() > 2 || text.contains("%s")
}

/// Whether the phrase at `start` stands as words of a message, and not in a flag, a name, a setting or a duration.
fn is_report(text: &str, start: usize, phrase: &str) -> bool {
    let (before, after) = (&text[..start], &text[start + phrase.len()..]);
    let word_start = if phrase.starts_with(' ') { "" } else { before.rsplit(' ').next().unwrap_or_default() };
    let is_in_flag = pattern!(r#"(?:^|[="'\[,])--?[a-z]"#).matches(word_start);
    let is_in_name =
        word_start.ends_with(['_', '/', '\\']) || pattern!(r"^(?:_|\.(?:[ch]|cc|cpp|py|java|rs|o)\b)").matches(after);
    let is_setting = pattern!(r#"^[a-z]*"?(?: ?=|: +(?:false|no|off|\d+ ?(?:m?s|sec\w*)?),?$|\.\.\. ?(?:yes|no|ok)$)"#)
        .matches(after);
    if is_in_flag || is_in_name || is_setting || !phrase.contains(' ') && is_about_a_name(text) {
        return false;
    }
    // The phrase has only the start of an HTTP status.
    if pattern!(r"error \d+$").matches(phrase) {
        return http_status(&text[start..]).is_some();
    }
    true
}

/// `ENOSPC` and `bad_alloc` are names in source code too, which a compiler or a linker may complain of.
fn is_about_a_name(text: &str) -> bool {
    pattern!(
        r"\bundeclared\b|\bnot (?:been )?(?:declared|defined)\b|\bundefined(?::| reference| symbol)|\bredefin",
        r"|\b(?:no|not a) member\b|\bno type named\b|\bdoes not name\b|\bhas no attribute\b",
        r"|\bcannot find (?:value|type|name)\b|\bunresolved (?:import|external)\b|\bduplicate case\b"
    )
    .matches(text)
}

/// A number is a status only beside the words that servers and their clients put with one.
fn http_status(text: &str) -> Option<u16> {
    let status = pattern!(
        r"(?i)(?:http(?:/[\d.]+)?|error|status(?: code)?|code|response|returned(?: error)?)\W{1,3}E?([45]\d\d)\b(\.\d| ?(?:ms|s|sec\w*|bytes)\b)?",
        r"|\b([45]\d\d)\W{1,3}(?:not found|forbidden|unauthorized|gone|too many|bad |service un|gateway|internal server|client error|server error)"
    );
    let [after_a_word, unit, before_its_name] = status.groups(text)?;
    if unit.is_empty() { [after_a_word, before_its_name].concat().parse().ok() } else { None }
}

/// What the lines of a finding say of the fault that its kind names.
pub fn fault_of(finding: &Finding) -> Option<Fault> {
    let lines = || finding.key_lines().map(|line| line.text.as_str()).chain([finding.message.as_str()]);
    let says = |words: &Pattern| lines().any(|text| words.matches(text));
    let http_status = if finding.kind == Kind::Network { lines().find_map(http_status) } else { None };
    let nature = match finding.kind {
        Kind::OutOfDisk => Nature::Lasting,
        Kind::OutOfMemory if pattern!(r"[Kk]illed|signal|SIGKILL|\b137\b").matches(&finding.message) => Nature::Killed,
        Kind::Network if says(pattern!(r"(?i)rate limit|too ?many ?requests")) => Nature::Transient,
        Kind::Network if matches!(http_status, Some(400..=407 | 409..=428)) => Nature::Refused,
        Kind::Network
            if says(pattern!(r"Not Found|[Rr]epository .*not found|Permission denied|Authentication failed")) =>
        {
            Nature::Refused
        }
        Kind::Network if says(pattern!(r"(?i)certificate (?:verify failed|problem|has expired)|peer certificate")) => {
            Nature::Lasting
        }
        // GitHub says of a runner that is shut down that it may have been "manually canceled".
        Kind::WorkerLost if finding.message.contains("shutdown") => Nature::Transient,
        Kind::WorkerLost if pattern!(r"(?i)cancel|abort|interrupt").matches(&finding.message) => Nature::Cancelled,
        Kind::OutOfMemory | Kind::Network | Kind::WorkerLost => Nature::Transient,
        _ => return None,
    };
    Some(Fault { nature, http_status })
}

/// A script, a configure step or a runner that reports a fault of the machine is that fault.
pub fn adopt_fault(problem: &mut Problem) {
    let finding = &mut problem.finding;
    if matches!(finding.kind, Kind::CommandError | Kind::ConfigureError | Kind::WorkerLost)
        && let Some(fault) = finding.evidence.iter().find_map(|line| fault_in(&line.text))
        && (finding.kind != Kind::WorkerLost || fault.is_exhaustion())
    {
        finding.kind = fault;
    }
    if !problem.only_names_fault && finding.fault.is_none() {
        finding.fault = fault_of(finding);
    }
}
