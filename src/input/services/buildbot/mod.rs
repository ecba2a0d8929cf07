//! Buildbot, through its REST API: which builds a link stands for.

mod build;
mod master;
mod steps;

use super::records::{decoded, encoded, items, path_parts};
use super::{Found, Job, MOST_NESTING, Outcome, RECENT_RUNS, ServiceLink, Wanted};
use crate::model::Verdict;
use crate::support::pattern::pattern;
use anyhow::{Context, Result, ensure};
use build::RemoteBuild;
use master::Master;
use rayon::prelude::*;
use std::sync::Arc;

#[derive(Debug)]
pub struct NoMaster;

impl std::fmt::Display for NoMaster {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("no Buildbot master answers there")
    }
}

pub fn claims(url: &str) -> bool {
    pattern!(r"(?:#/?|/api/v2/)build(?:ers|requests)\b|/api/v2/?$").matches(url)
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    let [base, page] = pattern!(r"^(https?://[^#?\s]+?)/*(?:\?[^#]*)?(?:(?:#/?|/api/v2\b/?)(.*))?$")
        .groups(link.url)
        .context("not a URL")?;
    let master = Arc::new(Master::at(ServiceLink { url: base, ..link })?);
    let parts = path_parts(page);
    let mut found = Found::default();
    let builds = match parts[..] {
        ["builders", builder, "builds", number, ..] => {
            let number = number.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            vec![RemoteBuild::new(
                &master,
                builder_id(&master, builder)?,
                number.parse().context("not a build's number")?,
            )]
        }
        ["builders", builder, ..] => {
            let latest = RemoteBuild::latest(&master, builder_id(&master, builder)?)?;
            vec![latest.context("the builder has no build that ran to a result")?.0]
        }
        ["buildrequests", request, ..] => {
            let build = RemoteBuild::of_request(&master, request.parse().context("not a request's number")?)?;
            vec![build.context("no build has started for the request; try again when one has ended")?]
        }
        _ => {
            ensure!(link.is_from_user, "not the link of a build");
            latest_builds(&master, wanted, &mut found)?
        }
    };
    for build in builds {
        if wanted == Wanted::RecentRuns {
            found.jobs.extend(build.earlier(&build.source()?, RECENT_RUNS - 1)?.into_iter().rev());
            found.add(build);
        } else {
            add_failures(build, &mut found, 0)?;
        }
    }
    if found.jobs.is_empty() {
        found.add(Outcome { url: master.url.clone(), verdict: Verdict::Passed, ..Outcome::default() });
    }
    Ok(found)
}

fn builder_id(master: &Master, builder: &str) -> Result<u64> {
    if let Ok(id) = builder.parse() {
        return Ok(id);
    }
    let named = master.list(&format!("builders?name={}", encoded(&decoded(builder))), "builders")?;
    named.first().and_then(|record| record["builderid"].as_u64()).context("the master has no builder of that name")
}

/// Of each builder that the master still has. Unless recent runs are wanted, only those that are red.
fn latest_builds(master: &Arc<Master>, wanted: Wanted, found: &mut Found) -> Result<Vec<RemoteBuild>> {
    let mut builders = master.all("builders", "builders").context(NoMaster)?;
    builders.retain(|builder| builder["masterids"].is_null() || !items(&builder["masterids"]).is_empty());
    let ids: Vec<u64> = builders.iter().filter_map(|builder| builder["builderid"].as_u64()).collect();
    let latest: Vec<_> = ids.par_iter().map(|id| RemoteBuild::latest(master, *id)).collect();
    let latest: Vec<(RemoteBuild, Verdict)> =
        latest.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    ensure!(!latest.is_empty(), "the master has no build that ran to a result");
    if latest.len() < ids.len() {
        let idle = crate::support::text::counted(ids.len() - latest.len(), "builder");
        found.warnings.push(format!("{idle} without a recent build that ran to a result"));
    }
    let is_wanted = |verdict: Verdict| wanted == Wanted::RecentRuns || verdict == Verdict::Failed;
    Ok(latest.into_iter().filter(|(_, verdict)| is_wanted(*verdict)).map(|(build, _)| build).collect())
}

/// The failed builds that it triggered, and itself unless they are all that failed.
fn add_failures(build: RemoteBuild, found: &mut Found, depth: usize) -> Result<()> {
    if found.jobs.iter().any(|job| job.url() == build.url()) {
        return Ok(());
    }
    let mut children = Vec::new();
    let failed_steps = build.failed_steps()?;
    let mut has_own_failure = failed_steps.is_empty();
    for step in &failed_steps {
        let triggered = if depth < MOST_NESTING { build.failures_triggered_by(step)? } else { Vec::new() };
        has_own_failure |= triggered.is_empty();
        children.extend(triggered);
    }
    if has_own_failure {
        found.add(build);
    }
    children.into_iter().try_for_each(|child| add_failures(child, found, depth + 1))
}
