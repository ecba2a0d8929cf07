//! Finds the page whose checks are those of a pushed branch.

use super::{GitHub, is_public};
use crate::input::services::ServiceLink;
use crate::input::services::http::{self, Origin};
use crate::input::services::records::{encoded, items, text};
use crate::input::services::remote::{Pages, Remotes, Target};
use crate::support::environment::variable;
use anyhow::{Context, Result};

/// The settings that name a GitHub.
pub fn settings() -> Vec<String> {
    ["GH_HOST", "GITHUB_SERVER_URL"].into_iter().filter_map(variable).collect()
}

pub fn is_at(site: &Origin) -> bool {
    is_public(site) || site.host().ends_with(".ghe.com") || settings().iter().any(|setting| site.is_named_by(setting))
}

pub fn pages_of(remotes: &Remotes, target: &Target) -> Result<Pages> {
    let url = remotes.site.to_string();
    let at =
        |repository: &str| GitHub::at(ServiceLink { url: &url, is_from_user: true }, remotes.site.clone(), repository);
    let own = at(&remotes.own)?;
    let parent = match &remotes.upstream {
        Some(upstream) => Some(upstream.clone()),
        None => match own.get("") {
            Ok(repository) => text(&repository["parent"]["full_name"]),
            // The next request tells whether that is for want of a token.
            Err(error) if http::is_missing(&error) => None,
            Err(error) => return Err(error),
        },
    };
    let parent = parent.as_deref().map(at).transpose()?;
    let branch = match target {
        Target::Number(number) => return Ok(Pages::of(format!("{}/pull/{number}", parent.unwrap_or(own).web))),
        Target::Branch(branch) => branch,
    };
    let head = format!("{}:{branch}", remotes.own.split('/').next().unwrap_or_default());
    for base in parent.iter().chain([&own]) {
        let pulls = base.get(&format!("/pulls?state=open&head={}", encoded(&head)))?;
        if let Some(number) = items(&pulls).first().and_then(|pull| pull["number"].as_u64()) {
            return Ok(Pages::of(format!("{}/pull/{number}", base.web)));
        }
    }
    let hash = own
        .full_hash(&encoded(branch))
        .with_context(|| format!("{} has no branch {branch}; push it first", own.web))?;
    Ok(Pages {
        newest: format!("{}/commit/{hash}", own.web),
        finished: Some(format!("{}/tree/{}", own.web, encoded(branch))),
    })
}
