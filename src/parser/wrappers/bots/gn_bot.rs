//! The log of LLVM's gn bot: its steps, the commit, and the input and output of `gn analyze`.

use crate::model::GnAnalyze;
use crate::model::Report;
use crate::parser::prelude::*;
use crate::support::limits::STEPS;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "gn-bot/step",
        fit: Fit::Markup,
        literals: &["^INFO:2"],
        examples: &[fails("INFO:2026-01-02T03:04:05Z:root:building")],
        read: Reading::With(read_step),
    },
    Rule {
        name: "gn-bot/analyze",
        fit: Fit::Markup,
        literals: &["^gn analyze "],
        examples: &[gives(
            "gn analyze output:\n{\"error\":\"Invalid targets\"}",
            Kind::ConfigureError,
            "gn analyze: Invalid targets",
        )],
        read: Reading::With(read_analyze),
    },
    Rule {
        name: "gn-bot/commit",
        fit: Fit::Markup,
        literals: &["^HEAD is now at "],
        examples: &[says_nothing("HEAD is now at 1234567 Handle out of memory")],
        read: Reading::With(read_commit),
    },
])
.speaking(&DIALECT);

const JSON_BYTES: usize = 4 << 20;

#[derive(Default)]
struct GnBot {
    has_started: bool,
    /// The JSON that is being read, and whether it is the input.
    json: Option<(String, bool)>,
}

fn read_step(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (time, step) = at.text().strip_prefix("INFO:")?.split_once("Z:root:")?;
    let bot = notes.state::<GnBot>();
    // Any Python script can log in this shape.
    let is_known_step = matches!(step, "pulling..." | "syncing..." | "building" | "analyze" | "testing")
        || starts_with_any(step, &["test check-", "skip check-"]);
    if time.len() != "2026-01-02T03:04:05".len() || !bot.has_started && !is_known_step {
        return None;
    }
    let had_started = std::mem::replace(&mut bot.has_started, true);
    if !had_started {
        // The bot's logs are published when it has finished, so one that stops early has failed.
        notes.open(Scope::Job, Ending::Failed);
    }
    if let Some(suite) = step.strip_prefix("skip ")
        && notes.facts.skipped.len() < STEPS
    {
        notes.facts.skipped.push(head(suite, 200).to_owned());
        return Some(Role::Context);
    }
    if had_started {
        notes.close(ScopeKind::Step, Ending::Passed);
    }
    notes.start_step(StepStart::named(step));
    if step == "done" || step.starts_with("no new commits") {
        notes.close(ScopeKind::Job, Ending::Passed);
    }
    Some(Role::Context)
}

fn read_analyze(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let is_input = match at.text() {
        "gn analyze input:" => true,
        "gn analyze output:" => false,
        _ => return None,
    };
    notes.state::<GnBot>().json = Some((String::new(), is_input));
    notes.follow::<GnBot>(follow_json);
    Some(Role::Context)
}

fn follow_json(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    let Some((mut json, is_input)) = notes.state::<GnBot>().json.take() else { return Follow::Stop };
    if !text.starts_with(['{', '}', '"', ']']) {
        return Follow::Stop;
    }
    json.push_str(text);
    if text.ends_with('}') {
        store(&json, is_input, notes);
    } else if json.len() < JSON_BYTES {
        notes.state::<GnBot>().json = Some((json, is_input));
    } else {
        notes.warn("gn analyze's JSON is over 4 MiB and was left out");
    }
    if text.contains("\"error\":")
        && let Some([error]) = pattern!(r#""error": ?"(.*?)"(?:,|\}|$)"#).groups(text)
    {
        let targets = at.after().take(8).take_while(|line| line.trimmed().starts_with('"'));
        notes.problem(
            found(at, Kind::ConfigureError, &format!("gn analyze: {error}")).quoting(targets),
            Strength::Fatal,
        );
    }
    Follow::Claim(Role::Context)
}

fn store(json: &str, is_input: bool, notes: &mut Notes) {
    let Ok(read) = serde_json::from_str::<GnAnalyze>(json) else {
        notes.warn("gn analyze's JSON is damaged and was left out");
        return;
    };
    let analysis = notes.facts.gn_analyze.get_or_insert_default();
    if is_input {
        analysis.files = read.files;
    } else {
        *analysis = GnAnalyze { files: std::mem::take(&mut analysis.files), ..read };
    }
}

fn read_commit(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (revision, subject) = at.text().strip_prefix("HEAD is now at ")?.split_once(' ')?;
    // Later checkouts are those of submodules and package managers, unless this is the bot.
    if notes.facts.build.revision.is_none() || notes.state::<GnBot>().has_started {
        notes.facts.build.revision = non_empty(head(revision, 64));
        notes.facts.build.subject = non_empty(head(subject, 300));
    }
    Some(Role::Context)
}

const DIALECT: Dialect = Dialect { read_report, ..Dialect::PLAIN };

fn read_report(report: &mut Report) {
    let mut skips_suites = !report.skipped.is_empty();
    if let Some(analysis) = &mut report.gn_analyze {
        analysis.affects_nothing = analysis.status.as_deref() == Some("No dependency");
        skips_suites |= analysis.affects_nothing;
    }
    report.skipped_every_suite = skips_suites && !report.steps.iter().any(|step| step.name.starts_with("test "));
}
