//! Runs git.

use anyhow::{Context, Result, bail};
use std::path::Path;
use std::process::{Command, Stdio};

/// In a hook these name the user's repository, and would lead any git to it from any folder.
pub const REPOSITORY_VARIABLES: &[&str] =
    &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// It runs no hook, and leaves the index as it is where it only reads.
pub fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).stdin(Stdio::null());
    command.args(["--no-optional-locks", "-c", "diff.autoRefreshIndex=false", "-c", "core.hooksPath=/dev/null"]);
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

/// All that it prints, or its complaint as an error.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run git")?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    match String::from_utf8_lossy(&output.stderr).lines().next() {
        Some(complaint) => bail!("git says: {complaint}"),
        None => bail!("git has no answer"),
    }
}

/// For an answer of one line.
pub fn ask(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(output(git(folder).args(arguments))?.trim_end_matches(['\r', '\n']).to_owned())
}
