//! Gives each line of a log to the rules that may read it, and what they make of it to the judge.

mod dispatch;
pub mod facts;
mod judge;
pub mod project_rules;
#[cfg(test)]
mod rule_tests;
mod search;
pub mod test_output;
#[cfg(test)]
pub mod testing;
mod threads;
mod tools;

use crate::extractor::project_rules::ProjectRules;
use crate::model::{Report, Verdict};
use crate::parser::lines::{Block, Chunker, Rest, Splitter, Window};
use crate::parser::{Cursor, Event, Role};
use dispatch::{Dispatcher, Rulebook};
use judge::Judge;
use judge::passing_run::{self, LineKeys};
#[cfg(feature = "trainer")]
pub use judge::trainer::train;
use std::io::{self, Read};
use std::sync::Arc;
pub use tools::compilers::{WARNING_MARK, warning_in};
pub use tools::helpers::faults::fault_of;

/// Does on another core what would otherwise hold up the first log. Nothing waits for it, and it may fail to start.
pub fn prepare_in_background() {
    let _ = std::thread::Builder::new().spawn(|| {
        Rulebook::built_in();
        tools::helpers::salience::compile_patterns();
        tools::helpers::vague_line::compile_patterns();
    });
}

#[derive(Default)]
pub struct Options {
    pub rules: ProjectRules,
    /// Lines to keep on either side of each finding.
    pub context_lines: usize,
    /// Whether the report lists the best candidates that lost.
    pub keeps_passed_over: bool,
    /// Whether the report of a log that passed has the keys of its lines.
    pub keeps_line_keys: bool,
    /// Those of the baseline.
    pub passing_lines: Arc<LineKeys>,
}

/// Diagnoses one log, which may come in several parts. Lines are numbered through all of them.
pub struct Extractor<'o> {
    chunker: Chunker,
    splitter: Splitter,
    window: Window,
    reader: LineReader<'o>,
    /// By default as many as suit the machine.
    workers: Option<usize>,
}

/// All that works on clean lines. It shares no cache line with the splitter, which another thread may be using.
#[repr(align(128))]
struct LineReader<'o> {
    options: &'o Options,
    dispatcher: Dispatcher<'o>,
    judge: Judge,
    /// Kept for its memory.
    events: Vec<Event>,
    line_keys: LineKeys,
}

impl<'o> Extractor<'o> {
    pub fn new(options: &'o Options) -> Self {
        Self::with_rulebook(options, Rulebook::built_in())
    }

    fn with_rulebook(options: &'o Options, rulebook: &'static Rulebook) -> Self {
        let reader = LineReader {
            options,
            dispatcher: Dispatcher::new(rulebook, &options.rules),
            judge: Judge::new(options.context_lines, options.passing_lines.clone()),
            events: Vec::new(),
            line_keys: LineKeys::new(),
        };
        Self {
            chunker: Chunker::new(),
            splitter: Splitter::new(rulebook.vocabulary()),
            window: Window::default(),
            reader,
            workers: None,
        }
    }

    /// Reads one part. An error comes after the lines before it have been judged.
    pub fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        self.window.clear();
        self.reader.dispatcher.start_part();
        let outcome = match self.chunker.read(input, Vec::new()) {
            (chunk, Rest::End(outcome)) => {
                let mut block = Block::default();
                self.splitter.split(chunk, &mut block);
                self.reader.dispatcher.search.iter().for_each(|search| search.search(&mut block));
                self.window.push(block, &mut |at| self.reader.read_line(at));
                outcome
            }
            (first, Rest::More) => self.read_in_threads(input, first),
        };
        self.window.drain(&mut |at| self.reader.read_line(at));
        outcome
    }

    pub fn lines_read(&self) -> u64 {
        self.splitter.lines_read()
    }

    pub fn note_wrapped_command(&mut self, command: &str) {
        self.reader.dispatcher.note_wrapped_command(command);
    }

    /// Adds what is known from outside the text, such as the name of the next part's step.
    pub fn tell(&mut self, mut event: Event) {
        if let Event::Problem(problem) = &mut event {
            tools::helpers::faults::adopt_fault(problem);
        }
        let LineReader { dispatcher, judge, .. } = &mut self.reader;
        judge.hear_between_lines(event, self.window.last(), dispatcher);
    }

    /// `stated` is the verdict that is known from outside the text, which overrules it.
    pub fn finish(self, stated: Verdict) -> Report {
        let LineReader { options, mut dispatcher, judge, line_keys, .. } = self.reader;
        let mut report = judge.finish(stated, self.window.last(), &mut dispatcher);
        if !options.keeps_passed_over {
            report.passed_over.clear();
        }
        if report.verdict == Verdict::Passed {
            report.line_keys = line_keys;
        }
        let facts = dispatcher.into_facts();
        report.build = facts.build;
        report.build.source_root = report.build.source_root.take().or(facts.work_directory);
        report.gn_analyze = facts.gn_analyze;
        report.test_count = facts.test_count;
        report.recovered_tests = facts.recovered_tests;
        report.recovered_tests.retain(|test| report.findings.iter().all(|finding| !finding.tests.contains(test)));
        report.kept_going = facts.kept_going;
        report.is_sandboxed = facts.is_sandboxed;
        report.skipped = facts.skipped;
        report.warnings.splice(0..0, facts.warnings.into_iter().chain(self.splitter.warning()));
        report.findings.iter_mut().for_each(self::facts::identify);
        report
    }
}

/// What the trainer learns from. Without all rules, only the wrappers and what holds for any tool are known.
#[cfg(feature = "trainer")]
fn guesses_in(log: &str, has_all_rules: bool) -> Vec<judge::trainer::Guess> {
    static GENERAL: std::sync::LazyLock<Rulebook> = std::sync::LazyLock::new(Rulebook::without_tools);
    let options = Options::default();
    let mut extractor = Extractor::with_rulebook(&options, if has_all_rules { Rulebook::built_in() } else { &GENERAL });
    extractor.reader.judge.fitting = judge::Fitting::Kept;
    extractor.read(&mut log.as_bytes()).expect("a string can be read");
    extractor.reader.judge.into_guesses(extractor.window.last(), &mut extractor.reader.dispatcher)
}

impl LineReader<'_> {
    /// Returns how many of the next lines need not be read.
    #[inline(always)]
    fn read_line(&mut self, at: Cursor) -> usize {
        let keeps_key = self.options.keeps_line_keys && self.line_keys.len() < passing_run::MOST_LINES;
        if keeps_key {
            self.line_keys.insert(passing_run::key_of(at.text()));
        }
        let has_events = self.dispatcher.read(at);
        self.judge.see(at, &mut self.dispatcher);
        if has_events {
            self.judge_events(at);
            let skimmed = self.dispatcher.skim(at);
            if skimmed > 0 {
                return skimmed;
            }
        }
        if keeps_key || !self.dispatcher.needs_only_hits() {
            return 0;
        }
        at.lines_without_hits().min(self.judge.lines_it_can_miss(at))
    }

    #[inline(always)]
    fn judge_events(&mut self, at: Cursor) {
        if self.options.rules.has_ignores() && self.options.rules.ignores(at.text()) {
            at.line().set_role(Role::Context);
            self.dispatcher.take_events(&mut self.events);
        } else if !self.dispatcher.offer_sole_event(|event| self.judge.hear_if_routine(event, at)) {
            self.pass_on_events(at);
        }
    }

    #[inline(never)]
    fn pass_on_events(&mut self, at: Cursor) {
        self.dispatcher.take_events(&mut self.events);
        for event in self.events.drain(..) {
            self.judge.hear(event, at, &mut self.dispatcher);
        }
    }
}
