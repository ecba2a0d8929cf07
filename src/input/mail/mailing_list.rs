//! A list's archive has the bots' notifications, and the replies and reviews that quote them.

use crate::input::Visitor;
use crate::support::text::counted;
use anyhow::Result;
use mail_parser::MessageParser;
use std::collections::HashSet;

/// One log of a mailbox.
pub struct Post<Output> {
    pub result: Result<Output>,
    pub is_reply: bool,
}

/// A forge's forwarded comment counts as one, whoever wrote it.
pub fn is_reply(raw: &[u8]) -> bool {
    let Some(message) = MessageParser::default().parse_headers(raw) else { return false };
    let subject = message.subject().unwrap_or_default().to_ascii_lowercase();
    !message.in_reply_to().is_empty()
        || subject.starts_with("re:")
        || subject.contains("] re:")
        || subject.contains("(pr #")
}

/// Keeps the earliest mail of each build. Among notifications, a mail that names no build is conversation, unless it
/// opens a thread with a log.
pub fn each_build_once<V: Visitor>(posts: Vec<Post<V::Output>>, visitor: &V) -> Vec<Result<V::Output>> {
    let builds: Vec<_> =
        posts.iter().map(|post| post.result.as_ref().ok().map(|output| visitor.build(output))).collect();
    let mut notifications: Vec<usize> =
        (0..posts.len()).filter(|index| builds[*index].is_some_and(|build| build.url.is_some())).collect();
    notifications.sort_by_cached_key(|index| (builds[*index].map(|build| &build.started), posts[*index].is_reply));
    let mut urls = HashSet::new();
    let earliest: HashSet<usize> =
        notifications.into_iter().filter(|index| urls.insert(builds[*index].map(|build| &build.url))).collect();

    let count = posts.len();
    let mut kept = Vec::new();
    for (index, Post { result, is_reply }) in posts.into_iter().enumerate() {
        let is_kept = match &result {
            Ok(output) if visitor.build(output).url.is_some() => earliest.contains(&index),
            Ok(output) if visitor.build(output).builder.is_some() => !is_reply || earliest.is_empty(),
            Ok(output) => earliest.is_empty() || !is_reply && !visitor.is_blank(output),
            Err(_) => true,
        };
        if is_kept {
            kept.push(result);
        }
    }
    let left_out = count - kept.len();
    if let Some(first) = kept.iter_mut().flatten().next().filter(|_| left_out > 0) {
        visitor.warn(first, &format!("{} left out for repeating a build, or naming none", counted(left_out, "mail")));
    }
    kept
}
