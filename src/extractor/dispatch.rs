//! Decides which rules see a line, and in which order.

use super::judge::{Epilogue, Unclaimed};
use super::search::Search;
use super::tools::helpers::{epilogue, faults, vague_line};
use crate::extractor::project_rules::ProjectRules;
use crate::parser::lines::{KnownStarts, Vocabulary};
use crate::parser::prefilter::{ANCHOR, Hits, InnerLiterals, Owner, SAME_CASE, SHORTEST_INNER_LITERAL, StartLiterals};
use crate::parser::prelude::found;
use crate::parser::{Cursor, Event, Facts, Fit, Follow, Notes, Problem, Reading, Role, Rule, Tool};
use std::sync::{Arc, LazyLock};

/// The rules of all tools, in the order in which they are asked. A rule's index is its number in the prefilter.
pub struct Rulebook {
    pub rules: Vec<&'static Rule>,
    relays: Vec<&'static str>,
    known_starts: KnownStarts,
    /// Without one, every rule sees every line. The answer is the same.
    search: Option<Search>,
    /// Where the quotation rules are.
    quotations: std::ops::Range<Owner>,
}

fn is_anchored(rule: &Rule) -> bool {
    rule.literals.iter().all(|literal| literal.as_bytes()[0] == ANCHOR)
}

impl Rulebook {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Rulebook> = LazyLock::new(|| Rulebook::new(Rulebook::rules_by_name(), true));
        &BUILT_IN
    }

    /// What is known of a log whose tools have no rules: the wrappers, what holds for any tool, and the quotations.
    #[cfg(any(test, feature = "trainer"))]
    pub fn without_tools() -> Self {
        // A test holds this list to the folders `parser/wrappers` and `tools/generic`.
        const GENERAL: &[&str] = &[
            "actions/", "automake/", "azure/", "buildbot/", "buildkite/", "circleci/", "codebuild/", "diff/",
            "docker/", "git/", "gitlab/", "gn-bot/", "jenkins/", "machine/", "make/", "ninja/", "notification/",
            "powershell/", "script/", "shell/", "teamcity/", "travis/", "unknown/",
        ];
        let mut rules = Vec::new();
        for tool in Tool::all() {
            let is_general = tool.rules.iter().any(|rule| GENERAL.iter().any(|name| rule.name.starts_with(name)));
            rules.extend(tool.rules.iter().filter(|rule| is_general || rule.fit == Fit::Quotation));
        }
        rules.sort_by_key(|rule| rule.name);
        Self::new(rules, true)
    }

    pub fn vocabulary(&'static self) -> Vocabulary {
        Vocabulary {
            relays: &self.relays,
            known_starts: &Self::built_in().known_starts,
            takes_shortcuts: self.search.is_some(),
        }
    }

    pub fn rules_by_name() -> Vec<&'static Rule> {
        let mut rules: Vec<&Rule> = Tool::all().flat_map(|tool| tool.rules).collect();
        rules.sort_by_key(|rule| rule.name);
        rules
    }

    /// Within one fit, a rule that knows how the line starts is asked before one that only knows a word in it.
    /// Beyond that the order must not matter, and a test reverses it.
    pub fn new(mut rules: Vec<&'static Rule>, is_filtered: bool) -> Self {
        rules.sort_by_cached_key(|rule| (rule.fit, !is_anchored(rule)));
        let (mut starts, mut inner) = (StartLiterals::new(), InnerLiterals::new());
        for (owner, rule) in (0..).zip(&rules) {
            for literal in rule.literals {
                match literal.as_bytes() {
                    [ANCHOR, start @ ..] => starts.add(start, owner),
                    [SAME_CASE, cased @ ..] => inner.add_in_its_case(cased, owner),
                    anywhere => inner.add(anywhere, owner),
                }
            }
        }
        let first_of = |fit| rules.partition_point(|rule| rule.fit < fit) as Owner;
        let first_unanchored = rules.iter().position(|rule| !is_anchored(rule)).unwrap_or(0) as Owner;
        let puts_off =
            |(owner, rule): (Owner, &&Rule)| owner < first_unanchored || matches!(rule.read, Reading::InRuns(_));
        let puts_off = (0..).zip(&rules).map(puts_off).collect();
        let literals = rules.iter().flat_map(|rule| rule.literals);
        Self {
            known_starts: KnownStarts::new(literals.filter_map(|literal| literal.as_bytes().strip_prefix(&[ANCHOR]))),
            relays: Tool::all().flat_map(|tool| tool.relays).copied().collect(),
            search: is_filtered.then(|| Search {
                starts: Arc::new(starts),
                inner: Arc::new(inner),
                first_unanchored,
                puts_off,
            }),
            quotations: first_of(Fit::Quotation)..first_of(Fit::Fault),
            rules,
        }
    }
}

/// The number of the project's `[[cause]]` rules in the prefilter.
const PROJECT: Owner = Owner::MAX;

/// Applies the rules to the lines of one log.
pub struct Dispatcher<'o> {
    rulebook: &'static Rulebook,
    project: &'o ProjectRules,
    /// The rulebook's, with the project's literals if it has any.
    pub search: Option<Search>,
    /// One of the project's patterns has no literal.
    project_sees_all: bool,
    /// Like the prefilter, it may change no answer, and is off with it.
    may_skim: bool,
    notes: Notes,
    /// Kept for its memory.
    hits: Hits,
    /// The rules that have claimed a line or made an event.
    #[cfg(test)]
    pub acted: std::collections::HashSet<&'static str>,
}

impl<'o> Dispatcher<'o> {
    pub fn new(rulebook: &'static Rulebook, project: &'o ProjectRules) -> Self {
        let mut search = rulebook.search.clone();
        let mut project_sees_all = search.is_none();
        for literals in project.literals_of_causes(SHORTEST_INNER_LITERAL) {
            let (Some(literals), Some(search)) = (literals, &mut search) else {
                project_sees_all = true;
                continue;
            };
            for literal in literals {
                Arc::make_mut(&mut search.inner).add(&literal, PROJECT);
            }
        }
        Self {
            rulebook,
            project,
            search,
            project_sees_all,
            may_skim: rulebook.search.is_some() && !project.has_ignores(),
            notes: Notes::default(),
            hits: Hits::default(),
            #[cfg(test)]
            acted: Default::default(),
        }
    }

    /// No scope of a tool runs on into another part.
    pub fn start_part(&mut self) {
        self.notes.followers.clear();
    }

    /// Gives the line its role. Returns whether there are events.
    #[inline(always)]
    pub fn read(&mut self, at: Cursor) -> bool {
        let mut role = None;
        if !self.notes.followers.is_empty() {
            role = self.ask_followers(at);
        }
        if role.is_none() {
            role = self.ask_rules(at);
        }
        if let Some(role) = role {
            at.line().set_role(role);
        }
        !self.notes.events.is_empty() || !self.notes.last_events.is_empty()
    }

    /// Passes over the run of lines that the last rule announced, and returns how many they are.
    #[inline(always)]
    pub fn skim(&mut self, at: Cursor) -> usize {
        match self.notes.run.take() {
            Some(is_alike) if self.may_skim && self.notes.followers.is_empty() => at.skim(is_alike),
            _ => 0,
        }
    }

    /// Whether a line without a hit is of no interest to any rule.
    #[inline(always)]
    pub fn needs_only_hits(&self) -> bool {
        self.notes.followers.is_empty() && !self.project_sees_all
    }

    /// Offers `take` the line's event if it has only one. Returns whether it was taken.
    #[inline(always)]
    pub fn offer_sole_event(&mut self, take: impl FnOnce(&Event) -> bool) -> bool {
        let is_taken = self.notes.last_events.is_empty() && matches!(&self.notes.events[..], [event] if take(event));
        if is_taken {
            self.notes.events.pop();
        }
        is_taken
    }

    /// Replaces `events` with those of the line that was read, in order.
    pub fn take_events(&mut self, events: &mut Vec<Event>) {
        events.clear();
        std::mem::swap(events, &mut self.notes.events);
        events.append(&mut self.notes.last_events);
        for event in events {
            if let Event::Problem(problem) = event {
                faults::adopt_fault(problem);
            }
        }
    }

    pub fn note_wrapped_command(&mut self, command: &str) {
        command.clone_into(&mut self.notes.wrapped_command);
    }

    pub fn into_facts(self) -> Facts {
        self.notes.facts
    }

    #[inline(never)]
    fn ask_followers(&mut self, at: Cursor) -> Option<Role> {
        let mut index = 0;
        while let Some(following) = self.notes.followers.get(index).copied() {
            if following.channel.is_some_and(|channel| at.line().channel() != Some(channel)) {
                index += 1;
                continue;
            }
            self.notes.current_rule = following.rule;
            match (following.follower)(at, &mut self.notes) {
                Follow::Claim(role) => return Some(role),
                Follow::Pass => index += 1,
                Follow::Stop => drop(self.notes.followers.remove(index)),
            }
        }
        None
    }

    #[inline(always)]
    fn ask_rules(&mut self, at: Cursor) -> Option<Role> {
        let line = at.line();
        self.notes.channel = line.channel();
        let hits = line.hits();
        if hits.is_empty() && !self.project_sees_all {
            return None;
        }
        let first_unanchored = self.search.as_ref().map_or(0, |search| search.first_unanchored);
        let mut asked = 0;
        while let Some(owner) = hits.get(asked).filter(|owner| **owner < first_unanchored) {
            asked += 1;
            if let Some(role) = self.ask(*owner, at) {
                return Some(role);
            }
        }
        self.ask_remaining(asked, at)
    }

    /// `from` counts the hits that have been asked.
    #[inline(never)]
    fn ask_remaining(&mut self, from: usize, at: Cursor) -> Option<Role> {
        let line = at.line();
        if self.search.is_some() && !line.is_partly_searched() {
            return self.ask_in_order(&line.hits()[from..], at);
        }
        let mut hits = std::mem::take(&mut self.hits);
        hits.clear();
        match &self.search {
            Some(search) => search.complete(line, &mut hits),
            None => (0..self.rulebook.rules.len() as Owner).for_each(|owner| hits.add(owner)),
        }
        let role = self.ask_in_order(&hits.of_line()[from..], at);
        self.hits = hits;
        role
    }

    /// The wrappers, then the quotation rules, then the project's, then the tools'.
    fn ask_in_order(&mut self, mut owners: &[Owner], at: Cursor) -> Option<Role> {
        if owners.is_empty() && !self.project_sees_all {
            return None;
        }
        let quotations = self.rulebook.quotations.clone();
        while let [wrapper, later @ ..] = owners
            && *wrapper < quotations.start
        {
            if let Some(role) = self.ask(*wrapper, at) {
                return Some(role);
            }
            owners = later;
        }
        let quotation = self.ask_quotations(at);
        // A project may well want to know of a warning.
        if (owners.last() == Some(&PROJECT) || self.project_sees_all)
            && quotation != Some(Role::Quotation)
            && let Some(role) = self.ask_project(at)
        {
            return Some(role);
        }
        let mut tools = owners.iter().filter(|owner| (quotations.end..PROJECT).contains(owner));
        quotation.or_else(|| tools.find_map(|owner| self.ask(*owner, at)))
    }

    fn ask_quotations(&mut self, at: Cursor) -> Option<Role> {
        self.rulebook.quotations.clone().find_map(|owner| self.ask(owner, at))
    }

    fn ask_project(&mut self, at: Cursor) -> Option<Role> {
        let cause = self.project.cause_in(at.text())?;
        let mut finding = found(at, cause.kind, at.text());
        finding.hints.extend(cause.hint.clone());
        finding.known_issue = cause.link.clone();
        self.notes.current_rule = "project/cause";
        self.notes.error(finding)
    }

    #[inline(always)]
    fn ask(&mut self, owner: Owner, at: Cursor) -> Option<Role> {
        let rule = self.rulebook.rules[usize::from(owner)];
        self.notes.current_rule = rule.name;
        #[cfg(test)]
        let events_before = self.notes.events.len() + self.notes.last_events.len();
        let role = rule.apply(at, &mut self.notes);
        #[cfg(test)]
        if role.is_some() || self.notes.events.len() + self.notes.last_events.len() > events_before {
            self.acted.insert(rule.name);
        }
        role
    }
}

impl Unclaimed for Dispatcher<'_> {
    /// The prefilter spares most lines the quotation rules, so they are asked now.
    fn role(&mut self, at: Cursor) -> Role {
        match at.line().role() {
            Role::Output if self.project.ignores(at.text()) => Role::Context,
            Role::Output => self.ask_quotations(at).unwrap_or(Role::Output),
            role => role,
        }
    }

    fn weigh(&mut self, at: Cursor) -> Option<Problem> {
        let mut problem = vague_line::weigh_any_line(at)?;
        faults::adopt_fault(&mut problem);
        Some(problem)
    }

    fn epilogue(&mut self, at: Cursor) -> Epilogue {
        if matches!(self.role(at), Role::Context | Role::Quotation) {
            if epilogue::shows_work(at) { Epilogue::Other } else { Epilogue::WrapUp }
        } else if epilogue::is_good_news(at) {
            Epilogue::GoodNews
        } else if epilogue::is_wrap_up(at) {
            Epilogue::WrapUp
        } else {
            Epilogue::Other
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    fn source_of(path: &Path) -> String {
        match path.read_dir() {
            Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
            Err(_) => std::fs::read_to_string(path).unwrap(),
        }
    }

    #[test]
    fn without_tools_the_rules_are_those_of_the_wrappers_and_of_any_tool() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let general =
            ["src/parser/wrappers", "src/extractor/tools/generic"].map(|dir| source_of(&root.join(dir))).concat();
        let kept = Rulebook::without_tools().rules;
        for rule in Rulebook::rules_by_name() {
            let is_wanted = rule.fit == Fit::Quotation || general.contains(&format!("{:?}", rule.name));
            assert_eq!(kept.iter().any(|other| other.name == rule.name), is_wanted, "{}", rule.name);
        }
    }
}
