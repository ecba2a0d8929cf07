//! Faults of the machine: memory, disk and the network.

use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::pattern::pattern;
use crate::text::{contains_any, starts_with_any};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::sync::LazyLock;

pub const RULES: &[Rule] = &[
    Rule { literals: DISK, read: read_exhaustion },
    Rule { literals: MEMORY, read: read_exhaustion },
    Rule { literals: &["Killed", "signal 9", "SIGKILL", " 137", "=137]"], read: read_kill },
    Rule { literals: NETWORK, read: read_network },
];

const DISK: &[&str] = &[
    "no space left on device", "disk quota exceeded", "not enough space on the disk", "enospc", "no storage space",
    "disk is full", "out of disk space", "not enough free space", "kein speicherplatz", "设备上没有空间",
];
const MEMORY: &[&str] = &[
    "out of memory", "memory exhausted", "cannot allocate memory", "out of heap space", "bad_alloc", "memoryerror",
    "memory allocation of", "oomkilled", "oom-kill", "paging file is too small", "error c1060", "error c1002",
    "error c1076", "error c3859", "error lnk1102",
];
const NETWORK: &[&str] = &[
    "could not resolve host", "couldn't resolve host", "unable to resolve host", "failure in name resolution",
    "failure resolving", "name or service not known", "connection refused", "connection reset", "connection timed out",
    "connect timeout", "read timed out", "operation timed out", "i/o timeout", "handshake timeout",
    "network is unreachable", "no route to host", "failed to connect to", "couldn't connect to",
    "could not connect to", "unable to connect to", "curl: (", "unable to access 'http", "remote end hung up",
    "rpc failed", "early eof", "could not read from remote", "requested url returned error", "failed to download",
    "couldn't download", "unable to download", "failed to fetch", "failed to clone", "error: downloading",
    "each download failed", "econnreset", "etimedout", "enotfound", "eai_again", "econnrefused",
    "certificate verify failed", "ssl certificate problem", "ssl peer certificate", "ssl connect error",
    "http error 4", "http error 5", "error 404", "error 403", "error 50", "bad gateway", "service unavailable",
    "too many requests", "toomanyrequests", "rate limit exceeded", "gateway time", "unknownhostexception",
    "max retries exceeded", "could not transfer artifact", "establish http connection",
];

/// The fault that a tool's message relays, if any.
pub fn fault_in(text: &str) -> Option<Kind> {
    static PHRASES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
        builder.build([DISK, MEMORY, NETWORK].concat()).expect("a small set of literals")
    });
    Some(match PHRASES.find_overlapping_iter(text).map(|hit| hit.pattern().as_usize()).min()? {
        phrase if phrase < DISK.len() => Kind::OutOfDisk,
        phrase if phrase < DISK.len() + MEMORY.len() => Kind::OutOfMemory,
        _ => Kind::Network,
    })
}

fn read_exhaustion(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let kind = fault_in(text)?;
    if contains_any(text, &["going to restart", "arning", "WARN"]) || text.starts_with("-- ") {
        return Some(Clue::Noise);
    }
    let finding = found(at, kind, text);
    // The phrases also turn up in names of tests and in commit subjects.
    let is_reported = pattern!(
        r"(?i)error|fatal|^virtual memory|^memory allocation of \d",
        r"|: +(?:no space|disk quota|cannot allocate|out of memory|memory exhausted|std::bad_alloc)",
        r"|^terminate called|\(.*space.*\)"
    )
    .matches(text);
    Some(if is_reported { Clue::Cause(finding) } else { Clue::Lead(finding.unsure(), Weight::Error) })
}

/// SIGKILL most often comes from the kernel's out-of-memory killer.
fn read_kill(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if text.starts_with("process killed by signal")
        && at.before().take(10).any(|line| {
            starts_with_any(line.trimmed(), &["command timed out", "command interrupted", "command exceeds"])
        })
    {
        return Some(Clue::Noise);
    }
    let finding = found(at, Kind::OutOfMemory, text.trim_start_matches("##[error]"));
    if pattern!(
        r"Killed signal terminated program|error: Killed \(program|terminated with signal 9",
        r"|unable to execute command: Killed|signal: 9, SIGKILL"
    )
    .matches(text)
    {
        return Some(Clue::Cause(finding));
    }
    let weight = match () {
        () if pattern!(r"(?:^|\d |\] )Killed(?:$|: 9| {2}| \S*/)|killed by signal 9|Signals\.SIGKILL")
            .matches(text) =>
        {
            Weight::Exception
        }
        () if pattern!(r"(?i)(?:exit(?:ed with)?(?: code| status)?:?|Error) 137\b|\[code=137\]").matches(text) => {
            Weight::Error
        }
        () => return None,
    };
    Some(Clue::Lead(finding.unsure(), weight))
}

fn read_network(at: Cursor) -> Option<Clue> {
    let text = at.text().trim_start_matches("##[error]");
    // A compiler can name these too, and a tool that warns has a way to go on.
    if pattern!(r"^(?:(?i:warn)|W: |\[WARN|Ign:|-- )|(?i:retrying|will retry)|[:(]\d+[,:]\d+\)?: (?:fatal )?error")
        .matches(text)
    {
        return None;
    }
    let finding = found(at, Kind::Network, text);
    // These also follow a wrong name or a missing permission.
    let is_vague = pattern!(r"(?i)failed to (?:clone|fetch)|could not read from remote").matches(text);
    Some(if is_vague { Clue::Lead(finding.unsure(), Weight::Error) } else { Clue::Lead(finding, Weight::Machine) })
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_fault_explains_the_errors_that_it_causes() {
        cause("a.c:9:1: fatal error: error writing to /tmp/cc1.s: No space left on device", OutOfDisk, 1);
        cause("g++: fatal error: Killed signal terminated program cc1plus", OutOfMemory, 1);
        cause(
            "{standard input}:9: Error: unknown pseudo-op: `.l'\n\
                g++: fatal error: Killed signal terminated program cc1plus",
            OutOfMemory,
            2,
        );
        cause(
            "fatal: unable to access 'https://h/r.git/': Could not resolve host: h\nCMake Error at a.cmake:3 (message):\n  Failed to get r",
            Network,
            1,
        );
    }

    #[test]
    fn survived_and_merely_named_faults_are_no_findings() {
        harmless("curl: (6) Could not resolve host: a\n+ cp mirror/a .\n[1/1] LINK a");
        harmless("[ RUN      ] Disk.Full\nwrite error: No space left on device\n[       OK ] Disk.Full (1 ms)");
        harmless("> git fetch # timeout=10\nHEAD is now at 1234567 Handle out of memory");
    }
}
