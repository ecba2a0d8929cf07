//! Runs the command on one revision after another, and keeps each run's log and diagnosis.

use super::process::{self, End, Limit, PASS};
use super::range::Range;
use super::scratch::Scratch;
use super::wanted::{Outcome, Wanted};
use super::{build_folders, command};
use crate::cli::output::complain;
use crate::cli::run::{Interrupts, name_of};
use crate::cli::{cache, guarded};
use crate::explain::{Change, Explainer, Span};
use crate::extractor::facts::identify;
use crate::history::is_repeatable;
use crate::input::Log;
use crate::model::{Finding, Kind, Report, Verdict};
use crate::support::git::ask;
use crate::support::text::{clipped, file_name, head};
use crate::triage::Triage;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

/// The logs of so many calls are kept.
const KEPT_CALLS: usize = 5;
const REVISION_BYTES: usize = 10;
const MESSAGE_BYTES: usize = 100;
/// A disk with less room than this may have been why a run failed.
const SPARE_BYTES: usize = 256 << 10;

pub struct Trial<'t> {
    pub scratch: Scratch,
    pub range: Rc<Range>,
    pub logs: PathBuf,
    /// Those that may answer a later question too.
    pub runs: Vec<Rc<Run>>,
    /// Of all runs, also of those that were of no use.
    pub count: usize,
    /// For the progress, as far as it can be told.
    pub runs_left: usize,
    /// A script that takes the place of the command, while one failure is looked for.
    pub narrowed: Option<String>,
    pub words: Vec<String>,
    command: &'t [OsString],
    limit: Limit,
    triage: &'t mut Triage,
    interrupts: &'t Interrupts,
}

pub struct Run {
    pub revision: String,
    pub is_narrowed: bool,
    pub end: End,
    pub log: PathBuf,
    pub report: Report,
}

impl<'t> Trial<'t> {
    pub fn prepare(
        command: &'t [OsString],
        checkout: &Path,
        span: &Span,
        triage: &'t mut Triage,
        interrupts: &'t Interrupts,
    ) -> Result<Self> {
        let words: Vec<String> = command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let mut scratch = Scratch::of(checkout)?;
        let last_commit =
            ask(checkout, &["rev-parse", &format!("{}^{{commit}}", span.tip.as_deref().unwrap_or("HEAD"))])?;
        let tip = if span.tip.is_some() { last_commit.clone() } else { scratch.repository.snapshot()? };
        scratch.move_to(&tip).context("cannot copy the checkout")?;
        let range = Rc::new(Range::read(&scratch.repository, &span.base, &last_commit, &tip)?);
        command::check_paths(&words, &scratch)?;
        build_folders::take_settings(&words, &scratch)?;

        let all_logs = cache::folder("bisect")?;
        cache::keep_newest(&all_logs, KEPT_CALLS - 1);
        let logs = cache::private_folder(&all_logs, "")?.keep();
        complain(format!("the log of each run is kept in {}", logs.display()));
        let (runs, narrowed, limit) = (Vec::new(), None, Limit::NONE);
        Ok(Self {
            scratch,
            range,
            logs,
            runs,
            count: 0,
            runs_left: 0,
            narrowed,
            words,
            command,
            limit,
            triage,
            interrupts,
        })
    }

    /// The run of that number on the revision, which is made if there are fewer.
    pub fn nth_run(&mut self, revision: &str, number: usize) -> Result<Rc<Run>> {
        if let Some(run) = self.runs.iter().filter(|run| run.revision == revision).nth(number) {
            return Ok(run.clone());
        }
        let name = self.range.name_of(revision);
        let run = match self.scratch.move_to(revision) {
            Ok(has_forgotten) => self.run_here(revision, &name, self.narrowed.clone().filter(|_| !has_forgotten))?,
            // A submodule may lack that commit.
            Err(error) => {
                self.check_room()?;
                ensure!(!self.interrupts.has_come(), "interrupted");
                complain(format!("{name} cannot be checked out: {error:#}"));
                let (end, log, report) = (End::Exited(None), PathBuf::new(), Report::default());
                Run { revision: revision.to_owned(), is_narrowed: false, end, log, report }
            }
        };
        self.runs.push(Rc::new(run));
        Ok(self.runs[self.runs.len() - 1].clone())
    }

    /// A narrowed command may ask for a goal that this commit lacks. If it says nothing, the whole one has the last word.
    pub fn outcome(&mut self, wanted: &Wanted, revision: &str, number: usize) -> Result<Outcome> {
        let run = self.nth_run(revision, number)?;
        let outcome = wanted.outcome_of(&run);
        let is_plain_error = run.report.findings.iter().any(is_repeatable) || wanted.has_test_in(&run);
        if outcome != Outcome::Hidden || !run.is_narrowed || run.end == End::PastLimit || is_plain_error {
            return Ok(outcome);
        }
        self.narrowed = None;
        self.runs.retain(|other| !Rc::ptr_eq(other, &run));
        self.outcome(wanted, revision, number)
    }

    /// On the scratch copy as it is.
    pub fn run_here(&mut self, revision: &str, name: &str, narrowed: Option<String>) -> Result<Run> {
        self.count += 1;
        self.runs_left = self.runs_left.saturating_sub(1);
        let narrowing = if narrowed.is_some() { ", for the one failure" } else { "" };
        complain(format!("run {} of about {}: {name}{narrowing}", self.count, self.count + self.runs_left));
        let log = self.logs.join(format!("{:02}-{}.log", self.count, head(revision, REVISION_BYTES)));
        let is_narrowed = narrowed.is_some();
        let command = narrowed.map_or(self.command.to_vec(), |script| vec!["sh".into(), "-c".into(), script.into()]);
        let started = Instant::now();
        let end = process::run(&command, &self.scratch.here(), &log, self.limit, self.interrupts)?;
        let time = started.elapsed();
        let report = self.diagnose(&log, end, None)?;
        let ending = match report.findings.first() {
            _ if end == End::PastLimit => "it took too long, and was stopped".to_owned(),
            Some(first) if end != PASS => format!("failed: {}", clipped(&first.message, MESSAGE_BYTES)),
            _ => "passed".to_owned(),
        };
        complain(format!("  {ending} ({:.1} s)", time.as_secs_f32()));
        if end != PASS {
            self.check_room()?;
        }
        if self.count == 1 {
            self.limit = Limit::after(time, report.findings.first().is_some_and(|first| first.tests.is_empty()));
            if let End::Exited(code) = end
                && end != PASS
            {
                command::check_failure(&self.words, code, &report, &self.scratch)?;
            }
        }
        Ok(Run { revision: revision.to_owned(), is_narrowed, end, log, report })
    }

    /// A full disk fails any command in any words.
    fn check_room(&self) -> Result<()> {
        for (folder, variable) in [(self.scratch.root(), "TMPDIR"), (&self.logs, "XDG_CACHE_HOME")] {
            let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![0; SPARE_BYTES]));
            written.with_context(|| {
                format!("{} is full; make room, or set {variable} to another disk", folder.display())
            })?;
        }
        Ok(())
    }

    /// With the fix and the commands. The run must be the latest, since the trees must be as it left them.
    pub fn explained(&mut self, run: &Run, change: Change) -> Result<Report> {
        let mut report = self.diagnose(&run.log, run.end, Some(change))?;
        report.kept_log = Some(run.log.display().to_string());
        Ok(report)
    }

    fn diagnose(&mut self, log: &Path, end: End, change: Option<Change>) -> Result<Report> {
        let here = self.scratch.here();
        let build = match &build_folders::in_copy(&self.scratch)[..] {
            [] => ".".into(),
            [(nearest, _), ..] => Path::new(".").join(nearest.strip_prefix(&here).unwrap_or(nearest)),
        };
        let build = build.strip_prefix(".").ok().filter(|inner| !inner.as_os_str().is_empty()).unwrap_or(&build);
        // Advice searches the whole checkout, and only one run needs it.
        let source = change.as_ref().map(|_| self.scratch.root());
        self.triage.explainer = Explainer::new(source, Some(build), change);
        self.triage.explainer.command = self.words.clone();
        let (name, output) = (name_of(&self.words), File::open(log)?);
        let verdict = || if end == PASS { Verdict::Passed } else { Verdict::Failed };
        // The commands of a report start from the current folder.
        let users_folder = std::env::current_dir()?;
        std::env::set_current_dir(&here)?;
        let result = guarded(&name, || self.triage.diagnose_log(Log::of_command(&name, output, verdict))).remove(0);
        std::env::set_current_dir(users_folder)?;
        let mut report = result?;
        if end != PASS && report.findings.is_empty() {
            report.findings.push(bare_failure(file_name(&self.words[0]), end, &report));
        }
        Ok(report)
    }
}

/// Where the output shows no cause, the way in which the command ends stands for one.
fn bare_failure(program: &str, end: End, report: &Report) -> Finding {
    let message = match end {
        End::Exited(Some(code)) => format!("{program} ended with exit code {code}"),
        _ => format!("{program} was ended by a signal"),
    };
    let mut finding = Finding {
        kind: Kind::CommandError,
        message,
        log_line: report.last_lines.last().map_or(1, |line| line.log_line),
        evidence: report.last_lines.clone(),
        rule: "run/ending".to_owned(),
        ..Finding::default()
    };
    identify(&mut finding);
    finding
}
