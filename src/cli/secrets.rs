//! The process's one redactor, through which every report and message passes.

use crate::model::{Report, Suspect, Unread};
use crate::redact::Redactor;
use anyhow::Result;
use std::sync::OnceLock;

static REDACTOR: OnceLock<Option<Redactor>> = OnceLock::new();
static OF_LAST_RUN: OnceLock<Redactor> = OnceLock::new();

/// For `--no-redact`. It must come before the first message.
pub fn leave_in() {
    REDACTOR.get_or_init(|| None);
}

/// For `last`: those that the run knew from its own environment.
pub fn also_hide(secrets: &[String]) {
    OF_LAST_RUN.get_or_init(|| Redactor::of_this_process().knowing(secrets));
}

fn redactor() -> Option<&'static Redactor> {
    let own = REDACTOR.get_or_init(|| Some(Redactor::of_this_process())).as_ref()?;
    Some(OF_LAST_RUN.get().unwrap_or(own))
}

pub fn redact_report(report: Report) -> Result<Report> {
    match redactor() {
        Some(redactor) => redactor.report(report),
        None => Ok(report),
    }
}

/// Its words may come from git, and so from no report.
pub fn redact_suspect(mut suspect: Suspect) -> Suspect {
    suspect.commit.subject = suspect.commit.subject.map(redact_text);
    suspect.reason = redact_text(suspect.reason);
    suspect
}

pub fn redact_unread(unread: Unread) -> Unread {
    redactor().map(|redactor| redactor.unread(&unread)).unwrap_or(unread)
}

pub fn redact_text(text: String) -> String {
    redactor().map(|redactor| redactor.text(&text)).unwrap_or(text)
}

/// A complaint about the command line quotes the argument.
pub fn exit_with_usage(error: &clap::Error) -> ! {
    let message = error.to_string();
    let clean = redact_text(message.clone());
    if !error.use_stderr() || clean == message {
        error.exit();
    }
    eprint!("{clean}");
    std::process::exit(error.exit_code())
}
