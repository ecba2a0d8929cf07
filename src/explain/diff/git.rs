//! Asks git for a change and its commits.

use super::{Change, parse};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::process::Command;

/// Of a longer range only the newest commits can be named; its diff is still whole.
const MOST_COMMITS: &str = "--max-count=500";

/// The same form whatever the user has configured. The wide context shows where a long comment starts.
const PATCH_OPTIONS: &[&str] = &[
    "--no-ext-diff", "--no-textconv", "--no-color", "--relative", "-M", "--src-prefix=a/", "--dst-prefix=b/",
    "--submodule=short", "--unified=60",
];
const LOG_OPTIONS: &[&str] = &[
    "--patch", "--no-merges", "--topo-order", "--pretty=medium", "--no-decorate", "--no-notes", "--no-show-signature",
    "--no-abbrev-commit", MOST_COMMITS,
];

const TOO_SHALLOW: &str = "the clone is too shallow to show where this branch starts; raise the fetch depth \
    (`git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout)";

pub fn since(revision: &str, checkout: &Path) -> Result<Change> {
    let range = revision.split_once("...").or(revision.split_once(".."));
    fn or_head(end: &str) -> &str {
        if end.is_empty() { "HEAD" } else { end }
    }
    let (start, tip) = range.map_or((revision, "HEAD"), |(start, tip)| (or_head(start), or_head(tip)));
    ensure!(!start.starts_with('-') && !tip.starts_with('-'), "not a revision");

    let is_shallow = git(checkout, &["rev-parse", "--is-shallow-repository"])?.trim() == "true";
    let base = match git(checkout, &["merge-base", start, tip]) {
        Ok(base) => base.trim().to_owned(),
        Err(error) if is_shallow => bail!("{error}: {TOO_SHALLOW}"),
        Err(error) => return Err(error),
    };
    let commits = format!("{base}..{tip}");
    // Where the history is cut within the range, a later common commit may be hidden.
    if is_shallow {
        ensure!(git(checkout, &["rev-list", "--max-parents=0", &commits, "--"])?.is_empty(), TOO_SHALLOW);
    }

    // Without a second end, what is not committed counts too.
    let ends = if range.is_some() { vec![&base, tip, "--"] } else { vec![&base, "--"] };
    let diff = git(checkout, &[&["diff"], PATCH_OPTIONS, &ends].concat())?;
    let log = git(checkout, &[&["log"], PATCH_OPTIONS, LOG_OPTIONS, &[&commits, "--"]].concat())?;
    let files = parse::commits(&diff)?.into_iter().flat_map(|whole| whole.files).collect();
    Ok(Change { files, commits: parse::commits(&log)? })
}

fn git(checkout: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").arg("-C").arg(checkout).args(arguments).output().context("cannot run git")?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    match String::from_utf8_lossy(&output.stderr).lines().next() {
        Some(complaint) => bail!("git says: {complaint}"),
        // Only merge-base fails without a word.
        None => bail!("it has no commit in common with the checkout"),
    }
}
