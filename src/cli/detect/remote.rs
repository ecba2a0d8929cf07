//! Asks git where a branch is pushed to, and under which name.

use super::repository;
use crate::input::services::remote::Target;
use crate::support::git::ask;
use crate::support::pattern::pattern;
use anyhow::{Context, Result};
use std::path::Path;

pub struct Pushed {
    pub url: String,
    /// Of the remote `upstream`, or else of `origin` where the branch goes to another.
    pub upstream_url: Option<String>,
    pub target: Target,
}

/// `given` is a number or a branch, and by default the current branch.
pub fn pushed(checkout: &Path, given: Option<&str>) -> Result<Pushed> {
    let number = given.and_then(|given| given.trim_start_matches(['#', '!']).parse().ok());
    let current = ask(checkout, &["symbolic-ref", "--quiet", "--short", "HEAD"]).ok();
    let branch = given.filter(|_| number.is_none()).map(str::to_owned).or(current);
    let setting = |key: &str| ask(checkout, &["config", "--get", key]).ok().filter(|value| value != ".");
    let of_branch = |key: &str| setting(&format!("branch.{}.{key}", branch.as_ref()?));
    let remotes = ask(checkout, &["remote"])?;
    let remotes: Vec<&str> = remotes.lines().collect();
    let has_branch = |remote: &&str| {
        let name = format!("refs/remotes/{remote}/{}", branch.as_deref().unwrap_or_default());
        ask(checkout, &["show-ref", "--verify", &name]).is_ok()
    };
    // A branch that was started from upstream's main tracks that, wherever it is pushed.
    let tracked = of_branch("remote");
    let mut usual: Vec<&str> =
        tracked.as_deref().into_iter().chain(["origin"].into_iter().filter(|name| remotes.contains(name))).collect();
    usual.extend(&remotes);
    let holder = usual.iter().copied().find(has_branch);
    let remote = of_branch("pushRemote").or_else(|| setting("remote.pushDefault"));
    let remote = remote.as_deref().or(holder).or(usual.first().copied()).context("the checkout has no remote")?;

    let merge = of_branch("merge").unwrap_or_default();
    let of_pull_request =
        pattern!(r"^refs/(?:pull|merge-requests)/(\d+)/").groups(&merge).and_then(|[number]| number.parse().ok());
    let target = match number.or(of_pull_request) {
        Some(number) => Target::Number(number),
        None => {
            let branch = branch.context("the checkout is on no branch; name one, or a pull request's number")?;
            let is_default = |name: &&str| {
                repository::default_branch(checkout, remote).is_none_or(|own| own == format!("{remote}/{name}"))
            };
            let other_name = merge.strip_prefix("refs/heads/").filter(|name| holder.is_none() && !is_default(name));
            Target::Branch(other_name.map_or(branch, str::to_owned))
        }
    };
    // `gh pr checkout` puts a fork's URL in place of a remote's name.
    let url_of = |remote: &str| ask(checkout, &["remote", "get-url", "--", remote]).unwrap_or(remote.to_owned());
    let upstream = ["upstream", "origin"].into_iter().find(|name| remotes.contains(name));
    Ok(Pushed { url: url_of(remote), upstream_url: upstream.map(url_of), target })
}
