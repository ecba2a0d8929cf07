//! Buildbot's mails and pull request comments, and the line between a pasted log and the prose around it.

use crate::model::Build;
use crate::parser::prelude::*;
use crate::support::text::push_new;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "notification/opening",
        fit: Fit::Status,
        literals: &["Buildbot has detected ", "has been detected on"],
        examples: &[
            fails("The Buildbot has detected a new failure on builder shop while building shop."),
            fails("A failed build has been detected on builder shop while building shop."),
        ],
        read: Reading::With(read_opening),
    },
    Rule {
        name: "notification/step",
        fit: Fit::Markup,
        literals: &[
            "^Step 0", "^Step 1", "^Step 2", "^Step 3", "^Step 4", "^Step 5", "^Step 6", "^Step 7", "^Step 8",
            "^Step 9",
        ],
        examples: &[fails("Step 6 (compile) failure: build (failure)")],
        read: Reading::With(read_step_heading),
    },
    Rule {
        name: "notification/subject",
        fit: Fit::Status,
        literals: &[" (PR #"],
        examples: &[says_nothing("[llvm-commits] [llvm] Fix a crash (PR #12)")],
        read: Reading::With(read_first_lines),
    },
    Rule {
        name: "notification/fence",
        fit: Fit::Markup,
        literals: &["^```"],
        examples: &[says_nothing("It fails like this:\n```")],
        read: Reading::With(read_first_fence),
    },
]);

/// A fence further down than this is the log's own, not a person's.
const INTRODUCTION_LINES: u64 = 60;
const SUBJECT_LINES: u64 = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    PlainLog,
    /// In a notification, outside its excerpts.
    Prose,
    Excerpt {
        quote_depth: u16,
    },
    /// In a person's code block.
    Fenced,
    AfterFence,
}

#[derive(Default)]
struct Notification {
    place: Place,
    /// The step that the first sentence names, until its excerpt starts.
    announced: Option<(u32, String)>,
}

pub fn is_in_excerpt(notes: &mut Notes) -> bool {
    let is_followed = notes.is_followed_by::<Notification>();
    is_followed && matches!(notes.state::<Notification>().place, Place::Excerpt { .. })
}

fn enter(place: Place, notes: &mut Notes) -> Option<Role> {
    notes.state::<Notification>().place = place;
    notes.follow::<Notification>(follow);
    Some(Role::Frame)
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let role = read_opening(at, notes).or_else(|| read_step_heading(at, notes)).or_else(|| read_inside(at, notes));
    role.map_or(Follow::Pass, Follow::Claim)
}

fn read_inside(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let is_fence = at.text().starts_with("```");
    match notes.state::<Notification>().place {
        Place::Excerpt { quote_depth } if ends_excerpt(at, quote_depth) => {
            enter(Place::Prose, notes);
            read_prose(at, notes)
        }
        Place::Excerpt { .. } if is_fence || at.text() == "..." => Some(Role::Frame),
        // CPython's mail goes on with parts of the log, which have their own reader.
        Place::Prose if at.text().starts_with("Summary of the results of the build") => {
            notes.state::<Notification>().place = Place::PlainLog;
            None
        }
        Place::Prose => read_prose(at, notes),
        Place::Fenced if is_fence => {
            notes.open(Scope::Prose, Ending::Unknown);
            enter(Place::AfterFence, notes)
        }
        Place::AfterFence if is_fence => {
            notes.close(ScopeKind::Prose, Ending::Unknown);
            enter(Place::Fenced, notes)
        }
        _ => None,
    }
}

fn ends_excerpt(at: Cursor, quote_depth: u16) -> bool {
    let text = at.text();
    if text.starts_with("```") {
        // The log is not escaped, so a fence may be its own.
        let has_later_fence =
            at.after().take(50).any(|line| line.trimmed() == "```" && line.quote_depth() == quote_depth);
        if !has_later_fence || at.next_text() == "</details>" {
            return true;
        }
    }
    let is_bare_change_url = text.starts_with("https://github.com/") && text.contains("/pull/") && !text.contains(' ');
    at.line().quote_depth() < quote_depth || is_bare_change_url || starts_with_any(text, &["</details>", "Sincerely,"])
}

fn read_first_fence(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().starts_with("```") || at.position() > INTRODUCTION_LINES || notes.facts.build != Build::default() {
        return None;
    }
    notes.progress();
    enter(Place::Fenced, notes)
}

fn read_step_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let (number, rest) = text.strip_prefix("Step ")?.split_once(" (")?;
    let (name, _) = rest.split_once(") failure:")?;
    start_excerpt(at, number.parse().ok()?, name, notes);
    // The step's state is the only sign of a timeout if the excerpt ends early.
    if text.contains(" seconds without output") || text.ends_with("(timed out)") {
        return notes.problem(found(at, Kind::Timeout, text).unsure(), Strength::Error);
    }
    Some(Role::Frame)
}

fn numbered_step(number: u32, name: &str) -> Scope {
    Scope::Step(Box::new(StepStart { number: Some(number), ..StepStart::named(name) }))
}

fn start_excerpt(at: Cursor, number: u32, name: &str, notes: &mut Notes) -> Option<Role> {
    notes.state::<Notification>().announced = None;
    notes.open(numbered_step(number, name), Ending::Failed);
    enter(Place::Excerpt { quote_depth: at.line().quote_depth() }, notes)
}

/// The first sentence, which mail and HTML spread over several lines.
fn read_opening(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let start = head(at.text(), 100);
    if !contains_any(start, &["Buildbot has detected ", "has been detected on"]) {
        return None;
    }
    let rest = at.after().take(3).map(Line::trimmed).take_while(|text| !text.starts_with("Full details"));
    let sentence = std::iter::once(at.text()).chain(rest).collect::<Vec<_>>().join(" ").replace('`', "");
    let (status, details) = sentence.split_once(" on builder ")?;
    if notes.facts.build.builder.is_none() {
        read_builder(details, &mut notes.facts.build);
        notes.open(Scope::Job, Ending::Unknown);
    }
    let announced = announced_step(details);
    if let Some((number, name)) = &announced {
        notes.result(numbered_step(*number, name), Ending::Failed);
    }
    notes.state::<Notification>().announced = announced;
    let good_news = ["passing build", "restored build", "success build", "warnings build", "problem in the build"];
    notes.close(ScopeKind::Job, Ending::of(contains_any(status, &good_news)));
    enter(Place::Prose, notes);
    read_prose(at, notes)
}

/// `NAME running on WORKER while building PROJECT,PROJECT at step …`.
fn read_builder(details: &str, build: &mut Build) {
    let word_after = |lead: &str| Some(details.split_once(lead)?.1.split(' ').next()?.trim_end_matches('.'));
    let name_end = [" running on ", " while building ", " (http"].iter().filter_map(|end| details.find(end)).min();
    let name = name_end.map_or_else(|| details.split(' ').next().unwrap_or(details), |end| &details[..end]);
    build.builder = non_empty(name.trim().trim_end_matches('.'));
    build.worker = word_after(" running on ").and_then(non_empty);
    for project in word_after(" while building ").unwrap_or("").split(',').filter_map(non_empty) {
        push_new(&mut build.projects, project);
    }
}

fn announced_step(details: &str) -> Option<(u32, String)> {
    let (_, step) = details.split_once(" at step ")?;
    let (number, name) = step.split_once(" \"")?;
    Some((number.parse().ok()?, name.split('"').next()?.to_owned()))
}

fn read_prose(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    // Someone trimmed the step's heading from the quote.
    if text.starts_with("```")
        && !at.next_text().starts_with("Step ")
        && let Some((number, name)) = notes.state::<Notification>().announced.take()
    {
        return start_excerpt(at, number, &name, notes);
    }
    let build = &mut notes.facts.build;
    read_subject(text, build);
    for word in text.split([' ', '<', '>', '(', ')']) {
        if starts_with_any(word, &["http://", "https://"]) {
            read_url(word.trim_end_matches(['.', ',', '_']), build);
        }
    }
    let field = |names: &[&str]| {
        strip_any(text, names).map(str::trim).filter(|value| *value != "(unknown)").and_then(non_empty)
    };
    build.worker =
        build.worker.take().or_else(|| field(&["Worker for this Build:", "Buildslave for this Build:", "Worker:"]));
    build.revision = build.revision.take().or_else(|| field(&["Revision:"]));
    if text.ends_with(" )")
        && let Some([number, name, result]) = pattern!(r"^(?:- )?(\d{1,9}): (.+) \( (\w+) \)$").groups(text)
    {
        let ending = match result {
            "success" | "warnings" => Ending::Passed,
            "failure" | "exception" => Ending::Failed,
            _ => Ending::Unknown,
        };
        notes.result(numbered_step(number.parse().ok()?, name), ending);
    }
    Some(Role::Frame)
}

fn read_first_lines(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let is_subject = at.position() <= SUBJECT_LINES && read_subject(at.text(), &mut notes.facts.build);
    is_subject.then_some(Role::Frame)
}

/// A forwarded comment's subject: `[list] [tag] title (PR #N)`. Returns whether the text is one.
fn read_subject(text: &str, build: &mut Build) -> bool {
    if build.subject.is_some() || !text.ends_with(')') || !text.contains(" (PR #") || text.contains(" message: ") {
        return false;
    }
    let title = text.strip_prefix("Subject: ").unwrap_or(text);
    let without_list = title.split_once("-commits] ").map_or(title, |(_, rest)| rest);
    build.subject = non_empty(head(without_list, 300));
    true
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
