//! Python tracebacks.

use crate::extractor::tools::helpers::traceback::{Raised, exception_at, frame};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "python/traceback",
        fit: Fit::Status,
        literals: &["^File \""],
        examples: &[gives(
            "  File \"gen.py\", line 3, in f\n    check(n)\nKeyError: 'n'",
            Kind::CommandError,
            ITS_LINE,
        )
        .at("gen.py:3")],
        read: Reading::With(read_first_frame),
    },
    Rule {
        name: "python/frame",
        fit: Fit::Quotation,
        literals: &[],
        examples: &[says_nothing("  File \"gen.py\", line 3, in f\n    fail(\"error: no\")")],
        read: Reading::With(read_frame),
    },
    Rule {
        name: "python/child-failed",
        fit: Fit::Exact,
        literals: &["returned non-zero exit status"],
        examples: &[fails("Command 'ninja' returned non-zero exit status 1.")],
        read: Reading::Matching(
            pattern!(r"^(?:subprocess\.CalledProcessError: )?Command .* returned non-zero exit status"),
            Meaning::Failure,
        ),
    },
])
.speaking(&DIALECT);

const DIALECT: Dialect = Dialect { read_finding: read_names, ..Dialect::PLAIN };

/// The exception may stand in the passage of any test runner.
fn read_names(finding: &mut Finding) {
    let lines = finding.evidence.iter().map(|line| &line.text).chain([&finding.message]);
    for line in lines.filter(|line| contains_any(line, &EXCEPTIONS_ABOUT_NAMES)) {
        if let Some([module]) = pattern!(r"No module named '([\w.]+)'").groups(line) {
            finding.facts.missing_module = Some(module.to_owned());
        } else if let Some([name]) =
            pattern!(r"(?:name '|has no attribute '|TypeError: (?:[\w<>]+\.)*)(\w+)(?:'|\(\))").groups(line)
        {
            finding.facts.names = vec![name.to_owned()];
        }
    }
}

const EXCEPTIONS_ABOUT_NAMES: [&str; 5] =
    ["ModuleNotFoundError: ", "ImportError: ", "NameError: ", "AttributeError: ", "TypeError: "];

fn read_frame(at: Cursor, _: &mut Notes) -> Option<Role> {
    let is_source = at.line().is_indented() && at.before().next().and_then(frame).is_some();
    let is_frame = is_source || frame(at.line()).is_some();
    (is_frame || starts_with_any(at.text(), &["Traceback (most", "During handling of", "The above exception"]))
        .then_some(Role::Quotation)
}

/// A traceback goes on until its exception, whose class may have any name.
struct Traceback;

fn read_first_frame(at: Cursor, notes: &mut Notes) -> Option<Role> {
    frame(at.line())?;
    notes.follow::<Traceback>(follow_frames);
    Some(Role::Context)
}

fn follow_frames(at: Cursor, notes: &mut Notes) -> Follow {
    if let Some(role) = read_exception(at, notes) {
        return Follow::Claim(role);
    }
    if at.before().take(3).any(|line| frame(line).is_some()) { Follow::Pass } else { Follow::Stop }
}

fn read_exception(at: Cursor, notes: &mut Notes) -> Option<Role> {
    match exception_at(at)? {
        Raised::ByChild => notes.failure(),
        Raised::Here(finding) => notes.problem(*finding, Strength::Exception),
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const FRAMES: &str = "Traceback (most recent call last):\n  File \"gen.py\", line 3, in f\n    check(error)\n  \
        File \"/usr/lib/python3.11/a.py\", line 9, in g\n    raise error\n";

    #[test]
    fn gives_the_exception_at_the_last_frame_of_the_project() {
        assert_eq!(place(&cause(&format!("{FRAMES}KeyError: 'n'"), CommandError, 6)), "gen.py:3");
        cause(&format!("{FRAMES}MemoryError"), OutOfMemory, 6);
    }

    #[test]
    fn a_childs_failure_is_no_cause() {
        let report =
            scan(&format!("{FRAMES}subprocess.CalledProcessError: Command 'ninja' returned non-zero exit status 1."));
        assert!(report.findings.is_empty() && report.verdict == crate::model::Verdict::Failed);
    }

    #[test]
    fn a_logged_traceback_may_be_survived() {
        harmless(&format!("{FRAMES}KeyError: 'n'\n[1/1] LINK till"));
    }

    #[test]
    fn a_chain_of_tracebacks_is_placed_in_the_project() {
        let log = "Traceback (most recent call last):\n  File \"/usr/lib/python3.11/socket.py\", line 9, in find\n    look()\n\
    OSError: no route\n\nDuring handling of the above exception, another exception occurred:\n\n\
    Traceback (most recent call last):\n  File \"get.py\", line 4, in f\n    get()\n  \
    File \"/usr/lib/python3.11/urllib/request.py\", line 7, in get\n    raise Gone\nGone: no route";
        assert_eq!(place(&failed(log).findings[0]), "get.py:4");
    }
}
