//! The scheme, host and port of a URL: what decides who gets a token.

use anyhow::{Context, Result, ensure};
use std::fmt;
use std::net::IpAddr;
use ureq::http::Uri;

#[derive(Clone, PartialEq)]
pub struct Origin {
    is_https: bool,
    /// In lower case.
    host: String,
    /// `None` for the scheme's own.
    port: Option<u16>,
}

impl Origin {
    /// The origin, and what follows it. A user's name and password are in neither.
    pub fn split(url: &str) -> Result<(Self, &str)> {
        let (scheme, rest) = url.split_once("://").context("not a URL")?;
        ensure!(matches!(scheme, "http" | "https"), "not an http or https URL");
        let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let uri: Uri = format!("{scheme}://{authority}").parse().context("not a valid host")?;
        let is_https = scheme == "https";
        let own_port = if is_https { 443 } else { 80 };
        let host = uri.host().context("a URL without a host")?.to_ascii_lowercase();
        Ok((Self { is_https, host, port: uri.port_u16().filter(|port| *port != own_port) }, rest))
    }

    pub fn https(host: &str) -> Self {
        Self { is_https: true, host: host.to_owned(), port: None }
    }

    pub fn is_https(&self) -> bool {
        self.is_https
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn host_and_port(&self) -> String {
        self.port.map_or(self.host.clone(), |port| format!("{}:{port}", self.host))
    }

    pub fn address(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    /// Whether a request can be read by nobody on its way.
    pub fn is_confidential(&self) -> bool {
        self.is_https || self.host == "localhost" || self.address().is_some_and(|address| address.is_loopback())
    }

    /// Whether a setting such as `GITLAB_HOST` means this origin. Plain http to another machine must be spelt out.
    pub fn is_named_by(&self, setting: &str) -> bool {
        if setting.contains("://") {
            return Self::split(setting).is_ok_and(|(named, _)| named == *self);
        }
        self.is_confidential() && self.is_named_by(&format!("{}://{setting}", self.scheme()))
    }

    /// Where a redirect from `path` leads.
    pub fn join(&self, path: &str, location: &str) -> Result<(Self, String)> {
        let url = if location.starts_with("http://") || location.starts_with("https://") {
            location.to_owned()
        } else if location.starts_with("//") {
            format!("{}:{location}", self.scheme())
        } else if location.starts_with('/') {
            format!("{self}{location}")
        } else {
            let folder = path.split('?').next().and_then(|path| path.rsplit_once('/')).map_or("", |(folder, _)| folder);
            format!("{self}{folder}/{location}")
        };
        let (origin, path) = Self::split(&url)?;
        Ok((origin, path.to_owned()))
    }

    fn scheme(&self) -> &'static str {
        if self.is_https { "https" } else { "http" }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}", self.scheme(), self.host_and_port())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_names_one_origin() {
        let is_named = |url, setting| Origin::split(url).unwrap().0.is_named_by(setting);
        assert!(is_named("https://Git.example.org:443/a", "git.example.org"));
        assert!(is_named("http://git.example.org/a", "http://git.example.org/"));
        assert!(is_named("http://127.0.0.1:81/a", "127.0.0.1:81"));
        assert!(!is_named("http://git.example.org/a", "git.example.org"));
        assert!(!is_named("https://git.example.org:8443/a", "git.example.org"));
        assert!(!is_named("https://git.example.org@other.example.org/a", "git.example.org"));
        assert!(!is_named("https://git.example.org.other.example.org/a", "git.example.org"));
    }
}
