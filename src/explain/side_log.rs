//! Reads a test driver's own log from the build tree.

use super::Explainer;
use crate::support::folder::{below, joined};
use crate::support::limits::DOCUMENT_BYTES;
use anyhow::{Result, ensure};
use std::time::SystemTime;

pub struct SideLogFile {
    /// As the user reaches it.
    pub path: String,
    pub text: String,
    /// When it was written, if it still lies where the tests ran. A copy's time says nothing.
    pub written: Option<SystemTime>,
}

impl Explainer {
    /// `file` is within the folder where the tests ran, which the console log calls `folder`.
    pub fn side_log(&self, folder: Option<&str>, file: &str) -> Option<Result<SideLogFile>> {
        let tree = self.workspace.build()?;
        let subfolder = folder.zip(tree.root().to_str()).and_then(|(folder, root)| below(root, folder));
        let relative = joined(subfolder.unwrap_or("."), file);
        let real = tree.file(&relative)?;
        let path = joined(&self.workspace.named_build_dir()?.to_string_lossy(), &relative);
        let read = || {
            let metadata = real.metadata()?;
            ensure!(metadata.len() <= DOCUMENT_BYTES, "it is larger than {} MiB", DOCUMENT_BYTES >> 20);
            let text = String::from_utf8_lossy(&std::fs::read(&real)?).into_owned();
            Ok(SideLogFile { path: path.clone(), text, written: subfolder.and(metadata.modified().ok()) })
        };
        Some(read().map_err(|error: anyhow::Error| error.context(format!("{path} was not read"))))
    }
}
