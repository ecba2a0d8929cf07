//! The variables that may come from a log: those that choose how code is compiled, with values that run nothing.

use super::names::names_a_deed;
use crate::support::pattern::pattern;

/// Whether the shell would take the word for an assignment.
pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// For `NAME=value` before a command or among its arguments.
pub fn is_allowed(assignment: &str) -> bool {
    let Some((name, value)) = assignment.split_once('=').filter(|_| is_assignment(assignment)) else { return false };
    match name {
        "CC" | "CXX" | "FC" | "HOSTCC" | "HOSTCXX" => is_compiler(value),
        "CFLAGS" | "CXXFLAGS" | "CPPFLAGS" | "FFLAGS" | "LDFLAGS" | "EXTRA_CFLAGS" | "KCFLAGS" => are_flags(value),
        "CROSS_COMPILE" => value.ends_with('-') && is_compiler(&format!("{value}gcc")),
        "ARCH" | "BUILD_TYPE" => pattern!(r"^[A-Za-z0-9_]+$").matches(value),
        "V" | "W" | "VERBOSE" | "DEBUG" | "WERROR" | "LLVM" | "CI" | "NO_COLOR" => is_switch(value),
        _ if name.ends_with("_OUTPUT_ON_FAILURE") => is_switch(value),
        _ => pattern!(r"^(?:USE|WITH|ENABLE|CONFIG|BUILD)_").matches(name) && is_switch(value) && !names_a_deed(name),
    }
}

/// A well-known compiler in `PATH`, perhaps of one release or for one target.
pub fn is_compiler(value: &str) -> bool {
    pattern!(
        r"^(?:[a-z0-9_]+-(?:(?:unknown|pc|w64)-)?(?:linux|none|elf|mingw32)(?:-[a-z0-9]+)?-)?",
        r"(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+|clang-cl|cl|gfortran|flang|icx|icpx|nvcc)(?:-[0-9.]+)?$"
    )
    .matches(value)
}

/// Flags of a compiler, none of which names a program, a plug-in or a file.
pub fn are_flags(value: &str) -> bool {
    let flag = pattern!(
        r"^-(?:O[0-3sgz]?|g[a-z0-9-]*|w|W[a-z][a-z0-9+=-]*|std(?:lib)?=[a-z0-9+]+|[DU]\w+(?:=\w+)?|m(?:32|64)",
        r"|m(?:arch|tune|cpu)=[a-z0-9.+-]+|pedantic(?:-errors)?|pthread|pipe|static|f(?:no-)?sanitize[a-z-]*=[a-z,-]+",
        r"|fno-[a-z-]+|f(?:PI[CE]|pi[ce]|lto|openmp|common|permissive|exceptions|stack-protector[a-z-]*)",
        r"|fuse-ld=(?:bfd|gold|lld|mold))$"
    );
    value.split(' ').all(|word| word.is_empty() || flag.matches(word))
}

/// On, off or a small number.
pub fn is_switch(value: &str) -> bool {
    pattern!(r"^(?i:on|off|true|false|yes|no|y|n|enabled|disabled|auto|[0-9]{1,4})$").matches(value)
}

#[cfg(test)]
mod tests {
    use super::is_allowed;

    #[test]
    fn a_variable_chooses_how_to_compile_and_runs_nothing() {
        for allowed in ["CC=clang-18", "CXX=aarch64-linux-gnu-g++", "CFLAGS=-O2 -Werror=shadow", "USE_ZIP=1", "V=1"] {
            assert!(is_allowed(allowed), "{allowed}");
        }
        let refused = [
            "CC=./cc", "CC=sh -c id", "CFLAGS=-fplugin=a.so", "CFLAGS=-Wl,-o,a", "CFLAGS=-B.", "CFLAGS=$(shell id)",
            "CFLAGS=-O2;id", "CC:=gcc", "V!=id", "SHELL=1", "PATH=bin", "LD_PRELOAD=a.so", "MAKEFLAGS=-n",
            "WITH_UPLOAD=1",
        ];
        for refused in refused {
            assert!(!is_allowed(refused), "{refused}");
        }
    }
}
