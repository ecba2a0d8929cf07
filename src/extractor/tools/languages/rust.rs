//! rustc, clippy and cargo. Other tools that point at their source with `-->` are read too.

use crate::extractor::tools::helpers::misuse::{self, Form, Shape};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &["cargo:warning="],
    programs: &[CLIPPY, CLIPPY_OF_ALL],
    dialect: &DIALECT,
    rules: &[
        Rule {
            name: "rustc/error",
            fit: Fit::Program,
            literals: &["^error:", "^error["],
            examples: &[
                gives(
                    "error[E0425]: cannot find value `n`\n --> src/a.rs:2:5",
                    Kind::CompileError,
                    "E0425: cannot find value `n`",
                )
                .at("src/a.rs:2:5"),
                gives(
                    "error: failed to select a version for `z`.",
                    Kind::ConfigureError,
                    "failed to select a version for `z`.",
                ),
                fails("error: could not compile `till` (lib) due to 1 previous error"),
            ],
            read: Reading::With(read_error),
        },
        Rule {
            name: "cargo/failure",
            fit: Fit::Exact,
            literals: &["^warning: build failed", "^Build completed unsuccessfully"],
            examples: &[fails("warning: build failed, waiting for other jobs to finish...")],
            read: Reading::Literal(Meaning::Failure),
        },
        Rule {
            name: "cargo/success",
            fit: Fit::Exact,
            literals: &["^Finished "],
            examples: &[passes("    Finished `dev` profile [unoptimized] target(s) in 0.5s")],
            read: Reading::With(read_finish),
        },
        Rule {
            name: "rustc/explanation",
            fit: Fit::Exact,
            literals: &["^For more information about", "^Some errors have detailed"],
            examples: &[says_nothing("For more information about this error, try `rustc --explain E0425`.")],
            read: Reading::Literal(Meaning::Aside),
        },
    ],
};

const CLIPPY: Program = Program::fixed(&["cargo", "clippy", "--", "-D", "warnings"]);
const CLIPPY_OF_ALL: Program = Program::fixed(&["cargo", "clippy", "--all-targets", "--", "-D", "warnings"]);

/// After the build of tests, the tests run, unless cargo lists their programs.
fn read_finish(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [profile] = pattern!(r"^Finished `?(\w+).*target\(s\) in ").groups(at.text())?;
    if profile == "test" && !at.next_text().starts_with("Executable ") { notes.progress() } else { notes.success() }
}

/// Says that a crate, a test program or a compiler failed, after their own errors.
fn is_summary(message: &str) -> bool {
    starts_with_any(
        message,
        &["could not compile", "Could not compile", "aborting due to", "build failed", "fatalError"],
    ) || message.contains(" failed")
        && pattern!(r"^(?:(?:doc)?test (?:run )?failed|\d+ targets? failed|\S+ command failed with exit)")
            .matches(message)
}

/// Whether the line still belongs to the diagnostic above it.
fn is_part(line: &Line) -> bool {
    !starts_with_any(line.trimmed(), &["error", "warning"])
}

/// An error without a code may be clippy's. One of rustc's own lints stays a compile error, as with `-Werror`.
fn classified(at: Cursor, finding: Finding) -> Finding {
    let mut remarks = at.after().take_while(is_part).map(Line::trimmed);
    let clippy_lint = remarks.find_map(|text| text.split_once("/rust-clippy/")?.1.split_once('#'));
    if let Some((_, name)) = clippy_lint {
        let message = format!("{} (clippy::{})", finding.message, head(name, 100));
        // cargo names the kind of target that failed. A plain run leaves out tests, examples and benchmarks.
        let summary = at.after().find_map(|line| line.trimmed().strip_prefix("error: could not compile "));
        let is_in_extra = summary.is_some_and(|text| pattern!(r"\((?:test|example|bench) | test\)").matches(text))
            || finding
                .location
                .as_ref()
                .is_some_and(|place| pattern!(r"^(?:tests|examples|benches)/").matches(&place.file));
        Finding { message, ..finding }.of_kind(Kind::LintError).rerun_by(if is_in_extra {
            CLIPPY_OF_ALL
        } else {
            CLIPPY
        })
    } else if pattern!(r"^`[^`]+` should be `").matches(&finding.message) {
        // typos, the spelling checker.
        finding.of_kind(Kind::LintError)
    } else {
        finding
    }
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text().strip_prefix("error")?;
    let (code, message) = text.split_once(": ").filter(|(code, _)| code.is_empty() || code.starts_with('['))?;
    if is_summary(message) {
        return notes.failure();
    }
    let arrow = at
        .after()
        .take(3)
        .take_while(is_part)
        .find_map(|line| pattern!(r"^--> (.+):(\d+):(\d+)$").groups(line.trimmed()));
    if arrow.is_some() || code.starts_with("[E") {
        let [file, line, column] = arrow.unwrap_or_default();
        let kind = match code {
            "[E0463]" | "[E0583]" => Kind::MissingHeader,
            _ if file.ends_with(".toml") => Kind::ConfigureError,
            _ => Kind::CompileError,
        };
        let body = at.after().take(30).take_while(is_part);
        let source = body
            .clone()
            .skip_while(|quoted| !quoted.trimmed().strip_prefix(line).is_some_and(|rest| rest.starts_with(" |")))
            .take(2);
        let help = body.filter(|line| line.trimmed().starts_with("= help: message")).take(1);
        let message =
            if code.is_empty() { message.to_owned() } else { format!("{}: {message}", code.trim_matches(['[', ']'])) };
        let finding = found(at, kind, &message).located(file, line, column).quoting(source.chain(help));
        let finding = if code.is_empty() { classified(at, finding) } else { finding };
        return notes.error(finding);
    }
    const RESOLVER: &[&str] = &[
        "failed to select a version", "no matching package", "failed to parse manifest", "failed to load manifest",
        "the lock file", "could not find `Cargo.toml`", "rustc ",
    ];
    let causes = at
        .after()
        .take(5)
        .take_while(|line| line.is_indented() && !line.text().contains(['|', '=']) || line.trimmed() == "Caused by:");
    let finding = |kind| found(at, kind, message).quoting(causes.clone());
    if starts_with_any(message, RESOLVER) {
        notes.error(finding(Kind::ConfigureError))
    } else if message.starts_with("linking with ") {
        notes.problem(finding(Kind::LinkError).unsure(), Strength::Specific)
    } else if message.starts_with("linker `") {
        notes.error(finding(Kind::CommandError))
    } else if message.starts_with("failed to run custom build command") {
        notes.problem(finding(Kind::CommandError), Strength::Exception)
    } else {
        None
    }
}

const DIALECT: Dialect = Dialect { read_finding: read_names, ..Dialect::PLAIN };

fn read_names(finding: &mut Finding) {
    let forms: [Form; 2] = [
        (
            Shape::MemberThenOwner,
            &["no method", "no field"],
            pattern!(r"no (?:method named|field) '([^']+)' (?:found for \w+|on type) '([^']+)'"),
        ),
        (Shape::Undeclared, &["cannot find"], pattern!(r"cannot find (?:function|value|type|macro) '([^']+)'")),
    ];
    misuse::read(finding, &forms);
    if let Some((_, module)) = finding.message.split_once("file not found for module `") {
        finding.facts.missing_module = Some(module.trim_end_matches('`').to_owned());
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_location_is_on_the_next_line() {
        let finding = cause(
            "error[E0425]: cannot find value `n`\n --> src/a.rs:2:5\n  |\n2 |     n\n  |     ^ not found",
            CompileError,
            1,
        );
        assert_eq!((place(&finding).as_str(), finding.key_lines().count()), ("src/a.rs:2:5", 3));
    }

    #[test]
    fn a_failed_link_yields_to_the_linker() {
        cause(
            "error: linking with `cc` failed: exit status: 1\n  |\n  = note: /usr/bin/ld: cannot find -lz",
            MissingLibrary,
            3,
        );
        cause("error: failed to select a version for `z`.", ConfigureError, 1);
    }

    #[test]
    fn only_clippys_lints_are_lint_errors() {
        let unused = "error: unused variable: `n`\n --> src/a.rs:2:9\n";
        let report = failed(&format!(
            "{unused}  = help: see https://rust-lang.github.io/rust-clippy/master/index.html#idle\n{}\
            error: could not compile `a`\nerror: expected `;`\n --> src/b.rs:1:1",
            unused.replace('2', "3")
        ));
        let kinds: Vec<_> = report.findings.iter().map(|finding| finding.kind).collect();
        assert_eq!(kinds, [LintError, CompileError, CompileError]);
    }

    #[test]
    fn warnings_are_not_errors() {
        harmless("warning: unused variable: `error`\n --> src/error.rs:2:9\n   Compiling thiserror v1.0.0");
    }

    #[test]
    fn clippy_is_given_all_targets_only_if_one_of_those_failed() {
        let has_all = |target: &str| {
            let log = format!(
                "error: needless return\n --> src/a.rs:2:5\n  = help: see https://h/rust-clippy/i.html#needless_return\n\nerror: could not compile `till` ({target}) due to 1 previous error"
            );
            command(&log).unwrap().contains("--all-targets")
        };
        assert_eq!((has_all("lib"), has_all("lib test")), (false, true));
    }
}
