//! Makes a finding's paths relative to the repository, where its root can be told.

use super::tree::Tree;
use crate::model::{Finding, Location};
use crate::support::folder::below_usual_root;
use crate::support::text::{SANDBOX, is_absolute, is_system_file, normal_path};

fn places(finding: &mut Finding) -> impl Iterator<Item = &mut Location> {
    finding.location.iter_mut().chain(&mut finding.origin).chain(&mut finding.include_chain)
}

/// A sandbox is gone when the build ends, so a path into it is of no use.
pub fn leave_sandbox(finding: &mut Finding) {
    for place in places(finding) {
        place.file = SANDBOX.replace(&place.file, "$1");
    }
}

pub fn make_relative(finding: &mut Finding, root_in_log: Option<&str>, source: Option<&Tree>) {
    for place in places(finding) {
        if let Some(path) = relative(&place.file, root_in_log, source) {
            place.file = path;
        }
    }
}

fn relative(file: &str, root_in_log: Option<&str>, source: Option<&Tree>) -> Option<String> {
    let path = normal_path(file);
    if is_system_file(&path) {
        return None;
    }
    // The build ran in another folder, so the longest end of the path that the checkout has is taken.
    let mut tails = std::iter::once(&path[..]).chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
    if let Some(tail) = source.and_then(|tree| tails.find(|tail| tree.file(tail).is_some())) {
        return Some(tail.to_owned());
    }
    if !is_absolute(&path) {
        // gn and Meson build in a folder below the root, and make may have entered any folder.
        let tail = path.trim_start_matches("../");
        return Some(match source.map(|tree| tree.ending_with(tail)).as_deref() {
            Some([only]) => (*only).to_owned(),
            _ => tail.to_owned(),
        });
    }
    let below_root = root_in_log.and_then(|root| path.strip_prefix(&normal_path(root))?.strip_prefix('/'));
    below_usual_root(&path).or(below_root).map(str::to_owned)
}
