//! Finds the page whose checks are those of a pushed branch.

use super::{GitLab, PUBLIC_HOST, at};
use crate::input::services::ServiceLink;
use crate::input::services::http::Origin;
use crate::input::services::records::{encoded, items, text};
use crate::input::services::remote::{Pages, Remotes, Target};
use crate::support::environment::variable;
use anyhow::{Context, Result};

/// The settings that name a GitLab.
pub fn settings() -> Vec<String> {
    ["GITLAB_HOST", "CI_SERVER_URL"].into_iter().filter_map(variable).collect()
}

pub fn is_at(site: &Origin) -> bool {
    site.host() == PUBLIC_HOST || settings().iter().any(|setting| site.is_named_by(setting))
}

pub fn pages_of(remotes: &Remotes, target: &Target) -> Result<Pages> {
    let project_at =
        |web: &str| -> Result<GitLab> { Ok(at(ServiceLink { url: &format!("{web}/-/"), is_from_user: true })?.0) };
    let own = project_at(&format!("{}/{}", remotes.site, remotes.own))?;
    let project = own.get("")?;
    let fork_of = text(&project["forked_from_project"]["path_with_namespace"]);
    // An installation's folder is a part of a page's path, and not of a project's.
    let folder = project["path_with_namespace"].as_str().and_then(|path| own.web.strip_suffix(path));
    let parent = match &remotes.upstream {
        Some(upstream) => Some(format!("{}/{upstream}", remotes.site)),
        None => folder.zip(fork_of).map(|(folder, path)| format!("{folder}{path}")),
    };
    let parent = parent.as_deref().map(project_at).transpose()?;
    let branch = match target {
        Target::Number(number) => {
            return Ok(Pages::of(format!("{}/-/merge_requests/{number}", parent.unwrap_or(own).web)));
        }
        Target::Branch(branch) => branch,
    };
    for base in parent.iter().chain([&own]) {
        let requests = base.get(&format!("/merge_requests?state=opened&source_branch={}", encoded(branch)))?;
        // Many forks have a branch of one name.
        let is_ours =
            |request: &&serde_json::Value| request.get("source_project_id").is_none_or(|id| *id == project["id"]);
        if let Some(number) = items(&requests).iter().find(is_ours).and_then(|request| request["iid"].as_u64()) {
            return Ok(Pages::of(format!("{}/-/merge_requests/{number}", base.web)));
        }
    }
    let newest = own.runs(&format!("ref={}", encoded(branch)))?.into_iter().max_by_key(|run| run.id);
    let newest = newest.with_context(|| format!("{} has no pipeline for {branch}; push it first", own.web))?;
    Ok(Pages::of(format!("{}/-/pipelines/{}", own.web, newest.id)))
}
