//! What the name of a goal, a script or a file says of what it does.

use crate::support::text::{extension, file_name, is_source};

/// A goal that is made of these alone builds or tests.
const BUILDING: &[&str] = &[
    "all", "default", "build", "compile", "configure", "check", "distcheck", "test", "tests", "unit", "unittest",
    "unittests", "lint", "ci", "lib", "libs", "shared", "static", "examples", "modules", "vmlinux", "bzimage", "debug",
    "strict", "asan", "ubsan", "tsan", "coverage", "doc", "docs", "html",
];
const TESTING: &[&str] = &["check", "test", "tests", "unit"];
/// They overrule whatever else speaks for a name, wherever in it they stand.
const DEED_STEMS: &[&str] = &[
    "install", "deploy", "publish", "upload", "clean", "clobber", "purge", "destroy", "delete", "migrate", "provision",
];
const DEED_WORDS: &[&str] = &[
    "and", "apply", "bump", "burn", "commit", "drop", "erase", "fix", "flash", "live", "mrproper", "nuke", "prod",
    "production", "promote", "prune", "push", "remove", "reset", "rm", "rollout", "send", "ship", "staging", "submit",
    "sync", "update", "wipe",
];
const COMPILED: &[&str] = &[
    "o", "obj", "lo", "os", "ko", "a", "la", "lib", "so", "dll", "dylib", "exe", "elf", "wasm", "bc", "pch", "gch",
    "pcm", "mod", "rlib", "ptx", "cubin", "res", "ddi",
];
const GENERATED: &[&str] =
    &["h", "hh", "hpp", "hxx", "inc", "def", "moc", "s", "rs", "ninja", "stamp", "gir", "typelib", "dtb", "mo", "pdf"];

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase)
}

/// No shell, make or option parser sees more than a name in it.
pub fn is_plain(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./+".contains(c);
    !text.is_empty() && !text.starts_with(['-', '+']) && text.chars().all(is_plain)
}

/// Whether it speaks of something besides building and testing. That it does not proves nothing.
pub fn names_a_deed(name: &str) -> bool {
    words(name).any(|word| DEED_WORDS.contains(&&word[..]) || DEED_STEMS.iter().any(|stem| word.contains(stem)))
}

/// As `all`, `unit-tests` or `check-shop`.
pub(super) fn is_build_name(name: &str) -> bool {
    let words: Vec<String> = words(file_name(name)).filter(|word| word != "run").collect();
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    let is_test = [first, last].iter().any(|word| TESTING.contains(&word.as_str()));
    let is_build = words.iter().all(|word| BUILDING.contains(&word.as_str()));
    is_plain(name) && (is_test || is_build) && !names_a_deed(name)
}

pub fn is_compiled(path: &str) -> bool {
    COMPILED.contains(&extension(path)) || file_name(path).contains(".so.")
}

/// A file that a compiler, a linker or a generator of code writes.
pub fn is_product(path: &str) -> bool {
    let is_generated = is_source(path) || GENERATED.contains(&extension(path));
    // The steps of a project inside the build leave stamps that are named after them.
    let is_step = path.contains("-stamp") && (path.ends_with("-build") || path.ends_with("-configure"));
    is_compiled(path) || (is_generated || is_step) && !names_a_deed(file_name(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_builds_only_if_it_says_so() {
        for name in ["all", "check-shop", "unit_tests", "run-tests", "build-debug"] {
            assert!(is_build_name(name), "{name}");
        }
        for name in ["", "run", "release", "dist", "beam-up", "installcheck", "test-and-tag", "build-image", "all;id"] {
            assert!(!is_build_name(name), "{name}");
        }
    }

    #[test]
    fn a_stamp_of_a_deed_is_no_product() {
        assert!(is_product("src/install.c.o") && is_product("zip-stamp/zip-build") && is_product("libtill.so.2"));
        assert!(!is_product("deploy.stamp") && !is_product("zip-stamp/zip-install") && !is_product("till"));
    }
}
