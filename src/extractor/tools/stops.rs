//! A job that was stopped from outside: by a time limit, by a person, or by the loss of its worker.

use super::machine::fault_in;
use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::pattern::{pattern, starting_with};

pub const RULES: &[Rule] = &[
    Rule {
        literals: &[
            "timed out", "time limit", "timeout", "no output has been", "execution took longer",
            "maximum execution time", "maximum time", "exceeds max lines", "maximum log length", "interrupted",
            "ConnectionLost", "remoteFailed", "shutdown signal", "cancel", "lost communication", "stopped hearing",
            "system failure", "Aborted by", "ABORTED", "went offline", "ClosedChannelException",
            "ChannelClosedException", "Agent was removed", "agent lost", "inactivity",
        ],
        read: read_halt,
    },
    Rule {
        literals: &["seconds without output", "(timed out)", "timeout: sending", " 124"],
        read: read_sign_of_timeout,
    },
];

fn read_halt(at: Cursor) -> Option<Clue> {
    let text = at.text().trim_start_matches("##[error]");
    let timed_out = starting_with!(
        r"command timed out: ",
        r"command exceeds max lines",
        r"No output has been received in",
        r"The job exceeded the maximum (?:time|log)",
        r"Build timed out",
        r"Timeout has been exceeded",
        r"Cancelling nested steps due to timeout",
        r"The (?:action|task|step) .*has timed out",
        r"The job .*(?:has exceeded the maximum execution|ran longer than the maximum) time",
        r"ERROR: Job failed.*execution took longer",
        r"Too long with no output",
        r"Job seems to be stuck here",
        r"E: Build killed with signal \w+ after",
        r".*Copr timeout",
        r"Timed out after \d+",
        r"The operation timed out",
    );
    let lost = starting_with!(
        r"command interrupted, attempting",
        r"remoteFailed: ",
        r".*twisted\.internet\.error\.ConnectionLost",
        r"The runner has received a shutdown signal",
        r"The operation was cancell?ed",
        r".*lost communication with the server",
        r"We stopped hearing from agent",
        r"ERROR: Job failed(?: \(system failure\)|: cancell?ed)",
        r"Aborted by ",
        r"Finished: ABORTED",
        r"Agent went offline",
        r"(?:FATAL: |Caused(?: by)?: )?[\w.$]*(?:ClosedChannelException|ChannelClosedException)",
        r".*Agent was removed$",
        r"ninja: build stopped: interrupted",
        r"# Received cancellation signal",
        r".*\(agent lost\)",
    );
    let kind = if timed_out.matches(text) { Kind::Timeout } else { lost.matches(text).then_some(Kind::WorkerLost)? };
    let kind = fault_in(text).filter(|_| text.contains("system failure")).unwrap_or(kind);
    Some(Clue::Halt(found(at, kind, text.trim_end_matches(", attempting to kill"))))
}

/// A Buildbot step's state, and the message and the exit code of `timeout`.
fn read_sign_of_timeout(at: Cursor) -> Option<Clue> {
    let text = at.text().trim_start_matches("##[error]");
    let is_sign = pattern!(
        r"^Step \d+ \(.*(?:without output|\(timed out\))|^timeout: sending signal|(?:exit code|Error) 124\.?$"
    )
    .matches(text);
    is_sign.then(|| Clue::Lead(found(at, Kind::Timeout, text).unsure(), Weight::Error))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_kill_after_a_timeout_is_not_about_memory() {
        let log = "command timed out: 9 seconds elapsed running [b'make'], attempting to kill\n\
            make: *** [a.o] Killed\nprocess killed by signal 9";
        assert_eq!(scan(log).findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Timeout]);
    }

    #[test]
    fn each_system_has_its_words() {
        cause("##[error]The action 'Build' has timed out after 5 minutes.", Timeout, 1);
        cause(
            "##[error]The runner has received a shutdown signal.\n##[error]The operation was canceled.",
            WorkerLost,
            1,
        );
        cause("ERROR: Job failed: execution took longer than 1h0m0s seconds", Timeout, 1);
    }

    #[test]
    fn a_timeout_that_is_only_mentioned_stops_nothing() {
        harmless("Using a timeout of 60 seconds\nPASS: S :: timed out.ll (1 of 1)\ntest cancelled_order ... ok");
    }
}
