//! What there is to say about a finding, in words that every format shares.

use super::brevity::{in_brief, tidied, to_fit};
use super::fitter::{self, Room};
use super::label::{Fact, Label};
use super::{inert, leads, patch};
use crate::model::{
    Confidence, Finding, Kind, Location, Novelty, Relation, Report, STDIN_NAME, Suspect, Symbol, Verdict,
};
use crate::support::text::{counted, file_name, flattened, is_absolute, is_system_file, listed, normal_path};
use std::collections::HashSet;

pub const NO_CAUSE: &str = "The build failed, but this log does not show why.";
const NO_VERDICT: &str = "This log shows neither a failure nor a successful end.";
const PARTLY_READ: &str = "What was read shows no failure, but not all was read.";

/// Items that a list names before it counts the rest. Each number keeps its list to a line or two.
pub const MOST_LISTED: usize = 3;
const MOST_DEFINITIONS: usize = 4;
const MOST_STEPS: usize = 5;
/// Symbols that get a line each, where a format has no width to fit.
const MOST_SYMBOLS: usize = 10;
/// Symbols whose uses are gathered. The first few of them fill the line.
const SYMBOLS_GATHERED: usize = 50;

const MESSAGE_CHARS: usize = 360;
/// A longer message loses its folders and template arguments.
const EASY_MESSAGE_CHARS: usize = 240;
const SUSPECTS: usize = 4;
const SYMBOL_CHARS: usize = 160;
/// What an annotation or a test case gives to the passage, and to each lead.
const PLAIN_PASSAGE_LINES: usize = 20;
const PLAIN_LEAD_LINES: usize = 3;

/// The kind, and whether the finding is only a guess.
pub fn kind_words(finding: &Finding) -> String {
    let kind = finding.kind.label();
    if finding.confidence == Confidence::Low { format!("{kind} (a guess)") } else { kind.to_owned() }
}

pub fn headline(finding: &Finding) -> String {
    format!("{}: {}", kind_words(finding), finding.message)
}

/// The message as a headline shows it. Of a long one the passage has the rest.
pub fn message(finding: &Finding) -> String {
    let message = to_fit(&tidied(&finding.message), |text| text.chars().count() <= EASY_MESSAGE_CHARS);
    in_brief(&message, MESSAGE_CHARS)
}

pub fn symbol_name(symbol: &Symbol) -> String {
    in_brief(&symbol.name, SYMBOL_CHARS)
}

/// Where the reader should look: not in a system header, if the project's own line is known.
pub fn place(finding: &Finding) -> Option<&Location> {
    let location = finding.location.as_ref()?;
    let is_outside_project = is_system_file(&location.file) || is_absolute(&location.file);
    match &finding.origin {
        Some(origin) if is_outside_project => Some(origin),
        _ => Some(location),
    }
}

/// A position for formats that show nothing without one.
pub struct Anchor {
    pub path: String,
    pub line: u64,
    pub column: Option<u32>,
}

/// The finding's position, or else its line in the log.
pub fn anchor(report: &Report, finding: Option<&Finding>) -> Anchor {
    if let Some(place) = finding.and_then(place) {
        return Anchor { path: normal_path(&place.file), line: place.line.unwrap_or(1).into(), column: place.column };
    }
    Anchor { path: log_path(&report.input), line: finding.map_or(1, |finding| finding.log_line.max(1)), column: None }
}

/// A path within the repository that can stand for the input.
fn log_path(input: &str) -> String {
    let is_file = input != STDIN_NAME && !input.contains([' ', ':']);
    if !is_file {
        return "build.log".to_owned();
    }
    let path = normal_path(input);
    if is_absolute(&path) || path.starts_with("..") { file_name(&path).to_owned() } else { path }
}

/// The symbols to list under the message. A single one is in the message already.
pub fn symbols(finding: &Finding) -> &[Symbol] {
    match finding.symbols.len() {
        0 | 1 => &[],
        count => &finding.symbols[..count.min(MOST_SYMBOLS)],
    }
}

/// Everything but the headline, the position and the evidence.
pub fn details(report: &Report, finding: &Finding, all: bool) -> Vec<Fact> {
    let most = if all { usize::MAX } else { MOST_LISTED };
    let mut facts = Vec::new();
    if let Some(origin) = &finding.origin {
        Label::From.add_to(&mut facts, origin.to_string());
    }
    let includes: Vec<String> = finding.include_chain.iter().rev().map(|place| format!("from {place}")).collect();
    Label::Included.add_to(&mut facts, listed(&includes, most));
    add_symbol_facts(&mut facts, finding, all);

    let mut other_tests = Vec::new();
    for test in finding.tests.iter().skip(1) {
        if all || !test.is_shard {
            other_tests.push(&test.name);
        }
    }
    Label::Also.add_to(&mut facts, listed(&other_tests, most));
    match &finding.targets[..] {
        [target] if finding.reproduce.as_ref().is_some_and(|command| command.ends_with(&format!(" {target}"))) => {}
        [target] if finding.message.ends_with(target) || target == "all" || !finding.tests.is_empty() => {}
        [target] => Label::Target.add_to(&mut facts, target),
        targets => Label::Targets.add_to(&mut facts, listed(targets, most)),
    }

    add_blame(&mut facts, finding);
    for hint in &finding.hints {
        Label::Hint.add_to(&mut facts, hint);
    }
    if let Some(fix) = &finding.fix {
        Label::Fix.add_to(&mut facts, patch::summary(fix, &report.again, all));
        Label::Apply.add_to(&mut facts, report.again.apply_patch.as_deref().unwrap_or_default());
    }
    if let Some(command) = &finding.reproduce {
        Label::Reproduce.add_to(&mut facts, command);
    }
    if all
        && let Some(edge) = report.edge_of(finding)
        && let Some(command) = &edge.command
    {
        let note = if edge.command_is_partial { " [the log lost the rest]" } else { "" };
        Label::Command.add_to(&mut facts, format!("{command}{note}"));
    }
    facts.push(Label::Log.with(log_position(finding, report.kept_log.as_ref())));
    facts
}

/// For a finding of which the trees could tell more than the log.
pub fn more_with_checkout(finding: &Finding) -> Option<Fact> {
    let is_looked_up = match finding.kind {
        Kind::UndefinedSymbol | Kind::DuplicateSymbol | Kind::MissingHeader => true,
        Kind::CompileError => finding.location.is_some(),
        _ => false,
    };
    let text = "--source DIR --since REV look in a checkout for the fix and the commit";
    (is_looked_up && finding.fix.is_none() && finding.change.is_none()).then(|| Label::More.with(text))
}

/// The other tests or places that one mistake shows in.
pub fn same_cause(repeats: &[&Finding], most: usize) -> Option<Fact> {
    let noun = if repeats.first()?.tests.is_empty() { "more place" } else { "more test" };
    let mut names = Vec::new();
    for finding in repeats {
        names.push(match (finding.tests.first(), place(finding)) {
            (Some(test), _) => test.name.clone(),
            (None, Some(place)) => place.to_string(),
            (None, None) => finding.targets.first().cloned().unwrap_or_else(|| log_position(finding, None)),
        });
    }
    Some(Label::SameCause.with(format!("{}: {}", counted(repeats.len(), noun), listed(&names, most))))
}

/// Where the symbols are used and defined.
fn add_symbol_facts(facts: &mut Vec<Fact>, finding: &Finding, all: bool) {
    let most = |count| if all { usize::MAX } else { count };
    // Of an undefined symbol's definitions the first is the one to link; a duplicate's all matter.
    let definitions_each = if finding.kind == Kind::DuplicateSymbol { usize::MAX } else { 1 };
    let mut uses = Vec::new();
    let mut definitions = Vec::new();
    for symbol in finding.symbols.iter().take(most(SYMBOLS_GATHERED)) {
        for (file, function) in symbol.uses() {
            let shown = if all { function } else { unqualified(function) };
            let place = if function.is_empty() { file.to_owned() } else { format!("{file} ({shown})") };
            uses.push(place);
        }
        definitions.extend(symbol.defined_in.iter().take(definitions_each).cloned());
    }
    for places in [&mut uses, &mut definitions] {
        let mut named = HashSet::new();
        places.retain(|place| named.insert(place.clone()));
    }
    Label::UsedIn.add_to(facts, listed(&uses, most(MOST_LISTED)));
    Label::DefinedIn.add_to(facts, listed(&definitions, most(MOST_DEFINITIONS)));
}

/// Whether the failure is known, old, or tied to the change.
fn add_blame(facts: &mut Vec<Fact>, finding: &Finding) {
    if let Some(link) = &finding.known_issue {
        Label::Known.add_to(facts, link);
    }
    match (finding.baseline, &finding.baseline_match) {
        (Some(Novelty::Existing), Some(place)) => facts.push(Label::Baseline.with(format!("existing: {place}"))),
        (Some(_), _) => facts.push(Label::Baseline.with("new: the baseline does not have this failure")),
        (None, _) => {}
    }
    if let Some(onset) = &finding.since {
        let runs: Vec<&str> = onset.first_bad_name.iter().chain(&onset.first_bad).map(String::as_str).collect();
        let bound = if onset.last_good.is_none() { " or earlier" } else { "" };
        facts.push(Label::Since.with(format!("{}{bound}", runs.join(", "))));
        Label::Suspect.add_to(facts, suspects(&onset.suspects).unwrap_or_default());
    }
    if let Some(link) = &finding.change {
        let relation = match link.relation {
            Relation::Related => "related",
            Relation::Unrelated => "unrelated",
            Relation::Unknown => "unknown",
        };
        let proof = if link.proven { ", proven" } else { "" };
        facts.push(Label::YourChange.with(format!("{relation}{proof}: {}", link.reason)));
        Label::Suspects.add_to(facts, suspect_rows(&link.suspects));
    }
}

fn suspect_rows(suspects: &[Suspect]) -> String {
    let row = |one: &Suspect| format!("{}: {}", one.commit, one.reason);
    let mut rows: Vec<String> = suspects.iter().take(SUSPECTS).map(|one| flattened(&row(one))).collect();
    if suspects.len() > SUSPECTS {
        rows.push(format!("and {} more as likely", suspects.len() - SUSPECTS));
    }
    rows.join("\n")
}

/// The commit to look at, or how many there are if none stands out.
pub fn suspects(suspects: &[Suspect]) -> Option<String> {
    let count = suspects.len();
    let tied: Vec<String> = suspects.iter().filter(|one| one.is_tied).map(|one| one.commit.to_string()).collect();
    if !tied.is_empty() {
        return Some(format!("{} commits are equally likely: {}", tied.len(), listed(&tied, SUSPECTS)));
    }
    let Some(first) = Suspect::prime(suspects) else {
        return (count > 0).then(|| format!("one of {count} commits; none has a link to the failure"));
    };
    let others = if count > 1 { format!(" (the likeliest of {count} commits)") } else { String::new() };
    Some(format!("{}: {}{others}", first.commit, first.reason))
}

/// `f()` for `(anonymous namespace)::A::f()`.
fn unqualified(function: &str) -> &str {
    let function = function.trim_start_matches("(anonymous namespace)::");
    let name_end = function.find(['(', '<']).unwrap_or(function.len());
    match function[..name_end].rfind("::") {
        Some(colons) => &function[colons + "::".len()..],
        None => function,
    }
}

fn log_position(finding: &Finding, kept_log: Option<&String>) -> String {
    let mut position = format!("line {}", finding.log_line);
    if let Some(part) = finding.log_part.as_ref().or(kept_log) {
        position += &format!(" of {part}");
    }
    if let [earlier @ .., last] = &finding.steps[..]
        && !earlier.is_empty()
    {
        let earlier: Vec<String> = earlier.iter().map(u32::to_string).collect();
        position += &format!(" (steps {} and {last} show the same failure)", listed(&earlier, MOST_STEPS));
    }
    position
}

/// The whole of a finding, or of a failure without one, as plain lines.
pub fn plain(report: &Report, finding: Option<&Finding>) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(finding) = finding {
        lines.push(inert(&message(finding)));
        for symbol in symbols(finding) {
            lines.push(inert(&format!("  {}", symbol_name(symbol))));
        }
        let passage = fitter::quote(finding, &message(finding), Room::of_lines(PLAIN_PASSAGE_LINES));
        lines.extend(passage.iter().map(|line| inert(&line.row())));
        if report.findings.first().is_some_and(|first| std::ptr::eq(first, finding)) {
            for lead in leads::of(report, fitter::shown(finding, &passage), PLAIN_LEAD_LINES) {
                lines.push(lead.heading);
                lines.extend(lead.lines.iter().map(|line| inert(&line.row())));
            }
        }
        for fact in details(report, finding, false) {
            lines.extend(fact.to_string().lines().map(inert));
        }
    } else {
        lines.push(NO_CAUSE.to_owned());
        for line in &report.last_lines {
            lines.push(inert(&in_brief(&line.text, MESSAGE_CHARS)));
        }
    }
    if let Some(url) = &report.build.url {
        lines.push(inert(&Label::Build.with(url).to_string()));
    }
    lines
}

/// Why a log without findings has not passed.
pub fn no_finding(report: &Report) -> &'static str {
    if report.verdict == Verdict::Failed {
        NO_CAUSE
    } else if report.unread.is_empty() {
        NO_VERDICT
    } else {
        PARTLY_READ
    }
}
