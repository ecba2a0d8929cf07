//! From the URL of a git remote to the page that has a branch's checks.

use super::github::pulls;
use super::gitlab::merge_requests;
use super::http::Origin;
use crate::support::pattern::pattern;
use anyhow::{Context, Result};

pub enum Target {
    /// Of a pull request.
    Number(u64),
    Branch(String),
}

pub(super) struct Remotes {
    pub site: Origin,
    /// The path of the repository that the branch is pushed to.
    pub own: String,
    /// That of the one that it is a fork of, if the checkout has it as a remote.
    pub upstream: Option<String>,
}

pub struct Pages {
    pub newest: String,
    /// A branch's last finished runs, for a newest commit that starts none.
    pub finished: Option<String>,
}

impl Pages {
    pub(super) fn of(newest: String) -> Self {
        Self { newest, finished: None }
    }
}

pub fn pages_of(own: &str, upstream: Option<&str>, target: &Target) -> Result<Pages> {
    let (site, own) = split(own).context("the remote is on no server, so there are no checks to read")?;
    let upstream =
        upstream.and_then(split).filter(|(other, path)| *other == site && *path != own).map(|(_, path)| path);
    let remotes = Remotes { site, own, upstream };
    if pulls::is_at(&remotes.site) {
        return pulls::pages_of(&remotes, target);
    }
    if merge_requests::is_at(&remotes.site) {
        return merge_requests::pages_of(&remotes, target);
    }
    // Many projects host their own GitLab. No setting names this host, so it gets no token of another's.
    let as_github = |of_gitlab| pulls::pages_of(&remotes, target).map_err(|_| of_gitlab);
    merge_requests::pages_of(&remotes, target).or_else(as_github).with_context(|| {
        format!("if {} is a GitHub or a GitLab, name it in GH_HOST or GITLAB_HOST", remotes.site.host_and_port())
    })
}

/// The site and the repository's path. A name and a password in the URL are git's, and are left behind.
fn split(url: &str) -> Option<(Origin, String)> {
    let bare = |path: &str| path.trim_matches('/').trim_end_matches(".git").to_owned();
    if let Ok((site, path)) = Origin::split(url) {
        return Some((site, bare(&path)));
    }
    let forms = [
        pattern!(r"^(?:git\+ssh|ssh|git)://(?:[^@/]+@)?([^:/]+)(?::\d+)?/(.+)"),
        pattern!(r"^(?:[^@/]+@)?([^:/]{2,}):(.+)"),
    ];
    let [host, path] = forms.iter().find_map(|form| form.groups(url)).filter(|_| !url.starts_with("file:"))?;
    let host = host_behind(host);
    // The port of ssh says nothing of the site's, and its paths lack an installation's folder.
    let named = pulls::settings().into_iter().chain(merge_requests::settings()).find_map(|setting| {
        let is_local = setting.starts_with("localhost") || setting.starts_with("127.");
        let scheme = if setting.contains("://") {
            ""
        } else if is_local {
            "http://"
        } else {
            "https://"
        };
        Origin::split(&format!("{scheme}{setting}")).ok().filter(|(site, _)| site.host() == host)
    });
    let (site, folder) = named.unwrap_or((Origin::https(&host), String::new()));
    Some((site, bare(&format!("{}/{}", folder.trim_end_matches('/'), bare(path)))))
}

/// `~/.ssh/config` may give a host another name, and the public services have a second host for ssh.
fn host_behind(alias: &str) -> String {
    let configured = || {
        let output = std::process::Command::new("ssh").args(["-G", "--", alias]).output().ok()?;
        let settings = String::from_utf8_lossy(&output.stdout).into_owned();
        settings.lines().find_map(|line| line.strip_prefix("hostname ")).map(str::to_owned)
    };
    let is_alias = !alias.contains('.') || alias.contains(".com-");
    let host = is_alias.then(configured).flatten().unwrap_or(alias.to_lowercase());
    match host.as_str() {
        "ssh.github.com" => "github.com".to_owned(),
        "altssh.gitlab.com" => "gitlab.com".to_owned(),
        _ => host,
    }
}

#[cfg(test)]
mod tests {
    fn page(url: &str) -> Option<String> {
        super::split(url).map(|(site, path)| format!("{site}/{path}"))
    }

    #[test]
    fn every_form_of_a_remote_leads_to_its_page() {
        for url in [
            "git@git.example.org:acme/shop.git",
            "git.example.org:/acme/shop",
            "ssh://git@git.example.org:2222/acme/shop.git",
            "https://dev:secret@git.example.org/acme/shop.git/",
        ] {
            assert_eq!(page(url).unwrap(), "https://git.example.org/acme/shop", "{url}");
        }
        assert_eq!(page("ssh://git@ssh.github.com:443/acme/shop").unwrap(), "https://github.com/acme/shop");
        assert_eq!([page("../shop"), page("file:///srv/shop.git"), page(r"C:\shop")], [None, None, None]);
    }
}
