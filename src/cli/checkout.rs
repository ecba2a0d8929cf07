//! Finds out what the formats with positions need to know of the repository.

use super::args::Flags;
use super::detect::project;
use crate::input::{SOURCE_TREE_FILES, Source};
use crate::reporter::Checkout;
use crate::support::text::normal_path;
use std::path::{Path, PathBuf};

/// They stand for the build as a whole in a repository that has no build file at its top.
const OTHER_MAIN_FILES: &[&str] = &[".gitlab-ci.yml", "README.md"];

pub fn find(sources: &[Source], flags: &Flags) -> Checkout {
    let Some(root) = root(flags) else { return Checkout::default() };
    let text = |path: &Path| normal_path(&path.to_string_lossy());
    let mut checkout = Checkout {
        root: Some(text(&root)),
        named_root: flags.source.as_deref().map(text).filter(|root| !root.is_empty()),
        main_file: SOURCE_TREE_FILES.iter().chain(OTHER_MAIN_FILES).find(|name| root.join(name).is_file()).copied(),
        ..Checkout::default()
    };
    for source in sources {
        if let Source::File(log) = source
            && let Ok(log) = log.canonicalize()
            && let Ok(path) = log.strip_prefix(&root)
            && log.is_file()
        {
            checkout.logs.insert(source.name(), text(path));
        }
    }
    checkout
}

/// `--source`, or else the repository that we are in, or else the current folder.
fn root(flags: &Flags) -> Option<PathBuf> {
    if let Some(source) = flags.source.as_ref().and_then(|source| source.canonicalize().ok()) {
        return Some(source);
    }
    project::root_above(Path::new(".")).or_else(|| Path::new(".").canonicalize().ok())
}
