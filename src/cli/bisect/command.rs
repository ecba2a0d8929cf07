//! Refuses a command whose runs would say nothing of the scratch copy. Each commit would seem to fail alike.

use super::build_folders;
use super::scratch::Scratch;
use crate::explain::Generator;
use crate::model::Report;
use anyhow::{Result, bail, ensure};
use std::path::Path;

/// The codes with which a shell says that it could not start a program.
const CANNOT_START: [i32; 2] = [126, 127];
const COPY: &str = "bisect runs in a scratch copy, which has only the checkout's sources";

/// Whatever may be a path, also within a script or after an option.
pub fn paths_in(words: &[String]) -> impl Iterator<Item = &str> {
    let parts = words.iter().flat_map(|word| word.split(|c: char| c.is_whitespace() || "=;&|()<>'\"".contains(c)));
    parts
        .map(|part| part.strip_prefix("-C").or(part.strip_prefix("-B")).unwrap_or(part))
        .filter(|part| !part.is_empty())
}

pub fn check_paths(words: &[String], scratch: &Scratch) -> Result<()> {
    for path in paths_in(words).map(Path::new).filter(|path| path.is_absolute()) {
        // A tool that git ignores, such as the Python of a virtual environment, is only read.
        let leads_back = path
            .strip_prefix(&scratch.original)
            .is_ok_and(|inside| !path.is_file() || scratch.root().join(inside).exists());
        ensure!(!leads_back, "the command names {} in the checkout; {COPY}, so give a relative path", path.display());
        ensure!(
            Generator::of(path).is_none(),
            "{} is set up for other sources; {COPY}, so let the command set up a folder with a relative path",
            path.display()
        );
    }
    Ok(())
}

/// For the first run, if it failed.
pub fn check_failure(words: &[String], code: Option<i32>, report: &Report, scratch: &Scratch) -> Result<()> {
    let findings = report.findings.iter();
    let quoted = findings.flat_map(|finding| &finding.evidence).chain(&report.last_lines);
    let lines: Vec<&str> = quoted.map(|line| line.text.as_str()).collect();
    if code.is_some_and(|code| CANNOT_START.contains(&code)) && report.findings.iter().all(|own| own.location.is_none())
    {
        bail!("the command cannot start: {}; {COPY}, so it must build what it runs", lines.last().unwrap_or(&""));
    }
    let named = build_folders::named(words, scratch);
    // Our copy of its settings is all that is in a folder where no generator ran.
    let is_set_up = |(folder, generator): &(std::path::PathBuf, Generator)| {
        generator.settings_file().is_none_or(|file| {
            let mut entries = folder.read_dir().into_iter().flatten().flatten();
            entries.any(|entry| entry.file_name() != file && entry.file_name() != "Testing")
        })
    };
    if let Some((folder, generator)) = named.first().filter(|_| !build_folders::in_copy(scratch).iter().any(is_set_up))
    {
        let first = generator.command().map_or("./configure".to_owned(), |command| format!("{command} {folder}"));
        bail!("{folder} is not set up; {COPY}, so the command must begin with that step, as in sh -c '{first} && …'");
    }
    let root = format!("{}/", scratch.original.display());
    for rest in lines.iter().flat_map(|line| line.split(&root).skip(1)) {
        let file = rest.split([':', ' ', '"', '\'', '(', ')']).next().unwrap_or(rest);
        ensure!(
            !scratch.root().join(file).is_file(),
            "the command used {root}{file}, and not the scratch copy's {file}"
        );
    }
    Ok(())
}
