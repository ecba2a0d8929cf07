//! Buildbot's mails and pull request comments, and the line between a pasted log and the prose around it.

use super::{Cursor, Notes, Role, Signal, StepStart};
use crate::model::{Build, Step, Verdict};
use crate::pattern::pattern;
use crate::text::{head, non_empty, push_new, starts_with_any, strip_any};

/// A fence further down than this is the log's own, not a person's.
const INTRODUCTION_LINES: u64 = 60;

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    PlainLog,
    /// In a notification, outside its excerpts.
    Prose,
    Excerpt {
        quote_depth: usize,
    },
    /// In a person's code block.
    Fenced,
    AfterFence,
}

#[derive(Default)]
pub struct Notification {
    place: Place,
    lines_read: u64,
    /// The step that the first sentence names, until its excerpt starts.
    announced: Option<(u32, String)>,
}

impl Notification {
    pub fn start_part(&mut self) {
        self.place = Place::PlainLog;
    }

    pub fn is_excerpt(&self) -> bool {
        matches!(self.place, Place::Excerpt { .. })
    }

    pub fn is_hearsay(&self) -> bool {
        self.place == Place::AfterFence
    }

    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        self.lines_read += 1;
        if self.lines_read <= 3 || self.place == Place::Prose {
            read_subject(text, &mut notes.report.build);
        }
        if self.read_opening(at, notes).is_some() {
            return Some(Role::Frame);
        }
        if let Some(step) = read_step_heading(text) {
            self.announced = None;
            // The step's state is the only sign of a timeout if the excerpt ends early.
            let tells_of_timeout = text.contains(" seconds without output") || text.ends_with("(timed out)");
            return self.start_excerpt(at, step, notes).map(|role| if tells_of_timeout { Role::Output } else { role });
        }
        let is_fence = text.starts_with("```");
        match self.place {
            Place::Excerpt { quote_depth } => {
                let is_unquoted = at.line().quote_depth < quote_depth;
                // The log is not escaped, so a fence may be its own.
                let closes = is_fence
                    && !at.after().take(50).any(|line| line.trimmed() == "```" && line.quote_depth == quote_depth);
                let is_over = is_unquoted || closes || is_fence && at.next_text() == "</details>";
                if is_over || starts_with_any(text, &["</details>", "Sincerely,"]) || is_bare_change_url(text) {
                    self.place = Place::Prose;
                    return self.read_prose(at, notes);
                }
                (text == "..." || is_fence).then_some(Role::Frame)
            }
            Place::Prose => self.read_prose(at, notes),
            Place::Fenced if is_fence => self.enter(Place::AfterFence),
            Place::AfterFence if is_fence => self.enter(Place::Fenced),
            Place::PlainLog
                if is_fence && self.lines_read <= INTRODUCTION_LINES && notes.report.build == Build::default() =>
            {
                notes.signals.push(Signal::MovedOn);
                self.enter(Place::Fenced)
            }
            _ => None,
        }
    }

    fn enter(&mut self, place: Place) -> Option<Role> {
        self.place = place;
        Some(Role::Frame)
    }

    fn start_excerpt(&mut self, at: Cursor, (number, name): (u32, String), notes: &mut Notes) -> Option<Role> {
        let step = StepStart { name, number: Some(number), status: Verdict::Failed, ..StepStart::default() };
        notes.signals.push(Signal::StepStarted(step));
        self.enter(Place::Excerpt { quote_depth: at.line().quote_depth })
    }

    /// The first sentence, which mail and HTML spread over several lines.
    fn read_opening(&mut self, at: Cursor, notes: &mut Notes) -> Option<()> {
        let start = head(at.text(), 100);
        if !start.contains(" detected ") || !(start.contains("Buildbot has") || start.contains("has been detected on"))
        {
            return None;
        }
        let rest = at.after().take(3).map(|line| line.trimmed()).take_while(|text| !text.starts_with("Full details"));
        let sentence = std::iter::once(at.text()).chain(rest).collect::<Vec<_>>().join(" ").replace('`', "");
        let (status, details) = sentence.split_once(" on builder ")?;
        let word_after = |lead: &str| Some(details.split_once(lead)?.1.split(' ').next()?.trim_end_matches('.'));
        let build = &mut notes.report.build;
        if build.builder.is_none() {
            build.builder = non_empty(details.split(' ').next()?.trim_end_matches('.'));
            build.worker = word_after(" running on ").and_then(non_empty);
            for project in word_after(" while building ").unwrap_or("").split(',').filter_map(non_empty) {
                push_new(&mut build.projects, project);
            }
            notes.signals.push(Signal::NotificationStarted);
        }
        self.announced = details.split_once(" at step ").and_then(|(_, step)| {
            let (number, name) = step.split_once(" \"")?;
            Some((number.parse().ok()?, name.split('"').next()?.to_owned()))
        });
        if let Some((number, name)) = self.announced.clone() {
            list_step(notes, Step { number, name, status: Verdict::Failed, log_line: Some(at.line().number) });
        }
        let passed = ["passing build", "restored build", "success build", "warnings build", "problem in the build"]
            .iter()
            .any(|good| status.contains(good));
        notes.signals.push(Signal::JobEnded(if passed { Verdict::Passed } else { Verdict::Failed }));
        self.place = Place::Prose;
        self.read_prose(at, notes).map(drop)
    }

    fn read_prose(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        // Someone trimmed the step's heading from the quote.
        if text.starts_with("```")
            && !at.next_text().starts_with("Step ")
            && let Some(step) = self.announced.take()
        {
            return self.start_excerpt(at, step, notes);
        }
        let build = &mut notes.report.build;
        for url in text.split([' ', '<', '>', '(', ')']).filter(|word| starts_with_any(word, &["http://", "https://"]))
        {
            read_url(url.trim_end_matches(['.', ',', '_']), build);
        }
        let field = |names: &[&str]| {
            strip_any(text, names).map(str::trim).filter(|value| *value != "(unknown)").and_then(non_empty)
        };
        build.worker =
            build.worker.take().or_else(|| field(&["Worker for this Build:", "Buildslave for this Build:", "Worker:"]));
        build.revision = build.revision.take().or_else(|| field(&["Revision:"]));
        if text.ends_with(" )")
            && let Some([number, name, result]) = pattern!(r"^(?:- )?(\d+): (.+) \( (\w+) \)$").groups(text)
        {
            let status = match result {
                "success" | "warnings" => Verdict::Passed,
                "failure" | "exception" => Verdict::Failed,
                _ => Verdict::Unknown,
            };
            list_step(
                notes,
                Step { number: number.parse().ok()?, name: name.to_owned(), status, log_line: Some(at.line().number) },
            );
        }
        Some(Role::Frame)
    }
}

fn list_step(notes: &mut Notes, step: Step) {
    if notes.report.steps.len() < crate::limits::STEPS {
        notes.report.steps.push(step);
    }
}

fn read_step_heading(text: &str) -> Option<(u32, String)> {
    let (number, rest) = text.strip_prefix("Step ")?.split_once(" (")?;
    let (name, _) = rest.split_once(") failure:")?;
    Some((number.parse().ok()?, head(name, 200).to_owned()))
}

/// A relayed comment's subject: `[list] [tag] title (PR #N)`.
fn read_subject(text: &str, build: &mut Build) {
    if build.subject.is_none() && text.ends_with(')') && text.contains(" (PR #") && !text.contains(" message: ") {
        let title = text.strip_prefix("Subject: ").unwrap_or(text);
        let without_list = title.split_once("-commits] ").map_or(title, |(_, rest)| rest);
        build.subject = non_empty(head(without_list, 300));
    }
}

fn is_bare_change_url(text: &str) -> bool {
    text.starts_with("https://github.com/") && text.contains("/pull/") && !text.contains(' ')
}

fn read_url(url: &str, build: &mut Build) {
    if let Some((builder, rest)) = url.split_once("/builds/").filter(|(builder, _)| builder.contains("builders/")) {
        let number = rest.split('/').next().unwrap_or(rest);
        if build.url.is_none() && number.parse::<u64>().is_ok() {
            build.url = Some(format!("{builder}/builds/{number}"));
            build.number = number.parse().ok();
        }
    } else if url.contains("/pull/") && build.change_url.is_none() {
        build.change_url = url.split('#').next().and_then(non_empty);
    }
}
