//! Asks git for a change and its commits.

use super::{Change, parse};
use crate::support::git::{ask, git, output};
use anyhow::{Result, bail, ensure};
use std::path::Path;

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

/// The commits that `--since` stands for.
pub struct Span {
    pub base: String,
    /// Without one it ends with the checkout as it is, committed or not.
    pub tip: Option<String>,
}

impl Span {
    pub fn since(revision: &str, checkout: &Path) -> Result<Self> {
        let range = revision.split_once("...").or(revision.split_once(".."));
        fn or_head(end: &str) -> &str {
            if end.is_empty() { "HEAD" } else { end }
        }
        let (start, tip) = range.map_or((revision, "HEAD"), |(start, tip)| (or_head(start), or_head(tip)));
        ensure!(!start.starts_with('-') && !tip.starts_with('-'), "not a revision");

        let is_shallow = ask(checkout, &["rev-parse", "--is-shallow-repository"])? == "true";
        let is_known = |end: &str| ask(checkout, &["rev-parse", "--quiet", "--verify", end]).is_ok();
        let base = match ask(checkout, &["merge-base", start, tip]) {
            Ok(base) => base,
            Err(_) if is_shallow => bail!(TOO_SHALLOW),
            Err(_) if is_known(start) && is_known(tip) => bail!("it has no commit in common with the checkout"),
            Err(error) => return Err(error),
        };
        // Where the history is cut within the range, a later common commit may be hidden.
        if is_shallow {
            let roots = ask(checkout, &["rev-list", "--max-parents=0", &format!("{base}..{tip}"), "--"])?;
            ensure!(roots.is_empty(), TOO_SHALLOW);
        }
        Ok(Self { base, tip: range.map(|_| tip.to_owned()) })
    }
}

pub fn since(revision: &str, checkout: &Path) -> Result<Change> {
    let Span { base, tip } = Span::since(revision, checkout)?;
    let commits = format!("{base}..{}", tip.as_deref().unwrap_or("HEAD"));
    let diff = output(git(checkout).arg("diff").args(PATCH_OPTIONS).arg(&base).args(&tip).arg("--"))?;
    let log = output(git(checkout).arg("log").args(PATCH_OPTIONS).args(LOG_OPTIONS).args([&commits, "--"]))?;
    let files = parse::commits(&diff)?.into_iter().flat_map(|whole| whole.files).collect();
    Ok(Change { files, commits: parse::commits(&log)?, since: Some(revision.to_owned()) })
}
