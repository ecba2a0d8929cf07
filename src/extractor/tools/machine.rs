//! Faults of the machine: memory, disk and the network.

use crate::parser::prelude::*;
use crate::prefilter::Prefilter;
use std::sync::LazyLock;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "machine/disk",
        fit: Fit::Fault,
        literals: DISK,
        examples: &["cp: error writing 'a': No space left on device"],
        read: Read::With(|at, notes| read_exhaustion(at, Kind::OutOfDisk, notes)),
    },
    Rule {
        name: "machine/memory",
        fit: Fit::Fault,
        literals: MEMORY,
        examples: &["cc1plus: out of memory allocating 65536 bytes"],
        read: Read::With(|at, notes| read_exhaustion(at, Kind::OutOfMemory, notes)),
    },
    Rule {
        name: "machine/kill",
        fit: Fit::Fault,
        literals: &["Killed", "signal 9", "SIGKILL", " 137"],
        examples: &["g++: fatal error: Killed signal terminated program cc1plus", "make: *** [a.o] Error 137"],
        read: Read::With(read_kill),
    },
    Rule {
        name: "machine/network",
        fit: Fit::Fault,
        literals: NETWORK,
        examples: &["curl: (6) Could not resolve host: a"],
        read: Read::With(read_network),
    },
]);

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
    "each download failed", "econnreset", "etimedout", " enotfound", "eai_again", "econnrefused",
    "certificate verify failed", "ssl certificate problem", "ssl peer certificate", "ssl connect error",
    "http error 4", "http error 5", "error 404", "error 403", "error 50", "bad gateway", "service unavailable",
    "too many requests", "toomanyrequests", "rate limit exceeded", "gateway time", "unknownhostexception",
    "max retries exceeded with url", "could not transfer artifact", "establish http connection",
    "empty reply from server",
];

/// The fault that a tool's message relays, if any.
pub fn fault_in(text: &str) -> Option<Kind> {
    static PHRASES: LazyLock<Prefilter> = LazyLock::new(|| {
        let mut prefilter = Prefilter::new();
        for (owner, (_, phrases)) in FAULTS.iter().enumerate() {
            for phrase in *phrases {
                prefilter.add_inner(phrase.as_bytes(), owner);
            }
        }
        prefilter
    });
    let mut owners = Vec::new();
    PHRASES.find_inner(text.as_bytes(), &mut owners);
    Some(FAULTS[owners.into_iter().min()?].0)
}

const FAULTS: [(Kind, &[&str]); 3] = [(Kind::OutOfDisk, DISK), (Kind::OutOfMemory, MEMORY), (Kind::Network, NETWORK)];

/// A script, a configure step or a runner that relays a fault of the machine is that fault.
pub fn adopt_fault(problem: &mut Problem) {
    let finding = &mut problem.finding;
    if matches!(finding.kind, Kind::CommandError | Kind::ConfigureError | Kind::WorkerLost)
        && let Some(fault) = finding.evidence.iter().find_map(|line| fault_in(&line.text))
        && (finding.kind != Kind::WorkerLost || fault.is_exhaustion())
    {
        finding.kind = fault;
    }
}

fn read_exhaustion(at: Cursor, kind: Kind, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if fault_in(text) != Some(kind) {
        return None;
    }
    if contains_any(text, &["going to restart", "arning", "WARN"]) {
        return Some(Role::Context);
    }
    // The phrases also turn up in names of tests and in commit subjects.
    let is_reported = pattern!(
        r"(?i)error|fatal|^virtual memory|^memory allocation of \d",
        r"|: +(?:no space|disk quota|cannot allocate|out of memory|memory exhausted|std::bad_alloc)",
        r"|^terminate called|\(.*space.*\)"
    );
    let finding = found(at, kind, text);
    if is_reported.matches(text) { notes.error(finding) } else { notes.problem(finding.unsure(), Strength::Error) }
}

/// SIGKILL most often comes from the kernel's out-of-memory killer.
fn read_kill(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let by_driver = pattern!(
        r"Killed signal terminated program|error: Killed \(program|terminated with signal 9",
        r"|unable to execute command: Killed|signal: 9, SIGKILL"
    );
    let by_shell = pattern!(r"(?:^|\d |\] )Killed(?:$|: 9| {2}| \S*/)|killed by signal 9|Signals\.SIGKILL");
    let by_exit_code = pattern!(r"(?i)(?:exit(?:ed with)?(?: code| status)?:?|Error) 137\b");
    let finding = || found(at, Kind::OutOfMemory, text);
    let problem = if by_driver.matches(text) {
        Problem::new(finding(), Strength::Known)
    } else if by_shell.matches(text) {
        Problem::new(finding().unsure(), Strength::Exception)
    } else if by_exit_code.matches(text) {
        Problem::new(finding().unsure(), Strength::Error)
    } else {
        return None;
    };
    notes.state_problem(Problem { is_kill: true, ..problem })
}

fn read_network(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if fault_in(text) != Some(Kind::Network) {
        return None;
    }
    // A compiler can name these too, and a tool that warns has a way to go on.
    let is_other =
        pattern!(r"^(?:(?i:warn)|W: |\[WARN|Ign:|-- )|(?i:retrying|will retry)|[:(]\d+[,:]\d+\)?: (?:fatal )?error");
    if is_other.matches(text) {
        return None;
    }
    let finding = found(at, Kind::Network, text);
    // These also follow a wrong name or a missing permission.
    if pattern!(r"(?i)failed to (?:clone|fetch)|could not read from remote").matches(text) {
        return notes.problem(finding.unsure(), Strength::Error);
    }
    notes.problem(finding, Strength::Telling)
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
