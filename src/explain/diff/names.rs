//! The names of files in a diff's headers, which may be quoted and may have any prefix.

use crate::support::text::{file_name, normal_path};

/// More spaces than any real pair of names has; each is tried as the one between the two.
const MOST_SPACES: usize = 64;

/// One side of a file's header, as in `--- old/a.c<tab>2026-01-01 10:00:00`.
pub struct Side {
    pub path: String,
    pub exists: bool,
}

impl Side {
    pub fn read(text: &str) -> Self {
        // A terminal turns the tab into spaces.
        let (name, time) = text.split_once('\t').or(text.split_once("  ")).unwrap_or((text, ""));
        let path = unquoted(name);
        // `diff -N` dates a missing file at the epoch, in local time.
        let is_missing = time.trim_start().starts_with("1970-01-01") || time.trim_start().starts_with("1969-12-31");
        Self { exists: path != "/dev/null" && !is_missing, path }
    }
}

/// git quotes a name as C does, with bytes in octal. A name that is not quoted in this way stays as it is.
pub fn unquoted(name: &str) -> String {
    let name = name.trim_end();
    // diffy decodes a name only as a part of a header.
    let header = format!("--- {name}\n");
    let patch = diffy::Patch::from_bytes(header.as_bytes()).ok();
    let decoded = patch.as_ref().and_then(diffy::Patch::original);
    String::from_utf8_lossy(decoded.unwrap_or(name.as_bytes())).into_owned()
}

/// The end that both sides share, whatever their prefixes: `src/a.c` for `old/src/a.c` and `new/src/a.c`.
pub fn shared_path(old: &str, new: &str) -> Option<String> {
    let (old, new) = (normal_path(old), normal_path(new));
    let pairs = old.rsplit('/').zip(new.rsplit('/'));
    let mut parts: Vec<&str> = pairs.take_while(|(old, new)| old == new).map(|(part, _)| part).collect();
    parts.reverse();
    crate::support::text::non_empty(&parts.join("/"))
}

/// The file in `a/x y.c b/x y.c`, as `diff --git` is followed by it.
pub fn path_of_pair(pair: &str) -> Option<String> {
    let splits = pair.match_indices(' ').take(MOST_SPACES);
    let sides = splits.map(|(space, _)| (unquoted(&pair[..space]), unquoted(&pair[space + 1..])));
    let alike = sides.filter(|(old, new)| file_name(old) == file_name(new));
    alike.filter_map(|(old, new)| shared_path(&old, &new)).max_by_key(String::len)
}
