//! Positions within the repository, for the formats whose readers can show no other.

use super::batch::Failure;
use super::facts::{self, Anchor};
use crate::support::text::{is_absolute, normal_path};
use std::collections::HashMap;

/// The repository as this machine has it.
#[derive(Default)]
pub struct Checkout {
    /// Absolute, with forward slashes.
    pub root: Option<String>,
    /// The root as seen from the current folder, if `--source` names another.
    pub named_root: Option<String>,
    /// The inputs that are files in it, and their paths there.
    pub logs: HashMap<String, String>,
    /// Such as the top `CMakeLists.txt`.
    pub main_file: Option<&'static str>,
}

impl Checkout {
    /// Relative to the root if it is below it.
    pub(super) fn path(&self, file: &str) -> String {
        let path = normal_path(file);
        let below_root = self.root.as_ref().and_then(|root| path.strip_prefix(root)?.strip_prefix('/'));
        below_root.unwrap_or(&path).to_owned()
    }

    /// As an editor that runs in the current folder finds it.
    pub(super) fn reachable(&self, file: &str) -> String {
        match &self.named_root {
            Some(root) if !is_absolute(file) => normal_path(&format!("{root}/{file}")),
            _ => file.to_owned(),
        }
    }

    /// The failure's own position, which may be outside the repository.
    pub(super) fn position(&self, failure: &Failure) -> Option<Anchor> {
        facts::place(failure.finding?)?;
        let anchor = facts::anchor(failure.report, failure.finding);
        Some(Anchor { path: self.path(&anchor.path), ..anchor })
    }

    /// For a failure with no position here: its line in the log if that is a file here, or else the build as a whole.
    pub(super) fn stand_in(&self, failure: &Failure) -> Anchor {
        let Some(log) = self.logs.get(&failure.report.input) else { return self.whole_build() };
        Anchor { path: log.clone(), line: failure.finding.map_or(1, |finding| finding.log_line.max(1)), column: None }
    }

    pub(super) fn whole_build(&self) -> Anchor {
        Anchor { path: self.main_file.unwrap_or(".").to_owned(), line: 1, column: None }
    }
}

pub(super) fn is_outside(path: &str) -> bool {
    is_absolute(path) || path.starts_with("../")
}
