//! Hints that follow from the log alone, each for a whole class of failures.

use crate::model::{FailedEdge, Finding, Kind, Nature};
use crate::support::text::{contains_any, extension, file_name, starts_with_any};

const POSIX_HEADERS: &[&str] = &[
    "unistd.h", "pthread.h", "dlfcn.h", "dirent.h", "poll.h", "pwd.h", "grp.h", "netdb.h", "termios.h", "strings.h",
    "libgen.h", "getopt.h", "sched.h", "semaphore.h", "spawn.h", "syslog.h", "fnmatch.h", "glob.h", "regex.h",
    "alloca.h", "execinfo.h", "ifaddrs.h", "utime.h", "endian.h",
];
/// The only headers under `sys/` that Microsoft's C library has.
const MICROSOFT_SYS_HEADERS: &[&str] = &["sys/stat.h", "sys/types.h", "sys/timeb.h", "sys/utime.h", "sys/locking.h"];
const WINDOWS_HEADERS: &[&str] = &[
    "windows.h", "winsock.h", "winsock2.h", "ws2tcpip.h", "io.h", "direct.h", "conio.h", "process.h", "tchar.h",
    "crtdbg.h", "intrin.h", "psapi.h", "shlobj.h", "dbghelp.h", "winbase.h",
];
const STANDARD_HEADERS: &[&str] = &[
    "stdio.h", "stdlib.h", "stddef.h", "string.h", "stdint.h", "cstdint", "cstddef", "cstdio", "cstdlib", "cassert",
    "type_traits", "memory", "utility", "string", "vector", "iostream", "array", "atomic", "algorithm",
];

pub fn from_log(finding: &Finding, edge: Option<&FailedEdge>) -> Vec<String> {
    let command = edge.and_then(|edge| edge.command.as_deref()).unwrap_or("");
    let hint = match finding.kind {
        Kind::MissingHeader => missing_header(finding, command),
        Kind::UndefinedSymbol => undefined_symbol(finding, command),
        Kind::DuplicateSymbol => finding.symbols.first().and_then(|symbol| match &symbol.defined_in[..] {
            [first, second, ..] if first == second && first.contains(".h") => Some(format!(
                "both come from one header, {first}; leave only a declaration there, and define it in one source file"
            )),
            _ => None,
        }),
        Kind::CompilerCrash => {
            Some("the tool itself crashed, which is a bug in the tool even if the input is wrong".to_owned())
        }
        _ => machine(finding).map(str::to_owned),
    };
    hint.into_iter().collect()
}

fn machine(finding: &Finding) -> Option<&'static str> {
    Some(match (finding.kind, finding.fault_nature()) {
        (Kind::Timeout, _) if finding.tests.is_empty() => {
            "the job ran out of time: a retry may help if the machine was slow, but not if the code hangs"
        }
        (Kind::Timeout, _) => {
            "the test ran out of time: a retry may help if the machine was slow, but not if the test hangs"
        }
        (_, None) => return None,
        (Kind::OutOfDisk, _) => {
            "this is the machine, not the code: its disk is full; a retry helps only after a clean-up or on \
                another worker"
        }
        (_, Some(Nature::Killed)) => {
            "likely the machine, not the code: a kill like this usually means that memory ran out; a retry with \
                fewer parallel jobs may help"
        }
        (Kind::OutOfMemory, _) => {
            "this is the machine, not the code, unless the change needs far more memory; a retry with fewer \
                parallel jobs may help"
        }
        (_, Some(Nature::Refused)) => {
            "the server answered, but does not give this out: check the address and the credentials; a retry is \
                unlikely to help"
        }
        (_, Some(Nature::Lasting)) => {
            "the machine does not trust the server's certificate: check both; a retry is unlikely to help"
        }
        (_, Some(Nature::Cancelled)) => {
            "the job was cancelled, which may be for another job's failure, a newer commit or a person's choice; \
                look at the run's other jobs first"
        }
        (Kind::Network, _) => "this is the machine's network or a remote service, not the code; a retry may help",
        _ => "this is the machine, not the code: the job's worker went away; a retry may help",
    })
}

fn missing_header(finding: &Finding, command: &str) -> Option<String> {
    let header = finding.header.as_deref()?;
    let lowercase = header.to_ascii_lowercase();
    let is_msvc = finding.facts.is_from_msvc || contains_any(command, &["cl.exe", "clang-cl"]);
    let is_on_windows = is_msvc
        || command.contains("mingw")
        || finding.location.as_ref().is_some_and(|place| place.file.contains(['\\', ':']));
    let is_posix = POSIX_HEADERS.contains(&header)
        || starts_with_any(header, &["sys/", "netinet/", "arpa/"]) && !MICROSOFT_SYS_HEADERS.contains(&header);
    let is_generated = matches!(extension(header), "inc" | "gen")
        || contains_any(file_name(header), &[".pb.h", "_generated.h", ".tab.h", ".gen."]);
    let hint = if is_msvc && is_posix {
        format!("{header} is a POSIX header, which MSVC lacks; remove the include or guard it with #ifndef _WIN32")
    } else if !is_on_windows && WINDOWS_HEADERS.contains(&lowercase.as_str()) {
        format!("{header} is a Windows header, which this platform lacks; guard it with #ifdef _WIN32")
    } else if is_msvc && (STANDARD_HEADERS.contains(&header) || lowercase == "windows.h") {
        format!("{header} comes with the compiler, so the build likely ran outside a developer prompt (vcvarsall.bat)")
    } else if STANDARD_HEADERS.contains(&header) {
        format!("{header} is a standard header, so the toolchain is likely incomplete or has the wrong sysroot")
    } else if is_generated {
        format!(
            "{} is likely a generated header that isn't there yet: {} must depend on the target that generates it",
            file_name(header),
            target(finding)
        )
    } else {
        return None;
    };
    Some(hint)
}

fn target(finding: &Finding) -> String {
    finding
        .targets
        .first()
        .filter(|target| !finding.outputs.contains(target))
        .map_or("this target".to_owned(), |target| format!("target {target}"))
}

fn undefined_symbol(finding: &Finding, command: &str) -> Option<String> {
    if let Some(class) = finding.symbols.iter().find_map(|symbol| symbol.name.strip_prefix("vtable for ")) {
        return Some(format!(
            "the vtable is emitted with the first non-inline virtual function of {class}: define that function, or \
                link the file that does"
        ));
    }
    if finding.symbols.iter().any(|symbol| matches!(symbol.name.as_str(), "main" | "_main")) {
        return Some("no object in this link defines main".to_owned());
    }
    let forbids_undefined =
        contains_any(command, &["-z,defs", "-z defs", "--no-undefined"]) && command.contains("-shared");
    if !forbids_undefined {
        return None;
    }
    let flag = if command.contains("defs") { "-z defs" } else { "--no-undefined" };
    Some(format!(
        "linked with {flag}, so {} must itself link the libraries that define these; a static build would hide this",
        target(finding)
    ))
}

#[cfg(test)]
mod tests {
    use crate::model::Diagnosis;

    fn hint(log: &str) -> String {
        let diagnosis: Diagnosis = serde_json::from_value(crate::diagnose("log", log.as_bytes()).unwrap()).unwrap();
        diagnosis.reports[0].findings[0].hints.concat()
    }

    #[test]
    fn headers_of_another_platform() {
        assert!(
            hint("a.cpp(3): fatal error C1083: Cannot open include file: 'sys/mman.h': No such file or directory")
                .contains("POSIX")
        );
        assert!(hint("a.c:3:10: fatal error: Windows.h: No such file or directory").contains("Windows header"));
        assert!(
            hint("a.cpp(3): fatal error C1083: Cannot open include file: 'vector': No such file or directory")
                .contains("vcvarsall")
        );
        assert_eq!(
            hint("a.cpp(3): fatal error C1083: Cannot open include file: 'sys/stat.h': No such file or directory"),
            ""
        );
        assert_eq!(hint("a.c:3:10: fatal error: sys/mman.h: No such file or directory"), "");
    }

    #[test]
    fn generated_headers_and_vtables() {
        assert!(hint("a.c:3:10: fatal error: 'Ops.h.inc' file not found").contains("generated"));
        assert!(hint("ld.lld: error: undefined symbol: vtable for Cart").contains("virtual function of Cart"));
    }

    #[test]
    fn a_cancelled_job_is_not_blamed_on_the_machine() {
        assert!(hint("##[error]The operation was canceled.").contains("another job's failure"));
        assert!(hint("##[error]The runner has received a shutdown signal.").contains("the machine"));
    }

    #[test]
    fn a_retry_is_advised_only_where_it_can_help() {
        assert!(hint("curl: (6) Could not resolve host: a").contains("a retry may help"));
        assert!(hint("curl: (22) The requested URL returned error: 404").contains("unlikely"));
    }
}
