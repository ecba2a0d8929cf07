//! The one comment that a workflow keeps on its pull request.

use super::super::http::Origin;
use super::super::records::items;
use super::event::{self, required};
use super::{GitHub, ServiceLink, listed_pull_request};
use crate::support::environment::variable;
use anyhow::Result;
use serde_json::{Value, json};

/// What to make of the comment.
pub enum Comment<'t> {
    Write(&'t str),
    /// Only a comment that is there is rewritten, so that a pull request which never failed gets none.
    Rewrite(&'t str),
}

/// Does nothing if the workflow that we run in is of no pull request.
pub fn keep(comment: Comment) -> Result<()> {
    let event = event::current()?;
    let trigger = &event["workflow_run"];
    if event["pull_request"].is_null() && trigger.is_null() {
        return Ok(());
    }
    let url = required("GITHUB_SERVER_URL")?;
    let link = ServiceLink { url: &url, is_from_user: true };
    let github = GitHub::at(link, Origin::split(&url)?.0, &required("GITHUB_REPOSITORY")?)?;
    let Some(number) = pull_request_of(&event, &github)? else { return Ok(()) };
    let GitHub { client, api, .. } = github;

    let mut workflow = variable("GITHUB_WORKFLOW").unwrap_or_default();
    // One workflow can follow several, and a pass of one says nothing of another's failure.
    if let Some(followed) = trigger["workflow_id"].as_u64() {
        workflow += &format!(" {followed}");
    }
    // A workflow's name could end an HTML comment.
    let workflow = xxhash_rust::xxh3::xxh3_64(workflow.as_bytes());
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

fn pull_request_of(event: &Value, github: &GitHub) -> Result<Option<u64>> {
    let trigger = &event["workflow_run"];
    let named = event["pull_request"]["number"].as_u64().or(listed_pull_request(trigger)["number"].as_u64());
    if named.is_some() || !trigger["event"].as_str().is_some_and(|name| name.starts_with("pull_request")) {
        return Ok(named);
    }
    // An older pull request may have had the same branch.
    let pulls = github.pulls_from_branch_of(trigger)?;
    let tested = items(&pulls).iter().find(|pull| pull["head"]["sha"] == trigger["head_sha"]);
    Ok(tested.and_then(|pull| pull["number"].as_u64()))
}
