//! Which token is for which GitHub.

use super::{PUBLIC_HOST, is_public};
use crate::input::services::ServiceLink;
use crate::input::services::http::{Credentials, Origin};
use crate::support::environment::variable;
use crate::support::text::non_empty;
use std::process::{Command, Stdio};

const PUBLIC_VARIABLES: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE_VARIABLES: [&str; 2] = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

pub fn for_site(link: ServiceLink, site: &Origin) -> Credentials {
    let first_set = |names: [&str; 2]| names.into_iter().find_map(variable);
    if is_public(site) {
        let find = || first_set(PUBLIC_VARIABLES).or_else(|| from_gh(PUBLIC_HOST));
        return Credentials::token(link, find, "set GH_TOKEN, or run: gh auth login".to_owned());
    }
    let host = site.host_and_port();
    let find = || {
        let is_named = variable("GH_HOST").is_some_and(|setting| site.is_named_by(&setting));
        let own = if is_named { first_set(ENTERPRISE_VARIABLES) } else { None };
        own.or_else(|| if site.is_confidential() { from_gh(&host) } else { None })
    };
    let setting = if site.is_confidential() { host.clone() } else { site.to_string() };
    Credentials::token(link, find, format!("set GH_ENTERPRISE_TOKEN and GH_HOST={setting}"))
}

/// What `gh auth login` has stored for the host.
fn from_gh(host: &str) -> Option<String> {
    let mut gh = Command::new("gh");
    // gh would give these for any host.
    for name in PUBLIC_VARIABLES.into_iter().chain(ENTERPRISE_VARIABLES) {
        gh.env_remove(name);
    }
    let output = gh.args(["auth", "token", "--hostname", host]).stdin(Stdio::null()).output().ok()?;
    if output.status.success() { non_empty(String::from_utf8_lossy(&output.stdout).trim()) } else { None }
}
