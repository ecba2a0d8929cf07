//! Makes a finding's paths relative to the repository, where its root can be told.

use super::tree::Tree;
use crate::model::{Finding, Location};
use crate::text::{SANDBOX, is_absolute, is_system_file, normal_path};

/// `/home/travis/build/OWNER/REPO`, with the empty part before the first slash.
const TRAVIS_ROOT_PARTS: usize = 6;
/// The end of the root: `work/REPO/REPO` on GitHub, `_work/1/s` on Azure.
const WORK_ROOT_PARTS: usize = 3;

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

/// Where GitHub Actions, Azure, Travis and LLVM's builders check out.
fn below_usual_root(path: &str) -> Option<&str> {
    let parts: Vec<&str> = path.split('/').collect();
    let root_length = match parts[..] {
        ["", "home", "travis", "build", _, _, _, ..] => TRAVIS_ROOT_PARTS,
        _ => {
            let ends_root = |window: &[&str]| {
                let is_azure = window[1].parse::<u32>().is_ok() && window[2] == "s";
                matches!(window[0], "work" | "_work" | "__w" | "a") && (window[1] == window[2] || is_azure)
            };
            parts
                .windows(WORK_ROOT_PARTS)
                .position(ends_root)
                .map(|start| start + WORK_ROOT_PARTS)
                .or_else(|| parts.iter().rposition(|part| *part == "llvm-project").map(|index| index + 1))?
        }
    };
    path.splitn(root_length + 1, '/').nth(root_length)
}
