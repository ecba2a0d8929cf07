//! Faults of the machine: memory, disk and the network.

use crate::model::{Fault, Nature};
use crate::parser::prefilter::Prefilter;
use crate::parser::prelude::*;
use crate::support::pattern::Pattern;
use std::sync::LazyLock;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "machine/disk",
        fit: Fit::Fault,
        literals: DISK,
        examples: &[gives("cp: error writing 'a': No space left on device", Kind::OutOfDisk, ITS_LINE)],
        read: Reading::With(|at, notes| read_exhaustion(at, Kind::OutOfDisk, notes)),
    },
    Rule {
        name: "machine/memory",
        fit: Fit::Fault,
        literals: MEMORY,
        examples: &[gives("cc1plus: out of memory allocating 65536 bytes", Kind::OutOfMemory, ITS_LINE)],
        read: Reading::With(|at, notes| read_exhaustion(at, Kind::OutOfMemory, notes)),
    },
    Rule {
        name: "machine/kill",
        fit: Fit::Fault,
        literals: &["Killed", "signal 9", "SIGKILL", " 137"],
        examples: &[
            gives("g++: fatal error: Killed signal terminated program cc1plus", Kind::OutOfMemory, ITS_LINE),
            gives("make: *** [a.o] Error 137", Kind::OutOfMemory, ITS_LINE),
        ],
        read: Reading::With(read_kill),
    },
    Rule {
        name: "machine/network",
        fit: Fit::Fault,
        literals: NETWORK,
        examples: &[gives("curl: (6) Could not resolve host: a", Kind::Network, ITS_LINE)],
        read: Reading::With(read_network),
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

/// The fault that a tool's message reports, if any.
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
    if owners.is_empty() || are_bytes_of_a_program(text) {
        return None;
    }
    owners.sort_unstable();
    owners.dedup();
    let text = text.to_ascii_lowercase();
    let is_reported = |phrase: &&str| text.match_indices(phrase).any(|(start, _)| is_report(&text, start, phrase));
    owners
        .into_iter()
        .map(|owner| FAULTS[owner])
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
    if is_in_flag || is_in_name || is_setting {
        return false;
    }
    // The phrase has only the start of an HTTP status.
    if pattern!(r"error \d+$").matches(phrase) {
        return http_status(&text[start..]).is_some();
    }
    true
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
    let lines = || finding.evidence.iter().map(|line| line.text.as_str()).chain([finding.message.as_str()]);
    let says = |words: &Pattern| lines().any(|text| words.matches(text));
    let http_status = lines().find_map(http_status).filter(|_| finding.kind == Kind::Network);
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

const FAULTS: [(Kind, &[&str]); 3] = [(Kind::OutOfDisk, DISK), (Kind::OutOfMemory, MEMORY), (Kind::Network, NETWORK)];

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
    if is_reported.matches(text) {
        return notes.error(finding);
    }
    let starts_with_it = pattern!(r"(?i)^\W*(?:out of|no space|cannot allocate|disk |memory)|oom-?kill").matches(text);
    notes
        .state_problem(Problem { only_names_fault: !starts_with_it, ..Problem::new(finding.unsure(), Strength::Error) })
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
    let is_other = pattern!(
        r"^(?:(?i:warn)|W: |\[WARN|Ign:|-- |✓|✔|ok |PASS)|(?i:retrying|will retry)|[:(]\d+[,:]\d+\)?: (?:fatal )?error"
    );
    if is_other.matches(text) {
        return None;
    }
    let finding = found(at, Kind::Network, text);
    // These also follow a wrong name or a missing permission.
    if pattern!(r"(?i)failed to (?:clone|fetch)|could not read from remote").matches(text) {
        let names_a_reason = pattern!(r"(?i)timed out|resolv|connect|unreachable|\b[45]\d\d\b").matches(text);
        return notes.state_problem(Problem {
            only_names_fault: !names_a_reason,
            ..Problem::new(finding.unsure(), Strength::Error)
        });
    }
    notes.problem(finding, Strength::Telling)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::{Kind::*, Nature};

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
    fn a_flag_a_setting_a_duration_or_a_program_reports_no_fault() {
        for line in [
            "java -XX:+ExitOnOutOfMemoryError -jar till.jar",
            "JAVA_OPTS=-XX:OnOutOfMemoryError=kill",
            "\"OOMKilled\": false,",
            "Connect timeout: 30s",
            "checking for ENOSPC... yes",
            "error in tests/bad_alloc.cpp",
            "error: test_enospc_path",
            "error 503 ms after the start",
            "error 5012 in the table",
            "\u{fffd}\u{fffd}fatal: out of memory\u{fffd}",
        ] {
            let report = failed(line);
            assert!(report.findings.iter().all(|finding| finding.fault.is_none()), "{line}");
        }
    }

    #[test]
    fn only_a_servers_answer_is_a_status() {
        let fault = |line| cause(line, Network, 1).fault.map(|fault| (fault.nature, fault.http_status));
        assert_eq!(fault("curl: (7) Failed to connect to h port 443 after 404 ms"), Some((Nature::Transient, None)));
        assert_eq!(fault("curl: (22) The requested URL returned error: 403"), Some((Nature::Refused, Some(403))));
        assert_eq!(fault("E: Failed to fetch http://h/a.deb  404  Not Found"), Some((Nature::Refused, Some(404))));
        assert_eq!(fault("HTTP Error 503: Service Unavailable"), Some((Nature::Transient, Some(503))));
        assert_eq!(fault("HTTP Error 403: rate limit exceeded"), Some((Nature::Transient, Some(403))));
        assert_eq!(fault("curl: (60) SSL certificate problem: self-signed"), Some((Nature::Lasting, None)));
    }

    #[test]
    fn a_fault_that_the_build_outlived_asks_for_no_retry() {
        let report = failed("cc1plus: out of memory allocating 8 bytes\n+ frob\n+ frob again");
        assert!(!report.may_pass_on_retry(), "{report:#?}");
    }

    #[test]
    fn survived_and_merely_named_faults_are_no_findings() {
        harmless("curl: (6) Could not resolve host: a\n+ cp mirror/a .\n[1/1] LINK a");
        harmless("[ RUN      ] Disk.Full\nwrite error: No space left on device\n[       OK ] Disk.Full (1 ms)");
        harmless("> git fetch # timeout=10\nHEAD is now at 1234567 Handle out of memory");
    }
}
