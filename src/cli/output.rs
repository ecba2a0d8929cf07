//! Writes the diagnosis to standard output and to files, and problems to standard error.

use super::args::Options;
use crate::model::{Diagnosis, Report};
use crate::reporter::{self, View};
use anyhow::{Context, Result};
use clap::ColorChoice;
use std::io::{self, IsTerminal, Write};

const PLAIN_WIDTH: usize = 100;
const MOST_WARNINGS: usize = 20;

/// Messages can quote a log, so they are disarmed like any other output.
pub fn complain(message: impl std::fmt::Display) {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "buildtriage: {}", reporter::inert(&format!("{message:#}")));
}

/// A reader that has gone away is not an error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("standard output"),
        _ => Ok(()),
    }
}

/// How the diagnosis shares standard output with the build.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Alone,
    /// It follows the build's own output, and has nothing to add to a plain pass.
    AfterBuild {
        at_line_start: bool,
    },
}

/// Returns whether everything could be written.
pub fn deliver(diagnosis: &Diagnosis, options: &Options, sharing: Sharing) -> bool {
    let is_news = diagnosis.shows_failure() || diagnosis.reports.iter().any(Report::tested_nothing);
    let mut results = Vec::new();
    for (format, path) in &options.output {
        let view = View { all: options.all, colour: false, width: PLAIN_WIDTH };
        let written = reporter::render(*format, diagnosis, view).and_then(|text| Ok(std::fs::write(path, text)?));
        results.push(written.with_context(|| format!("cannot write {}", path.display())));
    }
    if sharing == Sharing::Alone || is_news {
        let lead = if sharing == (Sharing::AfterBuild { at_line_start: false }) { "\n" } else { "" };
        results.push(
            reporter::render(options.format, diagnosis, screen(options))
                .and_then(|text| print(format!("{lead}{text}").as_bytes())),
        );
        warn(diagnosis, options.all);
    }
    results.into_iter().filter_map(Result::err).map(complain).count() == 0
}

fn warn(diagnosis: &Diagnosis, all: bool) {
    let mut warnings = diagnosis
        .reports
        .iter()
        .flat_map(|report| report.warnings.iter().map(|warning| format!("warning: {}: {warning}", report.input)));
    warnings.by_ref().take(if all { usize::MAX } else { MOST_WARNINGS }).for_each(complain);
    match warnings.count() {
        0 => {}
        rest => complain(format!("{rest} more warnings; --all shows them")),
    }
}

fn screen(options: &Options) -> View {
    let is_terminal = io::stdout().is_terminal();
    let wants_none = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let colour =
        options.color == ColorChoice::Always || options.color == ColorChoice::Auto && is_terminal && !wants_none;
    // The view decides; the crate's own guess would overrule --color always.
    colored::control::set_override(true);
    let columns =
        terminal_size::terminal_size().filter(|_| is_terminal).map(|(width, _)| usize::from(width.0).clamp(60, 160));
    View { all: options.all, colour, width: columns.unwrap_or(PLAIN_WIDTH) }
}
