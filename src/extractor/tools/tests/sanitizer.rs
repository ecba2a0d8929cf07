//! Reports of AddressSanitizer and its relatives.

use crate::model::Location;
use crate::parser::prelude::*;
use crate::support::text::is_system_file;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "sanitizer/report",
        fit: Fit::Status,
        literals: &["Sanitizer: ", "libFuzzer: "],
        examples: &[
            gives(
                "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60",
                Kind::TestFailure,
                "AddressSanitizer: heap-use-after-free",
            ),
            gives("WARNING: ThreadSanitizer: data race (pid=7)", Kind::TestFailure, "ThreadSanitizer: data race"),
        ],
        read: Reading::With(read_report),
    },
    Rule {
        name: "sanitizer/undefined-behaviour",
        fit: Fit::Exact,
        literals: &[": runtime error: "],
        examples: &[gives(
            "a.c:3:5: runtime error: signed integer overflow",
            Kind::TestFailure,
            "undefined behaviour: signed integer overflow",
        )
        .at("a.c:3:5")],
        read: Reading::With(read_undefined_behaviour),
    },
]);

fn read_report(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text().starts_with("SUMMARY: ") && contains_any(at.text(), &["Sanitizer: ", "libFuzzer: "]) {
        return notes.problem(found(at, Kind::TestFailure, at.text()), Strength::Specific);
    }
    let [message] = pattern!(
        r"^(?:(?:.*==\d+== ?)(?:ERROR|WARNING)",
        r"|WARNING): ((?:\w+Sanitizer|libFuzzer): .*?)(?: on (?:unknown )?address.*| \(pid=\d+\)| at pc .*)?$"
    )
    .groups(at.text())?;
    let (frame, place) = first_own_frame(at.after()).unzip();
    let access = at.after().take(1).filter(|line| line.text().contains(" of size "));
    let mut finding = found(at, Kind::TestFailure, message).placed(place).quoting(access.chain(frame));
    let report = at.after().take_while(|line| !line.trimmed().starts_with("SUMMARY: "));
    for heading in ["freed by thread", "allocated by thread"] {
        let stack = report.clone().skip_while(|line| !line.text().contains(heading));
        finding = finding.quoting(stack.clone().take(1).chain(first_own_frame(stack).map(|(line, _)| line)));
    }
    // libFuzzer saves the input that did it.
    let input = at.after().find(|line| line.text().contains("Test unit written to "));
    notes.error(finding.quoting(input))
}

fn first_own_frame<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<(Line<'a>, Location)> {
    const RUNTIME: &[&str] = &[
        "/libsanitizer/", "sanitizer_common", "__sanitizer", "__interceptor", "/compiler-rt/lib/", " in fuzzer::",
        "/sysdeps/", " in __pthread_kill", " in abort ", " in __assert_fail",
    ];
    let mut frames =
        lines.take(30).filter(|line| line.trimmed().starts_with('#') && !contains_any(line.text(), RUNTIME));
    frames.find_map(|line| {
        let place = place_at_end(line.trimmed().split(" (").find(|part| part.contains(':') && part.contains('.'))?)?;
        (!is_system_file(&place.file)).then_some((line, place))
    })
}

/// By default the program goes on after this and may well exit with 0.
fn read_undefined_behaviour(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (origin, message) = at.text().split_once(": runtime error: ")?;
    let finding = found(at, Kind::TestFailure, &format!("undefined behaviour: {message}"));
    notes.problem(Finding { location: Some(place_at_end(origin)?), ..finding }, Strength::Exception)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn points_at_the_first_frame_outside_the_runtime() {
        let log = "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60 at pc 0x55\n    #0 0x1 in \
            __interceptor_memcpy ../sanitizer_common/a.inc:8\n    #1 0x2 in main /w/a.c:5:3";
        let finding = cause(log, TestFailure, 1);
        assert_eq!(
            (finding.message.as_str(), place(&finding).as_str()),
            ("AddressSanitizer: heap-use-after-free", "/w/a.c:5:3")
        );
        cause("WARNING: ThreadSanitizer: data race (pid=7)", TestFailure, 1);
        cause("a.c:3:5: runtime error: signed integer overflow", TestFailure, 1);
    }

    #[test]
    fn patterns_and_survived_reports_are_no_findings() {
        harmless(
            "// CHECK: ERROR: AddressSanitizer: heap-buffer-overflow\na.c:3:5: runtime error: shift\nAll tests passed",
        );
    }

    #[test]
    fn a_builders_folder_may_be_named_after_the_sanitizer() {
        let log =
            "==7==ERROR: LeakSanitizer: detected memory leaks\n    #0 0x2 in open_till /bots/sanitizer-fast/till.c:5:3";
        assert_eq!(place(&cause(log, TestFailure, 1)), "/bots/sanitizer-fast/till.c:5:3");
    }
}
