//! The scheme, host and port of a URL: what decides who gets a token.

use anyhow::{Context, Result, ensure};
use std::fmt;
use std::net::IpAddr;
use url::{Position, Url};

#[derive(Clone, PartialEq)]
pub struct Origin {
    is_https: bool,
    /// In lower case.
    host: String,
    /// `None` for the scheme's own.
    port: Option<u16>,
}

impl Origin {
    /// The origin, and what follows it, which is empty for a bare host. A user's name and password are in neither.
    pub fn split(url: &str) -> Result<(Self, String)> {
        let url = Url::parse(url).context("not a URL")?;
        let rest = &url[Position::BeforePath..];
        Ok((Self::of(&url)?, if rest == "/" { String::new() } else { rest.to_owned() }))
    }

    fn of(url: &Url) -> Result<Self> {
        ensure!(matches!(url.scheme(), "http" | "https"), "not an http or https URL");
        let host = url.host_str().context("a URL without a host")?.to_owned();
        Ok(Self { is_https: url.scheme() == "https", host, port: url.port() })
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
        let url = Url::parse(&format!("{self}{path}"))?.join(location).context("the redirect is not a URL")?;
        Ok((Self::of(&url)?, url[Position::BeforePath..Position::AfterQuery].to_owned()))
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
    fn a_redirect_is_resolved_as_a_browser_does() {
        let followed = |location| {
            let (origin, path) = Origin::https("ci.example.org").join("/job/shop/7?a=1", location).unwrap();
            format!("{origin}{path}")
        };
        assert_eq!(followed("../till/8#end"), "https://ci.example.org/job/till/8");
        assert_eq!(followed("?b=2"), "https://ci.example.org/job/shop/7?b=2");
        assert_eq!(followed("//logs.example.org/7?sig=a%2Fb%3D"), "https://logs.example.org/7?sig=a%2Fb%3D");
    }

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
