//! Which job a log is of, by `--name` and by the environment of the CI system that we run in.

use crate::model::{Build, Report};
use crate::support::environment::variable;

/// The names of one CI system's variables.
struct Variables {
    marker: &'static str,
    job: &'static str,
    number: &'static str,
    revision: &'static str,
    /// The first that is set counts.
    branch: &'static [&'static str],
    base_branch: &'static str,
}

const SYSTEMS: &[Variables] = &[
    Variables {
        marker: "GITHUB_ACTIONS",
        job: "GITHUB_JOB",
        number: "GITHUB_RUN_NUMBER",
        revision: "GITHUB_SHA",
        branch: &["GITHUB_HEAD_REF", "GITHUB_REF_NAME"],
        base_branch: "GITHUB_BASE_REF",
    },
    Variables {
        marker: "GITLAB_CI",
        job: "CI_JOB_NAME",
        number: "CI_JOB_ID",
        revision: "CI_COMMIT_SHA",
        branch: &["CI_COMMIT_REF_NAME"],
        base_branch: "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    },
    Variables {
        marker: "JENKINS_URL",
        job: "JOB_NAME",
        number: "BUILD_NUMBER",
        revision: "GIT_COMMIT",
        branch: &["BRANCH_NAME"],
        base_branch: "CHANGE_TARGET",
    },
    Variables {
        marker: "BUILDKITE",
        job: "BUILDKITE_LABEL",
        number: "BUILDKITE_BUILD_NUMBER",
        revision: "BUILDKITE_COMMIT",
        branch: &["BUILDKITE_BRANCH"],
        base_branch: "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    },
];

fn from_environment() -> Option<Build> {
    let system = SYSTEMS.iter().find(|system| variable(system.marker).or(variable(system.job)).is_some())?;
    Some(Build {
        builder: variable(system.job),
        number: variable(system.number).and_then(|number| number.parse().ok()),
        revision: variable(system.revision),
        branch: system.branch.iter().find_map(|name| variable(name)),
        base_branch: variable(system.base_branch),
        ..Build::default()
    })
}

/// Of the pull request that we run for.
pub fn base_branch() -> Option<String> {
    from_environment()?.base_branch
}

/// The environment speaks only for a single log that does not say itself whose it is.
pub fn name<'r>(reports: impl Iterator<Item = &'r mut Report>, given: Option<&str>) {
    let mut reports: Vec<&mut Report> = reports.collect();
    if let [only] = &mut reports[..]
        && !only.is_stored
        && only.build.builder.is_none()
        && only.build.url.is_none()
        && let Some(own) = from_environment()
    {
        only.build = std::mem::take(&mut only.build).or(own);
    }
    for report in reports.into_iter().filter(|_| given.is_some()) {
        report.build.builder = given.map(str::to_owned);
    }
}
