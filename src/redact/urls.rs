//! Credentials before a URL's host, signatures in its query, and the addresses of web hooks.

use super::values::{CUT, is_placeholder, is_random};
use super::{Spans, runs};
use crate::support::text::find as find_text;
use std::ops::Range;

/// Parameters that are secret in a query only. Those named like a secret are assignments like any other.
const SIGNING_PARAMETERS: &[&str] = &["sig", "signature", "credential", "key", "accesskeyid", "hmac", "code", "token"];
/// Whoever knows the rest of such an address can post to it.
const WEB_HOOKS: &[&str] = &[
    "hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "webhook.office.com/webhookb2/",
    "api.telegram.org/bot",
];
/// A user's name is shorter.
const SHORTEST_TOKEN: usize = 10;
const SHORTEST_SIGNATURE: usize = 6;

pub fn find(line: &str, spans: &mut Spans) {
    for range in runs(line, |byte| !byte.is_ascii_whitespace() && !b"'\"`<>".contains(&byte)) {
        let word = &line[range.clone()];
        if !word.contains([':', '?']) {
            continue;
        }
        let mut found = Spans::new();
        let mut start = 0;
        // One word may hold several URLs.
        for piece in word.split_inclusive("://") {
            let in_piece = if start == 0 { bare_credentials(piece) } else { credentials(piece) };
            found.extend(in_piece.map(|span| start + span.start..start + span.end));
            start += piece.len();
        }
        signatures(word, &mut found);
        for hook in WEB_HOOKS {
            found.extend(find_text(word, hook).map(|at| at + hook.len()..word.len()));
        }
        found.retain(|span| !is_placeholder(&word[span.clone()]));
        spans.extend(found.into_iter().map(|span| range.start + span.start..range.start + span.end));
    }
}

/// `address` is what follows `://`.
fn credentials(address: &str) -> Option<Range<usize>> {
    let authority = address.split(['/', '?']).next()?;
    let end = match authority.rfind('@') {
        Some(at) => at,
        None => {
            let (_, port) = authority.split_once(':').filter(|_| !authority.starts_with('['))?;
            let is_port = port.split(|c: char| !c.is_ascii_alphanumeric()).next()?.bytes().all(|b| b.is_ascii_digit());
            if is_port {
                return None;
            }
            // The password has a slash that should have been escaped, or a limit has cut off the host.
            address.find(['@', CUT])?
        }
    };
    let (user, password) = address[..end].split_once(':').unwrap_or((&address[..end], ""));
    let has_no_password = password.is_empty() || password == "x-oauth-basic";
    if has_no_password {
        return (user.len() >= SHORTEST_TOKEN && is_random(user)).then_some(0..user.len());
    }
    Some(user.len() + 1..end)
}

/// `user:password@host` without a scheme, as proxies and databases are given.
fn bare_credentials(word: &str) -> Option<Range<usize>> {
    let (before, host) = word.rsplit_once('@')?;
    if let Some(login) = find_text(before, "jdbc:oracle:") {
        return before[login..].find('/').map(|slash| login + slash + 1..before.len());
    }
    let (user, password) = before.rsplit_once(':')?;
    // Images, packages and symbols have versions in this form.
    let is_host = host.starts_with(|c: char| c.is_ascii_lowercase()) && !host.starts_with("sha256:");
    let is_user = user.ends_with(|c: char| c.is_ascii_alphanumeric());
    (is_host && is_user && is_random(password) && !password.contains(['/', '\\', '(', '.']))
        .then_some(user.len() + 1..before.len())
}

fn signatures(url: &str, spans: &mut Spans) {
    let Some(query) = url.find('?') else { return };
    let mut start = query + 1;
    for parameter in url[start..].split(['&', '?']) {
        if let Some((name, value)) = parameter.split_once('=') {
            let value_start = start + name.len() + 1;
            let value = value.trim_end_matches([',', ';', ':', '.', ')', ']', '\\', CUT]);
            let name = name.to_ascii_lowercase();
            let last_word = name.rsplit(['-', '_', ';']).next().unwrap_or("").trim_start_matches("aws");
            if SIGNING_PARAMETERS.contains(&last_word) && value.len() >= SHORTEST_SIGNATURE {
                spans.push(value_start..value_start + value.len());
            }
        }
        start += parameter.len() + 1;
    }
}
