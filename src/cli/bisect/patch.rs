//! Tries the report's patch with the user's whole command.

use super::process::{End, PASS};
use super::trial::Trial;
use crate::model::{Finding, Report};
use crate::reporter::patch_of;
use anyhow::Result;

/// Marks the patches as verified, or withdraws them. Returns the command that applies what is left.
pub fn try_out(trial: &mut Trial, report: &mut Report) -> Result<Option<String>> {
    let patch = patch_of(report.findings.iter());
    if patch.is_empty() {
        return Ok(None);
    }
    let (file, tip) = (trial.logs.join("fix.patch"), trial.range.tip.clone());
    std::fs::write(&file, patch)?;
    trial.runs_left = 0;
    trial.scratch.patch(&tip, &file)?;
    let run = trial.run_here(&tip, "with the patch", None)?;
    let is_flaky = |finding: &Finding| finding.reruns.is_some_and(|reruns| reruns.failed < reruns.of);
    for finding in report.findings.iter_mut().filter(|finding| finding.fix.is_some()) {
        if run.end == PASS && !is_flaky(finding) {
            finding.fix.iter_mut().for_each(|fix| fix.verified = true);
            continue;
        }
        finding.fix = None;
        let rest = run.report.findings.iter().find(|other| finding.recurs_as(other)).or(run.report.findings.first());
        finding.hints.push(match rest {
            Some(rest) if run.end != End::PastLimit => {
                format!("a patch was tried and withdrawn, since the command still failed: {}", rest.message)
            }
            _ => "a patch was tried and withdrawn, since the run with it proved nothing".to_owned(),
        });
    }
    if report.findings.iter().all(|finding| finding.fix.is_none()) {
        std::fs::remove_file(&file)?;
        return Ok(None);
    }
    let is_at_root = std::env::current_dir()?.canonicalize()? == trial.scratch.original;
    let (root, file) = (trial.scratch.original.to_string_lossy(), file.to_string_lossy());
    let words = if is_at_root { vec!["git", "apply", &file] } else { vec!["git", "-C", &root, "apply", &file] };
    Ok(shlex::try_join(words).ok())
}
