//! vcpkg. The errors of its port files are CMake's.

use crate::extractor::tools::helpers::port_build::failed_port;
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

fn read_failed_port(at: Cursor, notes: &mut Notes) -> Option<Role> {
    failed_port(at.text())?;
    notes.consequence(found(at, Kind::CommandError, at.text()))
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
