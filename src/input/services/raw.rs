//! A URL that is no service's page is a file: a log, compressed or not, as Koji, Copr and buckets give them.

use super::ServiceLink;
use super::http::{Client, Credentials, Origin};
use super::records::path_parts;
use crate::input::files::unpack::peek;
use crate::input::formats::{html, junit};
use crate::support::pattern::pattern;
use crate::support::text::extension;
use anyhow::{Result, bail};
use std::io::Read;

const EXTENSIONS: &[&str] = &["log", "txt", "out", "gz", "xz", "zst", "bz2", "zip", "tar", "xml", "eml", "mbox"];

/// Also an artifact below a service's page.
pub fn names_a_file(url: &str) -> bool {
    let Ok((_, path)) = Origin::split(url) else { return false };
    // A branch or a job may have any name.
    let is_name = pattern!(r"/(?:tree|commits|job)/[^/]+/?$").matches(&path) || path.contains("/tree/");
    path_parts(&path).last().is_some_and(|name| EXTENSIONS.contains(&extension(name))) && !is_name
}

pub fn open(link: ServiceLink) -> Result<Box<dyn Read>> {
    let (origin, mut path) = Origin::split(link.url)?;
    path.truncate(path.find('#').unwrap_or(path.len()));
    // Debian's buildd wraps a log in a page unless it is asked not to.
    if path.contains("/fetch.php?") && !path.contains("raw=1") {
        path = path.replace("&raw=0", "") + "&raw=1";
    }
    let client = Client::new("the server", origin.clone(), Credentials::password(link, &origin)?)?;
    let (head, file) = peek(client.file(if path.is_empty() { "/" } else { &path })?);
    let start = String::from_utf8_lossy(&head);
    // Some servers send these with the status of a success.
    let is_mail_archive = start.contains("<!--beginarticle-->");
    if html::is_page(&start) && !is_mail_archive {
        let what = if pattern!(r#"(?i)type=["']?password|(?:sign|log) ?in\b"#).matches(&start) {
            "a page that may be asking you to sign in"
        } else {
            "a web page, which may be an error page"
        };
        bail!("the server sent {what}, and no log; give the address of the raw log, or save the page if it shows one");
    }
    let is_xml = pattern!(r"^\s*<(?:\?xml|Error>)").matches(&start) && !junit::is_report(&start);
    let as_json: serde_json::Value = serde_json::from_slice(&head).unwrap_or_default();
    let is_json_error = ["error", "errors", "message", "detail"].iter().any(|key| as_json.get(key).is_some());
    if is_xml || is_json_error {
        bail!("the server sent an error or a listing, and no log");
    }
    Ok(file)
}
