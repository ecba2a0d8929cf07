//! The one comment that a workflow keeps on its pull request.

use super::super::http::{Origin, variable};
use super::{GitHub, Link};
use anyhow::{Context, Result};
use serde_json::{Value, json};

/// What to make of the comment.
pub enum Comment<'t> {
    Write(&'t str),
    /// Only a comment that is there is rewritten, so that a pull request which never failed gets none.
    Rewrite(&'t str),
}

/// Does nothing if the workflow that we run in is of no pull request.
pub fn keep(comment: Comment) -> Result<()> {
    let required = |name| variable(name).with_context(|| format!("{name} is not set; this works in GitHub Actions"));
    let event: Value = serde_json::from_str(&crate::input::read_text(required("GITHUB_EVENT_PATH")?.as_ref())?)?;
    let numbers = [&event["pull_request"]["number"], &event["workflow_run"]["pull_requests"][0]["number"]];
    let Some(number) = numbers.into_iter().find_map(Value::as_u64) else { return Ok(()) };
    let url = required("GITHUB_SERVER_URL")?;
    let link = Link { url: &url, is_from_user: true };
    let GitHub { client, api, .. } = GitHub::at(link, Origin::split(&url)?.0, &required("GITHUB_REPOSITORY")?)?;

    // A workflow's name could end an HTML comment.
    let workflow = xxhash_rust::xxh3::xxh3_64(variable("GITHUB_WORKFLOW").unwrap_or_default().as_bytes());
    let marker = format!("<!-- buildtriage {workflow:016x} -->");
    let comments = format!("{api}/issues/{number}/comments");
    let is_ours = |comment: &Value| comment["body"].as_str().is_some_and(|body| body.starts_with(&marker));
    let ours = client.pages(&comments, "")?.into_iter().find(is_ours);
    let (Comment::Write(text) | Comment::Rewrite(text)) = comment;
    let body = json!({"body": format!("{marker}\n\n{text}")});
    match (ours, comment) {
        (Some(ours), _) => client.submit("PATCH", &format!("{api}/issues/comments/{}", ours["id"]), &body),
        (None, Comment::Write(_)) => client.submit("POST", &comments, &body),
        (None, Comment::Rewrite(_)) => Ok(()),
    }
}
