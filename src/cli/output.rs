//! Writes the diagnosis to standard output and to files, and problems to standard error.

use super::args::Flags;
use super::secrets;
use crate::model::{Diagnosis, Report};
use crate::reporter::{self, Format, View};
use anyhow::{Context, Result};
use clap::ColorChoice;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// Columns for a file or a pipe.
const PLAIN_WIDTH: usize = 100;
/// On a terminal: with fewer columns the labels leave no room, and longer lines are hard to read.
const LEAST_WIDTH: usize = 60;
const MOST_WIDTH: usize = 160;
/// More would push the diagnosis off the screen.
const MOST_WARNINGS: usize = 20;

/// Messages can quote a log, so they are disarmed like any other output.
pub fn complain(message: impl std::fmt::Display) {
    let message = secrets::redact_text(format!("{message:#}"));
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "buildtriage: {}", reporter::inert(&message));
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

/// Writes every output that it can, and returns whether that was all of them.
pub fn deliver(diagnosis: &Diagnosis, flags: &Flags, sharing: Sharing) -> bool {
    let mut errors = Vec::new();
    for (format, path) in &flags.output {
        if let Err(error) = write_file(path, *format, diagnosis, flags) {
            errors.push(error.context(format!("cannot write {}", path.display())));
        }
    }
    let is_news = diagnosis.shows_failure() || diagnosis.reports.iter().any(Report::tested_nothing);
    if sharing == Sharing::Alone || is_news {
        if let Err(error) = write_stdout(diagnosis, flags, sharing) {
            errors.push(error);
        }
        warn(diagnosis, flags.all);
    }
    for error in &errors {
        complain(error);
    }
    errors.is_empty()
}

fn write_file(path: &Path, format: Format, diagnosis: &Diagnosis, flags: &Flags) -> Result<()> {
    let text = reporter::render(format, diagnosis, plain_view(flags))?;
    Ok(std::fs::write(path, text)?)
}

fn write_stdout(diagnosis: &Diagnosis, flags: &Flags, sharing: Sharing) -> Result<()> {
    let mut text = reporter::render(flags.format, diagnosis, stdout_view(flags))?;
    if let Sharing::AfterBuild { at_line_start: false } = sharing {
        text.insert(0, '\n');
    }
    print(text.as_bytes())
}

fn warn(diagnosis: &Diagnosis, all: bool) {
    let mut count = 0;
    for report in &diagnosis.reports {
        for warning in &report.warnings {
            count += 1;
            if all || count <= MOST_WARNINGS {
                complain(format!("warning: {}: {warning}", report.input));
            }
        }
    }
    if !all && count > MOST_WARNINGS {
        complain(format!("{} more warnings; --all shows them", count - MOST_WARNINGS));
    }
}

fn plain_view(flags: &Flags) -> View {
    let context = flags.context.unwrap_or(0) > 0;
    View { all: flags.all, why: flags.why, context, colour: false, width: PLAIN_WIDTH }
}

fn stdout_view(flags: &Flags) -> View {
    let mut view = plain_view(flags);
    let is_terminal = io::stdout().is_terminal();
    view.colour = match flags.color {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => is_terminal && !environment_forbids_colour(),
    };
    // The view decides; the crate's own guess would overrule --color always.
    colored::control::set_override(true);
    if is_terminal && let Some((columns, _)) = terminal_size::terminal_size() {
        view.width = usize::from(columns.0).clamp(LEAST_WIDTH, MOST_WIDTH);
    }
    view
}

fn environment_forbids_colour() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}
