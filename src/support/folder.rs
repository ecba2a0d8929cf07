//! Arithmetic on the folders that commands and logs name. It never looks at the disk.

use crate::support::text::{is_absolute, normal_path};

/// `/home/travis/build/OWNER/REPO`, with the empty part before the first slash.
const TRAVIS_ROOT_PARTS: usize = 6;
/// The end of the root: `work/REPO/REPO` on GitHub, `_work/1/s` on Azure.
const WORK_ROOT_PARTS: usize = 3;

/// Where `cd from; cd to` ends.
pub fn joined(from: &str, to: &str) -> String {
    let path = if is_absolute(to) { normal_path(to) } else { normal_path(&format!("{from}/{to}")) };
    if path.is_empty() { ".".to_owned() } else { path }
}

/// The way from `root` to `path`, if that is `root` or lies in it.
pub fn below<'p>(root: &str, path: &'p str) -> Option<&'p str> {
    match path.strip_prefix(root.trim_end_matches('/'))? {
        "" | "/" => Some("."),
        rest => rest.strip_prefix('/'),
    }
}

/// Where GitHub Actions, Azure, Travis and LLVM's builders check out.
pub fn below_usual_root(path: &str) -> Option<&str> {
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

/// What git keeps there can make it run programs. Some file systems ignore letter case.
pub fn is_in_git_folder(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| part.eq_ignore_ascii_case(".git"))
}
