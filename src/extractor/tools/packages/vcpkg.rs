//! vcpkg. The errors of its port files are CMake's.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "vcpkg/port",
        fit: Fit::Exact,
        literals: &["failed with: "],
        examples: &[gives("error: building zip:x64-linux failed with: BUILD_FAILED", Kind::CommandError, ITS_LINE)],
        read: Reading::With(read_failed_port),
    },
    Rule {
        name: "vcpkg/manifest",
        fit: Fit::Exact,
        literals: &[
            "^error: no version database entry", "^error: the baseline does not contain", "^error: while loading",
            "^error: Could not locate a manifest", "^error: in triplet ", "^error: while checking out baseline",
        ],
        examples: &[gives("error: no version database entry for zip at 9.9.", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
    Rule {
        name: "vcpkg/aside",
        fit: Fit::Exact,
        literals: &[
            "^Elapsed time to handle ",
            "^Please ensure you're using the latest port",
            "^Then check for known issues",
            "^You can submit a new issue",
        ],
        examples: &[says_nothing("Elapsed time to handle zip:x64-linux: 9 s")],
        read: Reading::Literal(Meaning::Aside),
    },
]);

/// The port and its triplet, in the line that says that it failed.
fn failed_port(text: &str) -> Option<&str> {
    let rest = strip_any(text, &["error: building ", "Error: Building package "])?;
    Some(rest.split_once(" failed with: ")?.0)
}

fn read_failed_port(at: Cursor, notes: &mut Notes) -> Option<Role> {
    failed_port(at.text())?;
    notes.consequence(found(at, Kind::CommandError, at.text()))
}

/// A port's commands write to files, so the port's name and those files are all that the log can offer.
pub fn with_port_and_logs(at: Cursor, mut finding: Finding) -> Finding {
    let below = at.after().take(30);
    let Some(port) = below.clone().find_map(|line| failed_port(line.trimmed())) else { return finding };
    let command = finding.message.split(" Working Directory: ").next().unwrap_or_default();
    finding.message = format!("building {}: {command}", head(port, 200));
    let logs = below.skip_while(|line| !line.text().contains("See logs for more information")).skip(1);
    for log in logs.map(Line::trimmed).take_while(|text| text.ends_with(".log")).take(3) {
        finding = finding.hinting(&format!("the command's output is in {}", head(log, 1000)));
    }
    finding
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn one_finding_names_the_port_and_its_log() {
        let report = failed(
            "CMake Error at scripts/cmake/vcpkg_execute_build_process.cmake:134 (message):\n    Command failed: ninja\n    \
        Working Directory: /v/zip\n    See logs for more information:\n      /v/zip/out.log\n\
        error: building zip:x64-linux failed with: BUILD_FAILED\nCMake Error at vcpkg.cmake:938 (message):\n  vcpkg install failed.\n\
        CMake Error: CMAKE_CXX_COMPILER not set, after EnableLanguage",
        );
        assert_eq!(lines_of(&report), [1]);
        let finding = &report.findings[0];
        assert_eq!(
            (finding.kind, finding.message.as_str()),
            (ConfigureError, "building zip:x64-linux: Command failed: ninja")
        );
        assert!(finding.hints[0].ends_with("/v/zip/out.log"));
    }
}
