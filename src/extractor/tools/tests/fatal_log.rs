//! Failed CHECKs and other fatal log messages of glog, Abseil, Chromium and V8.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "glog/fatal",
        fit: Fit::Exact,
        literals: &["^F0", "^F1", "^F2"],
        examples: &[gives(
            "F0102 10:11:12.123456  77 cart.cc:12] Check failed: n > 0",
            Kind::CommandError,
            "Check failed: n > 0",
        )
        .at("cart.cc:12")],
        read: Reading::With(read_glog),
    },
    Rule {
        name: "chromium/fatal",
        fit: Fit::Exact,
        literals: &[":FATAL:", "^[FATAL:"],
        examples: &[
            gives(
                "[7:7:0102/101112.123:FATAL:cart.cc(12)] Check failed: n > 0.",
                Kind::CommandError,
                "Check failed: n > 0.",
            )
            .at("cart.cc:12"),
            gives("[FATAL:shop/cart.cc:12] NOTREACHED hit.", Kind::CommandError, "NOTREACHED hit.")
                .at("shop/cart.cc:12"),
        ],
        read: Reading::With(read_chromium),
    },
    Rule {
        name: "v8/fatal",
        fit: Fit::Exact,
        literals: &["^# Fatal error in"],
        examples: &[gives(
            "# Fatal error in ../../src/heap.cc, line 12\n# Check failed: n > 0.",
            Kind::CommandError,
            "Check failed: n > 0.",
        )
        .at("../../src/heap.cc:12")],
        read: Reading::With(read_v8),
    },
    Rule {
        name: "glog/stack",
        fit: Fit::Exact,
        literals: &["^*** Check failure stack trace", "^#FailureMessage Object", "^==== C stack trace"],
        examples: &[says_nothing("*** Check failure stack trace: ***")],
        read: Reading::Literal(Meaning::Aside),
    },
]);

/// Death tests and supervised children abort in the same words, so it is no proof that the build failed.
fn note_abort(finding: Finding, notes: &mut Notes) -> Option<Role> {
    let shared_reason = Some(format!("{} {:?}", finding.message, finding.location));
    notes.state_problem(Problem { shared_reason, ..Problem::new(finding, Strength::Telling) })
}

fn read_glog(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, message] = pattern!(r"^F\d{4,8} [\d:.]+ +\w+ (\S+):(\d+)\] (.*)").groups(at.text())?;
    note_abort(found(at, Kind::CommandError, message).located(file, line, ""), notes)
}

fn read_chromium(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, message] = pattern!(r"\[(?:[\d:/.]+:)?FATAL:([^\s(\]]+)[(:](\d+)\)?\] (.*)").groups(at.text())?;
    note_abort(found(at, Kind::CommandError, message).located(file, line, ""), notes)
}

fn read_v8(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line] = pattern!(r"^# Fatal error in:? (.*), line (\d+)$").groups(at.text())?;
    let message = at.next_text().strip_prefix("# ").unwrap_or(at.text());
    note_abort(found(at, Kind::CommandError, message).located(file, line, "").quoting(at.after().take(1)), notes)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn each_style_gives_its_place() {
        let log = "F0000 00:00:1700000000.123456    77 cart.cc:12] Check failed: n > 0";
        assert_eq!(place(&cause(log, CommandError, 1)), "cart.cc:12");
        let log = "[7:7:0102/101112.123:FATAL:cart.cc(12)] Check failed: n > 0.";
        assert_eq!(place(&cause(log, CommandError, 1)), "cart.cc:12");
        let log = "#\n# Fatal error in src/heap.cc, line 12\n# Check failed: n > 0.";
        assert_eq!(place(&cause(log, CommandError, 2)), "src/heap.cc:12");
    }

    #[test]
    fn a_death_test_that_passes() {
        harmless(
            "[ RUN      ] Cart.Dies\nF0102 10:11:12.123456  77 cart.cc:12] Check failed: n > 0\n[       OK ] Cart.Dies (1 ms)",
        );
    }
}
