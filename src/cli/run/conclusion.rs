//! Makes the report of a command from its output and from what else is known of its run.

use super::ending::Ending;
use super::reading::Reading;
use crate::cli::args::Flags;
use crate::cli::detect::{from_here, project};
use crate::cli::guarded;
use crate::model::{Again, Build, Report};
use crate::support::text::file_name;
use crate::triage::Triage;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub command: Vec<String>,
    pub ending: Ending,
    pub build: Build,
    pub detected: Vec<String>,
}

/// The current folder must be the one in which the command ran.
pub fn conclude(reading: Reading, facts: &Facts, flags: &Flags, triage: &mut Triage) -> Result<Report> {
    let mut report = reading.report?;
    triage.explainer.set_trees(flags.source.as_deref(), flags.build_dir.as_deref());
    triage.explainer.command = facts.command.clone();
    report.build = facts.build.clone().or(std::mem::take(&mut report.build));
    report.detected = facts.detected.clone();
    let explain = || {
        triage.explain_scanned(&mut report);
        if !report.is_stored {
            facts.ending.add_to(&mut report, file_name(&facts.command[0]), reading.lines, &triage.scan_options.rules);
        }
        vec![Ok(report)]
    };
    guarded(&super::name_of(&facts.command), explain).remove(0)
}

/// For a run that `last` gives again.
pub fn again(flags: &Flags) -> Again {
    let apply = flags.source.as_deref().and_then(git_apply_in);
    let apply_patch = apply.map(|apply| format!("buildtriage last --format patch | {apply}"));
    Again { is_last_run: true, apply_patch, ..Again::default() }
}

/// git takes a patch's paths from the top of the checkout, and passes over those outside the folder that it runs in.
fn git_apply_in(source: &Path) -> Option<String> {
    let source = source.canonicalize().ok()?;
    let root = project::root_above(&source).unwrap_or(source.clone());
    let (way, inside) = (from_here(&root), source.strip_prefix(&root).ok()?.to_str()?);
    let mut words = vec!["git"];
    if way != Path::new(".") {
        words.extend(["-C", way.to_str()?]);
    }
    words.push("apply");
    if !inside.is_empty() {
        words.extend(["--directory", inside]);
    }
    shlex::try_join(words).ok()
}
