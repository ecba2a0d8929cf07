//! Faults of the machine: memory, disk and the network.

use crate::extractor::tools::helpers::faults::{DISK, MEMORY, NETWORK, fault_in};
use crate::parser::prelude::*;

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

fn read_exhaustion(at: Cursor, kind: Kind, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if fault_in(text) != Some(kind) {
        return None;
    }
    if contains_any(text, &["arning", "WARN"]) {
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
    fn a_faults_name_that_a_compiler_does_not_know_is_no_fault() {
        for message in [
            "'ENOSPC' undeclared here (not in a function)",
            "use of undeclared identifier 'ECONNREFUSED'",
            "no member named 'bad_alloc' in namespace 'std'",
        ] {
            cause(&format!("a.cpp:4:9: error: {message}"), CompileError, 1);
        }
        cause("terminate called after throwing an instance of 'std::bad_alloc'", OutOfMemory, 1);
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
