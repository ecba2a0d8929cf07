//! Linker errors that are not about one symbol: missing libraries, relocations, scripts and options.

use super::msbuild::{project_of, without_project};
use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::pattern::pattern;
use crate::text::{contains_any, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: &["ld:", "ld.", "lld", "-ld", "gold:"], read: read_unix },
    Rule { literals: &[" LNK"], read: read_msvc },
    Rule {
        literals: &["relocation truncated", "adding symbols", "file not recognized", "defined in discarded section"],
        read: read_unprefixed,
    },
    Rule {
        literals: &["loading shared libraries", "symbol lookup error", "dyld", "not found (required by"],
        read: read_loader,
    },
];

fn read_unix(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if text.ends_with("':") {
        return contains_any(text, &["n function "]).then_some(Clue::Noise);
    }
    let message = pattern!(
        r"(?:^|[ /\\-])(?:ld(?:64)?(?:\.(?:bfd|gold|lld|mold))?|lld(?:-link)?|mold|gold)(?:-[\d.]+)?(?:\.exe)?: ?"
    )
    .after(text)?;
    let is_aside = contains_any(
        message,
        &[
            "arning", "WARNING", "NOTE:", "skipping incompatible", "previous definition", "vtable symbol may",
            "0711-345", "first defined here",
        ],
    );
    let is_summary =
        contains_any(message, &["symbol(s) not found", "duplicate symbol", "too many errors", "link errors found"]);
    if is_aside || is_summary || message.is_empty() {
        return Some(Clue::Noise);
    }
    let is_error = starts_with_any(message, &["error", "fatal"]);
    let message = message
        .trim_start_matches("fatal")
        .trim_start_matches(' ')
        .trim_start_matches("error")
        .trim_start_matches([':', ' ']);
    let lacks_library = pattern!(
        r"^(?:cannot find|can't open|unable to find library|(?:library|framework|file) .*not found",
        r"|cannot open [^o]|could not open|0706-006|file cannot be open)",
        r"|No such file or directory$|nicht gefunden|找不到|ne peut trouver"
    )
    .matches(message);
    if lacks_library
        && !contains_any(message, &["output file", "linker script", "version script", "entry symbol", "plugin"])
    {
        return Some(Clue::Cause(found(at, Kind::MissingLibrary, message)));
    }
    let finding = found(at, Kind::LinkError, message);
    if starts_with_any(message, &["final link failed", "failed to set dynamic section"]) {
        return Some(Clue::Lead(finding, Weight::Error));
    }
    // GNU ld marks none of its errors as such, and also prints remarks.
    let sounds_fatal = pattern!(
        r"(?i)relocation|cannot|can ?not|can't|unrecogni|unknown|overflow|will not fit|overlaps|error",
        r"|incompatible|not found|invalid|undefined|mismatch|but (?:linking|attempting)|isn't defined|bad ",
        r"|unsupported|wrong format|multiple|failed|referenced by DSO"
    );
    (is_error || sounds_fatal.matches(message)).then_some(Clue::Cause(finding))
}

fn read_msvc(at: Cursor) -> Option<Clue> {
    let [code, message] = pattern!(r"(?:error|Fehler|错误) (LNK\d+) ?: (.*)").groups(at.text())?;
    let is_output = pattern!(r"(?i)\.(?:exe|dll|pdb|ilk|pyd)\b").matches(without_project(message));
    let kind = match code {
        "LNK1120" | "LNK1169" | "LNK1319" => {
            return Some(Clue::Lead(found(at, Kind::LinkError, at.text()).unsure(), Weight::Mention));
        }
        "LNK1104" | "LNK1181" if !is_output => Kind::MissingLibrary,
        _ => Kind::LinkError,
    };
    let mut finding = found(at, kind, &format!("{code}: {}", without_project(message)));
    finding.targets.extend(project_of(message));
    Some(Clue::Cause(finding))
}

fn read_unprefixed(at: Cursor) -> Option<Clue> {
    let is_about_symbol_above = at.text().contains("DSO missing") && at.previous_text().contains("undefined reference");
    Some(if is_about_symbol_above { Clue::Noise } else { Clue::Cause(found(at, Kind::LinkError, at.text())) })
        .filter(|_| at.text().contains(": "))
}

/// A program that was built, but cannot start.
fn read_loader(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let kind = match () {
        () if contains_any(text, &["Symbol not found", "symbol lookup error"]) => Kind::UndefinedSymbol,
        () if contains_any(text, &["Library not loaded", "error while loading", "(required by"]) => {
            Kind::MissingLibrary
        }
        () => return None,
    };
    Some(Clue::Lead(found(at, kind, text), Weight::Exception))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn missing_libraries() {
        for line in [
            "/usr/bin/ld: cannot find -lzip: No such file or directory",
            "ld.lld: error: unable to find library -lzip",
            "mold: fatal: library not found: zip",
            "ld: library 'zip' not found",
            "LINK : fatal error LNK1181: cannot open input file 'zip.lib'",
        ] {
            cause(line, MissingLibrary, 1);
        }
    }

    #[test]
    fn other_link_errors() {
        cause("arm-none-eabi-ld: region `FLASH' overflowed by 12 bytes", LinkError, 1);
        cause("/usr/bin/ld:map.ld:3: syntax error in VERSION script", LinkError, 1);
        cause("a.c:(.text+0x1): relocation truncated to fit: R_X86_64_PC32 against `.bss'", LinkError, 1);
        cause("LINK : fatal error LNK1104: cannot open file 'till.exe'", LinkError, 1);
    }

    #[test]
    fn remarks_are_not_errors() {
        harmless(
            "/usr/bin/ld: skipping incompatible /lib/libz.so when searching for -lz\n\
                ld: warning: search path '/x' not found",
        );
        harmless("build: cannot be cached, linking with ld: gold");
    }
}
