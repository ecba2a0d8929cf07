//! Finds what the tools in a log say went wrong, then ranks and merges it.

mod clue;
mod place;
mod rank;
mod tools;

use crate::model::{Report, Step};
use crate::parser::{Cursor, Parser, Role, Signal, Sink};
use crate::rules::Rules;
use crate::text::find;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use clue::{Clue, Rule};
use rank::Ledger;
use std::io::{self, Read};
use std::sync::LazyLock;

/// Diagnoses one log, which may come in several parts.
pub struct Scanner<'r> {
    parser: Parser,
    reader: Reader<'r>,
}

struct Reader<'r> {
    project_rules: &'r Rules,
    ledger: Ledger,
    bytes_searched: usize,
}

impl<'r> Scanner<'r> {
    pub fn new(project_rules: &'r Rules) -> Self {
        let parser = Parser::new(project_rules.adds_causes());
        Self { parser, reader: Reader { project_rules, ledger: Ledger::default(), bytes_searched: 0 } }
    }

    /// Returns the number of the part's last line, and whether the part could be read to its end.
    pub fn read(&mut self, input: &mut dyn Read) -> (u64, io::Result<()>) {
        self.parser.read(input, &mut self.reader)
    }

    /// Adds what is known from outside the text, such as a step's name or a command's exit code.
    pub fn tell(&mut self, signal: Signal) {
        self.reader.ledger.signal_between_lines(signal);
    }

    pub fn list_steps(&mut self, mut steps: Vec<Step>) {
        self.reader.ledger.list_steps(&mut steps);
    }

    pub fn finish(mut self) -> Report {
        let (report, signals) = self.parser.finish();
        signals.into_iter().for_each(|signal| self.reader.ledger.signal(signal));
        self.reader.ledger.finish(report)
    }
}

impl Sink for Reader<'_> {
    fn is_harmless(line_start: &[u8]) -> bool {
        tools::compiler::starts_warning(line_start)
    }

    fn line(&mut self, at: Cursor, role: Role, signals: &mut Vec<Signal>, report: &mut Report) {
        if self.project_rules.ignores(at.text()) {
            return signals.clear();
        }
        self.ledger.list_steps(&mut report.steps);
        self.ledger.start_line(at.line(), role);
        let clue = matches!(role, Role::Output | Role::Hearsay).then(|| self.read_clue(at)).flatten();
        self.ledger.record(at.line(), role, clue, signals);
    }
}

impl Reader<'_> {
    fn read_clue(&mut self, at: Cursor) -> Option<Clue> {
        if self.ledger.is_full()
            && find(at.text(), ": error: ").is_some()
            && tools::machine::fault_in(at.text()).is_none()
        {
            self.ledger.count_unread_error();
            return Some(Clue::Noise);
        }
        self.bytes_searched += at.text().len();
        let dispatch = if self.bytes_searched < SMALL_LOG_BYTES { &QUICK_TO_BUILD } else { &QUICK_TO_SEARCH };
        let Some(cause) = self.project_rules.cause_in(at.text()) else { return dispatch.read(at) };
        let mut finding = clue::found(at, cause.kind, at.text());
        finding.hints.extend(cause.hint.clone());
        finding.known_issue = cause.link.clone();
        Some(Clue::Cause(finding))
    }
}

/// One search over the literals of all rules.
struct Dispatch {
    rules: Vec<&'static Rule>,
    search: AhoCorasick,
    rule_of_literal: Vec<usize>,
}

/// Building the faster automaton takes as long as searching this much with the slower one.
const SMALL_LOG_BYTES: usize = 512 << 10;
static QUICK_TO_BUILD: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(AhoCorasickKind::NoncontiguousNFA));
static QUICK_TO_SEARCH: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(AhoCorasickKind::DFA));

impl Dispatch {
    fn new(kind: AhoCorasickKind) -> Self {
        let rules: Vec<&Rule> = tools::ALL.iter().copied().flatten().collect();
        assert!(rules.len() <= u128::BITS as usize, "each rule needs a bit");
        let rule_of_literal =
            rules.iter().enumerate().flat_map(|(index, rule)| rule.literals.iter().map(move |_| index)).collect();
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).prefilter(false).kind(Some(kind));
        let search = builder.build(rules.iter().flat_map(|rule| rule.literals)).expect("a small set of literals");
        Self { rules, search, rule_of_literal }
    }

    /// The first rule to claim the line wins.
    fn read(&self, at: Cursor) -> Option<Clue> {
        let hits = self.search.find_overlapping_iter(at.text());
        let mut candidates = hits.fold(0u128, |set, hit| set | 1 << self.rule_of_literal[hit.pattern().as_usize()]);
        while candidates != 0 {
            if let Some(clue) = (self.rules[candidates.trailing_zeros() as usize].read)(at) {
                return Some(clue);
            }
            candidates &= candidates - 1;
        }
        None
    }
}

#[cfg(test)]
pub mod testing {
    use super::*;
    use crate::model::{Finding, Kind, Verdict};

    pub fn scan(log: &str) -> Report {
        let rules = Rules::default();
        let mut scanner = Scanner::new(&rules);
        scanner.read(&mut log.as_bytes()).1.unwrap();
        scanner.finish()
    }

    /// The first finding of `output` in a step that failed.
    #[track_caller]
    pub fn cause(output: &str, kind: Kind, log_line: u64) -> Finding {
        let report = scan(&format!("{output}\nprogram finished with exit code 1\n"));
        let finding = report.findings.into_iter().next().expect("a finding");
        assert_eq!((finding.kind, finding.log_line), (kind, log_line), "{finding:#?}");
        finding
    }

    #[track_caller]
    pub fn harmless(output: &str) {
        let report = scan(output);
        assert!(report.verdict != Verdict::Failed && report.findings.is_empty(), "{report:#?}");
    }

    pub fn place(finding: &Finding) -> String {
        finding.location.as_ref().expect("a location").to_string()
    }

    pub fn test_names(finding: &Finding) -> Vec<&str> {
        finding.tests.iter().map(|test| test.name.as_str()).collect()
    }
}
