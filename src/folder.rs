//! Arithmetic on the folders that commands and logs name. It never looks at the disk.

use crate::text::{is_absolute, normal_path};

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
