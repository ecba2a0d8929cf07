//! Writes the diagnosis to standard output and to files, and problems to standard error.

use super::args::Flags;
use super::{checkout, destination, secrets};
use crate::input::Source;
use crate::input::services::comment::{self, Comment};
use crate::model::{Diagnosis, Report, Verdict};
use crate::reporter::{self, Checkout, Format, View};
use anyhow::{Context, Result, ensure};
use clap::ColorChoice;
use same_file::Handle;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

/// Columns for a file or a pipe.
const PLAIN_WIDTH: usize = 100;
/// On a terminal: with fewer columns the labels leave no room, and longer lines are hard to read.
const LEAST_WIDTH: usize = 60;
const MOST_WIDTH: usize = 160;
/// More would push the diagnosis off the screen.
const MOST_WARNINGS: usize = 20;
/// Between two attempts to write to a full stream that does not block.
const PAUSE: Duration = Duration::from_millis(1);
/// In place of a path.
const STDOUT_NAME: &str = "-";

/// Messages can quote a log, so they are disarmed like any other output.
pub fn complain(message: impl std::fmt::Display) {
    let message = secrets::redact_text(format!("{message:#}"));
    let line = format!("buildtriage: {}\n", reporter::inert(&message));
    // There is nowhere left to report a closed standard error.
    let _ = write_patiently(io::stderr().lock(), line.as_bytes());
}

/// A reader that has gone away is not an error.
pub fn print(bytes: &[u8]) -> Result<()> {
    match write_patiently(io::stdout().lock(), bytes) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("standard output"),
        _ => Ok(()),
    }
}

/// Writes and flushes. Any process that shares the stream, such as Node or ssh, may have made it non-blocking.
pub fn write_patiently(mut stream: impl Write, mut bytes: &[u8]) -> io::Result<()> {
    loop {
        let written = if bytes.is_empty() { stream.flush().map(|()| 0) } else { stream.write(bytes) };
        match written {
            Ok(_) if bytes.is_empty() => return Ok(()),
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => std::thread::sleep(PAUSE),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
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
pub fn deliver(diagnosis: &Diagnosis, flags: &Flags, sources: &[Source], sharing: Sharing) -> bool {
    let checkout =
        if flags.formats().any(Format::has_positions) { checkout::find(sources, flags) } else { Checkout::default() };
    let render = |format, view| reporter::render(format, diagnosis, view, &checkout);
    let mut errors = Vec::new();
    let mut printed = Vec::new();
    for (format, path) in flags.reports() {
        if path.as_os_str() == STDOUT_NAME {
            printed.push(format);
            continue;
        }
        let written = render(format, plain_view(flags)).and_then(|text| write_file(path, &text, flags, sources));
        errors.extend(written.with_context(|| format!("cannot write {}", path.display())).err());
    }
    let is_news = diagnosis.shows_failure()
        || diagnosis.reports.iter().any(|report| report.tested_nothing() || !report.unread.is_empty())
        || flags.format == Format::Text && diagnosis.reports.iter().any(|report| !report.new_warnings.is_empty());
    // Where nothing could be read, standard error has told a person all that there is.
    let is_said = flags.format == Format::Text && diagnosis.reports.is_empty() && !diagnosis.unread.is_empty();
    // `FORMAT=-` takes the place of the default, which would spoil it for a program.
    let is_replaced = printed.contains(&flags.format) || flags.format == Format::Text && !printed.is_empty();
    if (sharing == Sharing::Alone || is_news) && !is_replaced && !is_said {
        printed.insert(0, flags.format);
    }
    if !printed.is_empty() {
        let texts: Result<String> = printed.iter().map(|format| render(*format, stdout_view(flags))).collect();
        let start = if sharing == (Sharing::AfterBuild { at_line_start: false }) { "\n" } else { "" };
        errors.extend(texts.and_then(|text| print(format!("{start}{text}").as_bytes())).err());
        warn(diagnosis, flags.all);
    }
    if flags.comment
        && let Err(error) = render(Format::Markdown, plain_view(flags)).and_then(|text| keep_comment(diagnosis, &text))
    {
        complain(format!("warning: no comment was written: {error:#}"));
    }
    for error in &errors {
        complain(error);
    }
    errors.is_empty()
}

/// Only a pass that ran its tests shows that a failure is gone. Anything less leaves the comment as it is.
fn keep_comment(diagnosis: &Diagnosis, markdown: &str) -> Result<()> {
    match reporter::verdict(diagnosis) {
        Verdict::Failed => comment::keep(Comment::Write(markdown)),
        Verdict::Passed if diagnosis.reports.iter().any(Report::tested_nothing) => Ok(()),
        Verdict::Passed => {
            comment::keep(Comment::Rewrite(&format!("{markdown}The failure that stood here is gone.\n")))
        }
        Verdict::Unknown => Ok(()),
    }
}

fn write_file(path: &Path, text: &str, flags: &Flags, sources: &[Source]) -> Result<()> {
    ensure!(!is_input(path, flags, sources), "it is one of the inputs");
    Ok(destination::write(path, text.as_bytes())?)
}

/// By any name. A baseline is not counted: this run's report may be meant as the next one's.
fn is_input(path: &Path, flags: &Flags, sources: &[Source]) -> bool {
    // Opening a named pipe could wait for ever.
    let open = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
    let Some(output) = open(path) else { return false };
    let logs = sources.iter().filter_map(|source| match source {
        Source::File(path) => open(path),
        Source::Stdin => Handle::stdin().ok(),
        _ => None,
    });
    let others = flags.diff.iter().chain(&flags.rules).filter_map(|path| open(path));
    logs.chain(others).any(|input| input == output)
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
    View {
        all: flags.all,
        why: flags.why,
        context,
        colour: false,
        width: PLAIN_WIDTH,
        wraps: false,
        lines: flags.lines.unwrap_or(reporter::DEFAULT_LINES),
        has_checkout: flags.source.is_some(),
    }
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
        view.wraps = true;
        view.width = usize::from(columns.0).clamp(LEAST_WIDTH, MOST_WIDTH);
    }
    view
}

fn environment_forbids_colour() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}
