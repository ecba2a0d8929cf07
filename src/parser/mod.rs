//! Cleans a log's lines and finds its structure: jobs, steps, commands and edges.
//! It knows nothing of any compiler's messages.

mod actions;
mod buildbot;
mod ci;
mod clean;
mod gate;
mod gn_bot;
mod line;
mod make;
mod ninja;
mod notification;
mod rejoin;
mod shell;
mod signal;
mod split;
mod target;

pub use line::{Channel, Cursor, Line};
pub use signal::{Role, Signal, StepStart};

use crate::limits::LINE_BYTES;
use crate::model::Report;
use crate::text::counted;
use clean::Cleaner;
use gate::Block;
use line::Window;
use rejoin::Rejoiner;
use split::Splitter;
use std::io::{self, Read};

/// Receives the parsed log, in order.
pub trait Sink {
    /// Whether an alarm word after this start of a line can be disregarded.
    fn is_harmless(line_start: &[u8]) -> bool;

    /// Called for every line, with the signals that it gave and the facts so far.
    fn line(&mut self, at: Cursor, role: Role, signals: &mut Vec<Signal>, report: &mut Report);
}

/// What the parsers of the single formats write to.
#[derive(Default)]
struct Notes {
    signals: Vec<Signal>,
    report: Report,
    /// Where Buildbot ran its first command, which by default is the checkout.
    work_directory: Option<String>,
}

impl Notes {
    /// Records the signal of a line that has nothing else to say.
    fn signal(&mut self, signal: Signal) -> Option<Role> {
        self.signals.push(signal);
        Some(Role::Context)
    }
}

#[derive(Default)]
struct Structure {
    notes: Notes,
    notification: notification::Notification,
    buildbot: buildbot::Buildbot,
    gn_bot: gn_bot::GnBot,
    actions: actions::Actions,
    ci: ci::Ci,
    ninja: ninja::Ninja,
    make: make::Make,
    shell: shell::Shell,
}

impl Structure {
    /// Wrappers nest, so the outermost gets the first look.
    fn read(&mut self, at: Cursor, sink: &mut impl Sink) {
        let notes = &mut self.notes;
        let role = (self.notification.read(at, notes))
            .or_else(|| self.actions.read(at, notes))
            .or_else(|| self.buildbot.read(at, notes, self.notification.is_excerpt()))
            .or_else(|| self.gn_bot.read(at, notes))
            .or_else(|| self.ci.read(at, notes))
            .or_else(|| self.ninja.read(at, notes))
            .or_else(|| self.make.read(at, notes))
            .or_else(|| self.shell.read(at, notes))
            .unwrap_or(Role::Output);
        let role = if role == Role::Output && self.notification.is_hearsay() { Role::Hearsay } else { role };
        sink.line(at, role, &mut notes.signals, &mut notes.report);
    }
}

/// Reads one log, which may come in several parts. Lines are numbered through all of them.
#[derive(Default)]
pub struct Parser {
    splitter: Splitter,
    window: Window,
    structure: Structure,
    reads_every_block: bool,
}

impl Parser {
    /// A project's own patterns need not hold an alarm word, so with them no block may be skipped.
    pub fn new(reads_every_block: bool) -> Self {
        Self { reads_every_block, ..Self::default() }
    }

    /// Returns the number of the part's last line, and whether the part could be read to its end.
    pub fn read<S: Sink>(&mut self, input: &mut dyn Read, sink: &mut S) -> (u64, io::Result<()>) {
        let Self { splitter, window, structure, reads_every_block } = self;
        structure.notification.start_part();
        let mut layout: Option<(Cleaner, Rejoiner)> = None;
        let mut last_line = 0;
        let mut take = |block: Option<Block>| {
            let (cleaner, rejoiner) = layout.get_or_insert_with(|| {
                let sample = String::from_utf8_lossy(if let Some(Block::Parse(bytes)) = block { bytes } else { b"" });
                (Cleaner::for_sample(&sample), Rejoiner::for_sample(&sample))
            });
            let mut visit = |at: Cursor| structure.read(at, sink);
            let mut push = |number: u64, raw: &str| {
                if let Some(line) = cleaner.clean(number, raw).and_then(|cleaned| rejoiner.push(cleaned)) {
                    window.push(line, &mut visit);
                }
            };
            match block {
                Some(Block::Parse(bytes)) => return splitter.feed(bytes, &mut push),
                Some(Block::Skip(bytes)) => splitter.skip(bytes),
                None => last_line = splitter.finish(&mut push),
            }
            if let Some(line) = rejoiner.take() {
                window.push(line, &mut visit);
            }
            window.drain(&mut visit);
            if block.is_some() && structure.notes.signals.is_empty() {
                structure.notes.signals.push(Signal::Gap);
            }
        };
        let outcome = gate::for_each_block(
            input,
            |bytes| *reads_every_block || gate::has_alarm(bytes, S::is_harmless),
            |block| take(Some(block)),
        );
        take(None);
        (last_line, outcome)
    }

    /// The facts that the structure gave, and the signals that only the end of the log can give.
    pub fn finish(mut self) -> (Report, Vec<Signal>) {
        let notes = &mut self.structure.notes;
        self.structure.gn_bot.finish(notes);
        notes.report.build.source_root = notes.report.build.source_root.take().or(notes.work_directory.take());
        if self.splitter.cut_lines > 0 {
            let lines = counted(self.splitter.cut_lines, "line");
            let (limit, dropped) = (LINE_BYTES >> 10, self.splitter.dropped_bytes);
            notes.report.warnings.push(format!("{lines} cut at {limit} KiB; {dropped} bytes were left out"));
        }
        (self.structure.notes.report, self.structure.notes.signals)
    }
}
