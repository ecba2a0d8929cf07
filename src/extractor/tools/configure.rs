//! CMake with its package manager Hunter, Meson, gn, qmake and autoconf.

use crate::extractor::clue::{Clue, Rule, found};
use crate::model::Kind;
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::{contains_any, file_name, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: &["CMake Error"], read: read_cmake },
    Rule { literals: &["ERROR"], read: read_meson_or_gn },
    Rule { literals: &["configure: error", "configure:", "Project ERROR:", "[hunter **"], read: read_script },
    Rule { literals: &["\"error\":"], read: read_gn_analyze },
];

fn read_cmake(at: Cursor) -> Option<Clue> {
    let [file, line, in_file, inline] =
        pattern!(r"CMake Error(?: \(dev\))?(?: at (.+?):(\d+)(?: ?\(\w+\))?| in (.+?))?:(?: (.*))?$")
            .groups(at.text())?;
    let is_over = |line: &&Line| {
        starts_with_any(
            line.trimmed(),
            &[
                "-- ", "CMake Error", "CMake Warning", "CMake Generate", "Call Stack", "make[", "make:", "gmake",
                "ninja:", "[", "See also", "At line:", "program finished",
            ],
        )
    };
    let is_indented = at.after().next().is_some_and(Line::is_indented);
    let body: Vec<&Line> = at
        .after()
        .take(6)
        .take_while(|line| !is_over(line) && (line.is_indented() || !is_indented && inline.is_empty()))
        .collect();
    let mut message = inline.to_owned();
    for line in &body {
        if message.ends_with('.') && message.len() > 30 {
            break;
        }
        message = format!("{message} {}", line.trimmed());
    }
    // A script that runs during the build is a command like any other.
    let is_script = file_name(file) == "cmake_install.cmake" || file.ends_with(".o.cmake");
    let kind = if is_script { Kind::CommandError } else { Kind::ConfigureError };
    let mut finding = found(at, kind, if message.is_empty() { at.text() } else { &message }).located(
        if file.is_empty() { in_file } else { file },
        line,
        "",
    );
    let callers = at
        .after()
        .take(30)
        .take_while(|line| !line.trimmed().starts_with("CMake "))
        .skip_while(|line| !line.text.contains("Call Stack"))
        .skip(1);
    let mut callers = callers.map_while(|line| pattern!(r"^(.+):(\d+) \(\w+\)$").groups(line.trimmed()));
    if file.contains("/Modules/") || file.starts_with("/usr/") {
        finding.origin = callers
            .find(|[file, _]| file.ends_with("CMakeLists.txt"))
            .map(|[file, line]| crate::model::Location::new(file, line, ""));
    }
    Some(Clue::Cause(finding.quoting(body)))
}

fn read_meson_or_gn(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if !contains_any(
        text,
        &[
            "meson", "ERROR at ", "ERROR Unresolved", "ERROR Dependency cycle", "ERROR Can't ", "ERROR Need exactly",
            "ERROR Duplicate",
        ],
    ) {
        return None;
    }
    if let Some([file, line, column, message]) =
        pattern!(r"(\S*meson(?:\.build|_options\.txt|\.options)):(\d+):(\d+): ERROR: (.*)").groups(text)
    {
        return Some(Clue::Fatal(found(at, Kind::ConfigureError, message).located(file, line, column)));
    }
    let [file, line, column, message] = pattern!(r"^ERROR (?:at (?://)?(\S+?):(\d+):(\d+): )?(.*)").groups(text)?;
    let is_detail = |line: &&Line| {
        !starts_with_any(line.trimmed(), &["+ ", "ninja", "FAILED", "Traceback", "Command ", "program ", "INFO:"])
    };
    let details = at.after().take(if file.is_empty() { 4 } else { 3 }).take_while(is_detail);
    Some(Clue::Fatal(found(at, Kind::ConfigureError, message).located(file, line, column).quoting(details)))
}

fn read_script(at: Cursor) -> Option<Clue> {
    let message =
        pattern!(r"configure:(?:\d+:)? error: |^Project ERROR: |^\[hunter \*\* (?:FATAL ERROR|INTERNAL) \*\*\] ")
            .after(at.text())?;
    // autoconf first says where it was, and Hunter marks every line of its message.
    Some(if starts_with_any(message, &["in `", "in '"]) || at.previous_text().starts_with("[hunter **") {
        Clue::Noise
    } else {
        Clue::Fatal(found(at, Kind::ConfigureError, message))
    })
}

fn read_gn_analyze(at: Cursor) -> Option<Clue> {
    at.before().take(2).find(|line| line.trimmed() == "gn analyze output:")?;
    let [error] = pattern!(r#""error": ?"(.*?)"(?:,|\}|$)"#).groups(at.text())?;
    let targets = at.after().take(8).take_while(|line| line.trimmed().starts_with('"'));
    Some(Clue::Fatal(found(at, Kind::ConfigureError, &format!("gn analyze: {error}")).quoting(targets)))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn cmake_gives_its_message_and_the_caller_in_the_project() {
        let log = "CMake Error at /usr/share/cmake/Modules/F.cmake:230 (message):\n  Could NOT find ZLIB \
            (missing:\n  ZLIB_LIBRARY)\nCall Stack (most recent call first):\n  CMakeLists.txt:4 (find_package)";
        let finding = cause(log, ConfigureError, 1);
        assert_eq!(finding.message, "Could NOT find ZLIB (missing: ZLIB_LIBRARY)");
        assert_eq!(finding.origin.unwrap().to_string(), "CMakeLists.txt:4");
    }

    #[test]
    fn meson_gn_and_autoconf() {
        assert_eq!(
            place(&cause("src/meson.build:3:0: ERROR: Dependency \"z\" not found", ConfigureError, 1)),
            "src/meson.build:3"
        );
        assert_eq!(
            place(&cause("ERROR at //lib/BUILD.gn:3:9: Undefined identifier.", ConfigureError, 1)),
            "lib/BUILD.gn:3:9"
        );
        cause("configure: error: in `/w':\nconfigure: error: C compiler cannot create executables", ConfigureError, 2);
    }

    #[test]
    fn probes_may_fail() {
        harmless("checking for z.h...\nconftest.c:1:10: fatal error: z.h: No such file or directory\nresult: no");
        harmless("CMake Warning at a.cmake:3 (message):\n  This will be a CMake Error soon\n-- Could NOT find Z");
    }
}
