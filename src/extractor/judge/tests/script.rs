//! Logs that spell out their events, so that a test of the judge needs no tool's format.
//!
//! ` | ` parts the lines. `%open`, `%close` and `%result` take a scope, an ending and a name. `%problem` takes a
//! strength, a kind and a message, and `%lead` is the same without confidence. Other lines go to the usual rules.

use crate::extractor::dispatch::Rulebook;
use crate::extractor::{Extractor, Options};
use crate::model::{Activity, FailedEdge, Report, Verdict};
use crate::parser::prelude::{failed_test, found};
use crate::parser::{
    Channel, Cursor, Edge, Ending, Fit, Notes, Problem, Reading, Role, Rule, Scope, ScopeKind, StepStart, Strength,
};
use std::fmt::Debug;
use std::sync::LazyLock;

static RULE: Rule = Rule {
    name: "script/event",
    fit: Fit::Markup,
    literals: &["^%open ", "^%close ", "^%result ", "^%progress", "^%problem ", "^%lead "],
    examples: &[],
    read: Reading::With(read_event),
};

pub fn reading<'o>(script: &str, options: &'o Options, prepare: impl FnOnce(&mut Extractor)) -> Extractor<'o> {
    static RULEBOOK: LazyLock<Rulebook> =
        LazyLock::new(|| Rulebook::new([vec![&RULE], Rulebook::rules_by_name()].concat(), true));
    let mut extractor = Extractor::with_rulebook(options, &RULEBOOK);
    prepare(&mut extractor);
    extractor.read(&mut script.replace(" | ", "\n").as_bytes()).unwrap();
    extractor
}

pub fn play(script: &str) -> Report {
    reading(script, &Options { keeps_passed_over: true, ..Options::default() }, |_| {}).finish(Verdict::Unknown)
}

fn named<T: Copy + Debug>(word: &str, values: &[T]) -> Option<T> {
    values.iter().copied().find(|value| format!("{value:?}").eq_ignore_ascii_case(word))
}

fn read_event(at: Cursor, notes: &mut Notes) -> Option<Role> {
    use {Ending::*, ScopeKind::*};
    let (verb, rest) = at.text().split_once(' ').unwrap_or((at.text(), ""));
    let (what, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
    let (ending, name) =
        named(word, &[Passed, Failed, Forgiven, Retried, Untold]).map_or((Unknown, rest), |ending| (ending, after));
    match verb {
        "%open" => notes.open(scope(at, what, name), ending),
        "%result" => notes.result(scope(at, what, name), ending),
        "%close" => notes.close(named(what, &[Job, Step, Prose, Command, Probe, Edge, Program, Case])?, ending),
        "%progress" => notes.progress(),
        "%problem" | "%lead" => notes.state_problem(problem(at, what, word, after, verb == "%problem")),
        _ => None,
    }
}

fn problem(at: Cursor, strength: &str, kind: &str, message: &str, is_sure: bool) -> Problem {
    use Strength::*;
    let finding = found(at, serde_json::from_value(kind.into()).unwrap(), message);
    let strength = named(strength, &[Consequence, Mention, Error, Specific, Exception, Telling, Known, Halt]).unwrap();
    let finding = if is_sure { finding } else { finding.unsure() };
    Problem { is_absence: message == "absent", ..Problem::new(finding, strength) }
}

fn scope(at: Cursor, what: &str, name: &str) -> Scope {
    let step = |step| Scope::Step(Box::new(step));
    let test = || Problem::test(failed_test(at, name, "failed"));
    match what {
        "job" => Scope::Job,
        "step" => step(StepStart::named(name)),
        "listed-step" => step(StepStart { is_listed: true, ..StepStart::named(name) }),
        "command-step" => step(StepStart::command(name)),
        "needy-step" => step(StepStart { needs_earlier_steps: true, ..StepStart::named(name) }),
        "cleanup" => Scope::Cleanup,
        "prose" => Scope::Prose,
        "command" => Scope::Command,
        "probe" => Scope::Probe,
        "job-work" => Scope::Work(Activity::Job, name.to_owned()),
        "command-work" => Scope::Work(Activity::Command, name.to_owned()),
        "test-work" => Scope::Work(Activity::Test, name.to_owned()),
        "edge" => {
            let facts = FailedEdge { outputs: vec![name.to_owned()], ..FailedEdge::default() };
            Scope::Edge(Box::new(Edge { facts }))
        }
        "branch" => Scope::Branch(Channel::Branch(name.parse().unwrap()), name.to_owned()),
        "test-branch" => Scope::Branch(Channel::Test(name.parse().unwrap()), String::new()),
        "program" => Scope::Program(test()),
        "timed-out-program" => {
            Scope::Program(Problem::test(failed_test(at, name, "late").of_kind(crate::model::Kind::Timeout)))
        }
        "placed-program" => Scope::Program(Problem::test(failed_test(at, name, "failed").located("t.c", "1", ""))),
        "test-command" => Scope::TestCommand(Vec::new()),
        "case" => Scope::Case(test()),
        other => panic!("no scope is called {other}"),
    }
}
