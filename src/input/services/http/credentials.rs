//! What is sent to prove who asks, and what to tell a user who has nothing to send.

use super::Origin;
use crate::input::services::ServiceLink;
use crate::support::environment::variable;
use anyhow::{Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use std::path::PathBuf;
use url::Url;

#[derive(Default)]
pub struct Credentials {
    /// The value of `Authorization`.
    header: Option<String>,
    secret: String,
    /// How to give them, as an order: "set …".
    how_to_give: String,
}

impl Credentials {
    /// `find` is not asked for a host that only a log names.
    pub fn token(link: ServiceLink, find: impl FnOnce() -> Option<String>, how_to_give: String) -> Self {
        if !link.is_from_user {
            return Self::withheld();
        }
        let token = find();
        let header = token.as_ref().map(|token| format!("Bearer {token}"));
        Self { header, secret: token.unwrap_or_default(), how_to_give }
    }

    pub fn basic(user: &str, password: &str) -> Self {
        Self {
            header: Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")))),
            secret: password.to_owned(),
            ..Self::default()
        }
    }

    /// A name and a password, from the URL or else from `.netrc`.
    pub fn password(link: ServiceLink, origin: &Origin) -> Result<Self> {
        let url = Url::parse(link.url)?;
        let credentials = if !url.username().is_empty() || url.password().is_some() {
            let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
            Self::basic(&decoded(url.username()), &decoded(url.password().unwrap_or_default()))
        } else if link.is_from_user {
            in_netrc(origin.host())?.map(|(user, password)| Self::basic(&user, &password)).unwrap_or_default()
        } else {
            return Ok(Self::withheld());
        };
        let how_to_give = format!("put \"machine {} login NAME password TOKEN\" in ~/.netrc", origin.host());
        Ok(Self { how_to_give, ..credentials })
    }

    fn withheld() -> Self {
        let how_to_give = "give the link itself as the input, since one that a log names gets no credentials";
        Self { how_to_give: how_to_give.to_owned(), ..Self::default() }
    }

    pub(super) fn header(&self) -> Option<&str> {
        self.header.as_deref()
    }

    pub(super) fn advice(&self) -> String {
        match self.header {
            Some(_) => "check that your credentials are valid and have the permission".to_owned(),
            None => self.how_to_give.clone(),
        }
    }

    /// A server may quote what it was sent.
    pub(super) fn hidden_in(&self, text: &str) -> String {
        if self.secret.is_empty() { text.to_owned() } else { text.replace(&self.secret, "[redacted]") }
    }
}

/// The `default` entry is for no host in particular, and so is not used.
fn in_netrc(host: &str) -> Result<Option<(String, String)>> {
    let in_home = || Some(std::env::home_dir()?.join(".netrc"));
    let Some(path) = variable("NETRC").map(PathBuf::from).or_else(in_home) else { return Ok(None) };
    let Ok(text) = crate::input::read_text(&path) else { return Ok(None) };
    let entries: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    let allows_unknown_words = true;
    // The parser's own message could quote a password.
    let netrc = netrc_rs::Netrc::parse(entries.join("\n"), allows_unknown_words)
        .map_err(|_| anyhow!("{} is not in the form of a .netrc", path.display()))?;
    let is_for_host =
        |machine: &netrc_rs::Machine| machine.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(host));
    let machine = netrc.machines.into_iter().find(is_for_host);
    Ok(machine.map(|machine| (machine.login.unwrap_or_default(), machine.password.unwrap_or_default())))
}
