//! rustc and cargo. Other tools that point at their source with `-->` are read too.

use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::starts_with_any;

pub const RULES: &[Rule] = &[Rule { literals: &["error:", "error["], read: read_error }];

fn read_error(at: Cursor) -> Option<Clue> {
    let text = at.text().trim_start_matches("##[error]").strip_prefix("error")?;
    let (code, message) = text.split_once(": ").filter(|(code, _)| code.is_empty() || code.starts_with('['))?;
    let is_part = |line: &&Line| !starts_with_any(line.trimmed(), &["error", "warning"]);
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
        return Some(Clue::Cause(found(at, kind, &message).located(file, line, column).quoting(source.chain(help))));
    }
    const RESOLVER: &[&str] = &[
        "failed to select a version", "no matching package", "failed to parse manifest", "failed to load manifest",
        "the lock file", "could not find `Cargo.toml`", "rustc ",
    ];
    let causes = at
        .after()
        .take(5)
        .take_while(|line| line.is_indented() && !line.text.contains(['|', '=']) || line.trimmed() == "Caused by:");
    let finding = |kind| found(at, kind, message).quoting(causes.clone());
    match () {
        () if starts_with_any(message, RESOLVER) => Some(Clue::Cause(finding(Kind::ConfigureError))),
        () if message.starts_with("linking with ") => {
            Some(Clue::Lead(finding(Kind::LinkError).unsure(), Weight::Specific))
        }
        () if message.starts_with("linker `") => Some(Clue::Cause(finding(Kind::CommandError))),
        () if message.starts_with("failed to run custom build command") => {
            Some(Clue::Lead(finding(Kind::CommandError), Weight::Exception))
        }
        () => None,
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
        assert_eq!((place(&finding).as_str(), finding.evidence.len()), ("src/a.rs:2:5", 3));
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
    fn warnings_are_not_errors() {
        harmless("warning: unused variable: `error`\n --> src/error.rs:2:9\n   Compiling thiserror v1.0.0");
    }
}
