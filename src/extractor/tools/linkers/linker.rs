//! Linker errors that are not about one symbol: missing libraries, relocations, scripts and options.

use crate::extractor::tools::helpers::dressed_messages::{project_of, without_project};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "ld/error",
        fit: Fit::Program,
        literals: &[
            "^ld", "^lld", "^mold", "^gold", "/ld: ", "/ld:/", "-ld: ", " ld: ", "\\ld: ", "n/ld:", "ld.exe:",
            "ld.bfd", "ld.gold", "ld.lld", "ld.mold", "ld64.", "ld64:", "lld-link", "/lld:", "mold:", "gold:", "ld-2.",
        ],
        examples: &[
            gives("/usr/bin/ld: cannot find -lzip", Kind::MissingLibrary, "cannot find -lzip"),
            gives("ld.lld: error: unable to find library -lzip", Kind::MissingLibrary, "unable to find library -lzip"),
            gives(
                "arm-none-eabi-ld: region `FLASH' overflowed by 12 bytes",
                Kind::LinkError,
                "region `FLASH' overflowed by 12 bytes",
            ),
            gives("mold: fatal: library not found: zip", Kind::MissingLibrary, "library not found: zip"),
            gives("C:/w/ld.exe: cannot open output file a.exe", Kind::LinkError, "cannot open output file a.exe"),
            gives(
                "/usr/bin/ld:map.ld:3: syntax error in VERSION script",
                Kind::LinkError,
                "map.ld:3: syntax error in VERSION script",
            ),
        ],
        read: Reading::With(read_unix),
    },
    Rule {
        name: "ld/object",
        fit: Fit::Exact,
        literals: UNPREFIXED,
        examples: &[gives(
            "a.c:(.text+0x1): relocation truncated to fit: R_X86_64_PC32 against `.bss'",
            Kind::LinkError,
            ITS_LINE,
        )],
        read: Reading::With(read_unprefixed),
    },
    Rule {
        name: "ld/exit-code",
        fit: Fit::Exact,
        literals: &["ld returned ", "linker command failed with", "^LINK: command \"", "^lto-wrapper: fatal error: "],
        examples: &[
            says_nothing("collect2: error: ld returned 1 exit status"),
            says_nothing("clang: error: linker command failed with exit code 1"),
        ],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "msvc-link/error",
        fit: Fit::Exact,
        literals: &[" LNK1", " LNK2", " LNK4"],
        examples: &[gives(
            "LINK : fatal error LNK1181: cannot open input file 'zip.lib'",
            Kind::MissingLibrary,
            "LNK1181: cannot open input file 'zip.lib'",
        )],
        read: Reading::With(read_msvc),
    },
    Rule {
        name: "loader/error",
        fit: Fit::Exact,
        literals: &["loading shared libraries", "symbol lookup error", "dyld:", "dyld[", "not found (required by"],
        examples: &[
            gives(
                "./till: error while loading shared libraries: libz.so.1: cannot open shared object file",
                Kind::MissingLibrary,
                ITS_LINE,
            ),
            gives("dyld[7]: Symbol not found: _f", Kind::UndefinedSymbol, ITS_LINE),
        ],
        read: Reading::With(read_loader),
    },
])
.speaking(&Dialect { read_finding, ..Dialect::PLAIN });

fn read_finding(finding: &mut Finding) {
    if finding.kind == Kind::LinkError {
        finding.facts.shared_cause = shared_cause(&finding.message);
    }
}

fn read_unix(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.ends_with("':") && contains_any(text, &["ld: ", "ld.bfd: ", "ld.gold: ", "ld.exe: "]) {
        return text.contains("n function ").then_some(Role::Context);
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
        return Some(Role::Context);
    }
    let is_error = starts_with_any(message, &["error", "fatal"]);
    let message = message
        .trim_end_matches('␍') // rustc spells out a carriage return in what it passes on.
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
        return notes.error(found(at, Kind::MissingLibrary, message));
    }
    let finding = link_error(at, message);
    if message == "lto-wrapper failed" {
        return notes.problem(finding.unsure(), Strength::Consequence);
    }
    if starts_with_any(message, &["final link failed", "failed to set dynamic section"]) {
        return notes.problem(finding, Strength::Error);
    }
    // GNU ld marks none of its errors as such, and also prints remarks.
    let sounds_fatal = pattern!(
        r"(?i)relocation|cannot|can ?not|can't|unrecogni|unknown|overflow|will not fit|overlaps|error",
        r"|incompatible|not found|invalid|undefined|mismatch|but (?:linking|attempting)|isn't defined|bad ",
        r"|unsupported|wrong format|multiple|failed|referenced by DSO"
    );
    if is_error || sounds_fatal.matches(message) { notes.error(finding) } else { None }
}

/// A full region is reported for each section, and a wrong kind of relocation for each symbol.
fn shared_cause(message: &str) -> Option<String> {
    if contains_any(message, &["will not fit", "overflowed"]) {
        let [region] = pattern!(r"region [`']?(\w+)").groups(message)?;
        return Some(format!("region {region}"));
    }
    let [relocation] = pattern!(r"relocation (?:truncated to fit: )?(R_\w+)").groups(message)?;
    let is_too_far = contains_any(message, &["out of range", "truncated to fit"]);
    (is_too_far || message.contains("-fPI")).then(|| relocation.to_owned())
}

fn link_error(at: Cursor, message: &str) -> Finding {
    let finding = found(at, Kind::LinkError, message);
    if !message.contains("-fPIC") {
        return finding;
    }
    finding.hinting("compile the named object with -fPIC; in CMake, set POSITION_INDEPENDENT_CODE on its target")
}

fn read_msvc(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [code, message] = pattern!(r"(?:error|Fehler|错误) (LNK\d+) ?: (.*)").groups(at.text())?;
    // These name a symbol, and are read with it.
    if matches!(code, "LNK2001" | "LNK2005" | "LNK2019") {
        return None;
    }
    if code == "LNK1000" {
        let start = at.text().find("error LNK1000")?;
        return notes.error(found(at, Kind::CompilerCrash, &at.text()[start..]));
    }
    let is_output = pattern!(r"(?i)\.(?:exe|dll|pdb|ilk|pyd)\b").matches(without_project(message));
    let kind = match code {
        "LNK1120" | "LNK1169" | "LNK1319" => {
            return notes.problem(found(at, Kind::LinkError, at.text()).unsure(), Strength::Mention);
        }
        "LNK1104" | "LNK1181" if !is_output => Kind::MissingLibrary,
        _ => Kind::LinkError,
    };
    let mut finding = found(at, kind, &format!("{code}: {}", without_project(message)));
    finding.targets.extend(project_of(message));
    notes.error(finding)
}

const UNPREFIXED: &[&str] =
    &["relocation truncated", "adding symbols", "file not recognized", "defined in discarded section"];

/// GNU ld starts these with an object's name, and not always with its own.
fn read_unprefixed(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if !contains_any(text, UNPREFIXED) || !text.contains(": ") {
        return None;
    }
    if text.contains("DSO missing") && at.previous_text().contains("undefined reference") {
        return Some(Role::Context);
    }
    read_unix(at, notes).or_else(|| notes.error(link_error(at, text)))
}

/// A program that was built, but cannot start.
fn read_loader(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let is_dyld = contains_any(text, &["dyld:", "dyld["]);
    let kind = if text.contains("symbol lookup error") || is_dyld && text.contains("Symbol not found") {
        Kind::UndefinedSymbol
    } else if contains_any(text, &["error while loading shared libraries", "not found (required by"])
        || is_dyld && text.contains("Library not loaded")
    {
        Kind::MissingLibrary
    } else {
        return None;
    };
    notes.problem(found(at, kind, text), Strength::Exception)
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

    #[test]
    fn one_mistake_is_one_cause_whatever_each_message_names() {
        let cause_of = |line| crate::model::cause_id(&cause(line, LinkError, 1));
        let full = cause_of("ld: till.elf section `.text' will not fit in region `ROM'");
        assert_eq!(full, cause_of("ld: region `ROM' overflowed by 12 bytes"));
        assert_ne!(full, cause_of("ld: region `RAM' overflowed by 12 bytes"));
        assert_eq!(
            cause_of("ld.lld: error: relocation R_X86_64_32 cannot be used against symbol 'sum'; recompile with -fPIC"),
            cause_of("ld.lld: error: relocation R_X86_64_32 cannot be used against local symbol; recompile with -fPIC")
        );
    }
}
