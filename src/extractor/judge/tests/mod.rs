//! One test for each mechanism of the judge. Where a mechanism has a reach, both sides of it are tried.

mod edges;
mod effects;
mod guesses;
mod limits;
mod merge;
mod open_work;
mod order;
mod passages;
mod scopes;
mod script;
mod steps;
mod test_output;
mod traits;
mod verdict;

use crate::extractor::Options;
use crate::extractor::testing::*;
use crate::model::Kind::*;
use crate::model::{Confidence, Finding, Report, Verdict};
use script::{play, reading};

const ERROR: &str = "a.c:1:1: error: no name 'n'";
const OTHER_ERROR: &str = "b.c:2:2: error: no type 't'";
const STOPPED: &str = "ninja: build stopped: subcommand failed.";
const EXIT_1: &str = "program finished with exit code 1";

fn quiet(count: usize) -> String {
    "packing a picture\n".repeat(count)
}

#[track_caller]
fn assert_says(why: &[String], words: &str) {
    assert!(why.iter().any(|reason| reason.contains(words)), "no {words:?} in {why:?}");
}

fn top(report: &Report) -> &Finding {
    &report.findings[0]
}

fn actions(steps: &[(&str, bool)]) -> Report {
    let mut log = String::new();
    for (output, has_failed) in steps {
        log += &format!("##[group]Run a\n##[endgroup]\n{output}\n");
        if *has_failed {
            log += "##[error]Process completed with exit code 1.\n";
        }
    }
    scan(&log)
}

fn verdict(script: &str) -> Verdict {
    play(script).verdict
}

/// Those of the finding or the loser at this line.
#[track_caller]
fn reasons_at(report: &Report, log_line: u64) -> String {
    let findings = report.findings.iter().map(|finding| (finding.log_line, &finding.why));
    let mut all = findings.chain(report.passed_over.iter().map(|lost| (lost.log_line, &lost.why)));
    all.find(|(line, _)| *line == log_line).expect("a candidate").1.join("; ")
}
