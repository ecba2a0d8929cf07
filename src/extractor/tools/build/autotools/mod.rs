//! autoconf's configure scripts, and Automake's test driver.

mod rerun;
mod side_log;

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "autoconf/probe",
        fit: Fit::Status,
        literals: &["^checking ", "^configure:", "^result: ", "^yes", "^no"],
        examples: &[
            says_nothing("checking for z.h..."),
            says_nothing("checking for z.h... no"),
            says_nothing("configure:412: result: no"),
            says_nothing("yes"),
        ],
        read: Reading::With(read_probe),
    },
    Rule {
        name: "autoconf/error",
        fit: Fit::Exact,
        literals: &["configure:"],
        examples: &[
            gives(
                "configure: error: C compiler cannot create executables",
                Kind::ConfigureError,
                "C compiler cannot create executables",
            ),
            gives("configure:412: error: no zlib", Kind::ConfigureError, "no zlib"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "autoconf/status",
        fit: Fit::Exact,
        literals: &["^config.status: error: "],
        examples: &[gives(
            "config.status: error: cannot find input file: `Makefile.in'",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Fatal)),
    },
    Rule {
        name: "autoreconf/failure",
        fit: Fit::Exact,
        literals: &["^autoreconf: ", "^aclocal: error: ", "^autom4te: "],
        examples: &[fails("autoreconf: error: automake failed with exit status: 1")],
        read: Reading::Matching(
            pattern!(r"^(?:autoreconf|aclocal|autom4te): .* failed with exit status"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "libtool/error",
        fit: Fit::Exact,
        literals: &["^libtool:   error: ", "^libtool: error: "],
        examples: &[gives(
            "libtool:   error: cannot find the library 'libzip.la'",
            Kind::MissingLibrary,
            "cannot find the library 'libzip.la'",
        )],
        read: Reading::With(read_libtool_error),
    },
])
.running(&[rerun::CONFIGURE]);

fn read_probe(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // config.log puts the script's line number first.
    let numbered =
        at.text().strip_prefix("configure:").and_then(split_digits).and_then(|(_, rest)| rest.strip_prefix(": "));
    let text = numbered.unwrap_or(at.text());
    if matches!(text, "yes" | "no") || text.starts_with("result: ") {
        return notes.close(ScopeKind::Probe, Ending::Passed);
    }
    let question = text.strip_prefix("checking ")?;
    let answer = crate::support::text::find(question, "... ").map(|dots| &question[dots..]);
    if answer.is_some() {
        notes.close(ScopeKind::Probe, Ending::Passed);
    } else {
        notes.open(Scope::Probe, Ending::Unknown);
    }
    // The script's last words can share the line.
    if answer.is_some_and(|answer| answer.len() > 20 && answer.contains(": error: ")) {
        None
    } else {
        Some(Role::Context)
    }
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = pattern!(r"configure:(?:\d+:)? error: ").after(at.text())?;
    // It first says where it was.
    if starts_with_any(message, &["in `", "in '"]) {
        return Some(Role::Context);
    }
    let finding = found(at, Kind::ConfigureError, message).rerun_as(rerun::Configuration, None, notes);
    notes.problem(finding, Strength::Fatal)
}

fn read_libtool_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = strip_any(at.text(), &["libtool:   error: ", "libtool: error: "])?;
    let lacks_library = contains_any(message, &["cannot find the library", "not a valid libtool archive"]);
    let kind = if lacks_library { Kind::MissingLibrary } else { Kind::CommandError };
    notes.error(found(at, kind, message))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_message_leads_and_not_the_folder() {
        cause("configure: error: in `/w':\nconfigure: error: C compiler cannot create executables", ConfigureError, 2);
    }

    #[test]
    fn probes_may_fail() {
        harmless(
            "checking for z.h...\nconftest.c:1:10: fatal error: z.h: No such file or directory\nresult: no\n# FAIL:  0",
        );
    }
}
