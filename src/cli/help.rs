//! What the help says beside the options, and which options each subcommand obeys.

use super::args::Cli;
use super::output::complain;
use clap::parser::ValueSource;
use clap::{ArgMatches, Command, CommandFactory};

const EXAMPLES: &str = "\
Turns a failed CI build's log into a compact diagnosis.

Examples:
  buildtriage build.log                        diagnose a log, a mail or a link
  buildtriage run -- ninja -C out              build, and diagnose a failure
  buildtriage last --format patch | git apply  apply the fix for that failure
  buildtriage checks --watch                   follow this branch's checks
  buildtriage bisect -- make check             prove which commit broke it";

const EXIT_CODES: &str = "Exit codes: 0 no failure found, 1 a log shows a failure, 2 buildtriage could not do its job.";

struct Subcommand {
    name: &'static str,
    examples: &'static str,
    exit_codes: &'static str,
    /// The ids of the common options that mean nothing to it.
    ignores: &'static [&'static str],
}

const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand {
        name: "run",
        examples: "  buildtriage run -- ninja -C out\n  buildtriage run --quiet --lines 20 -- make check",
        exit_codes: "It exits with the command's own code.",
        ignores: &["history", "fetch", "exit_zero"],
    },
    Subcommand {
        name: "last",
        examples: "  buildtriage last --all\n  buildtriage last --format patch | git apply",
        exit_codes: EXIT_CODES,
        ignores: &["history", "fetch"],
    },
    Subcommand {
        name: "checks",
        examples: "  buildtriage checks\n  buildtriage checks 58 --watch",
        exit_codes: "Exit codes: 0 all passed, 1 a check failed, 2 no result could be read, 3 none failed and some still run.",
        ignores: &["history", "fetch", "name"],
    },
    Subcommand {
        name: "bisect",
        examples: "  buildtriage bisect -- sh -c 'cmake -B out -GNinja && ninja -C out check'\n  \
            buildtriage bisect --since v1.2 failure.eml -- make check",
        exit_codes: "Exit codes: 0 the failure did not show, 1 it showed, 2 buildtriage could not do its job.",
        ignores: &["history", "build_dir", "diff", "baseline"],
    },
];

pub fn command() -> Command {
    let mut command = Cli::command().long_about(EXAMPLES).after_long_help(EXIT_CODES);
    command = command.after_help("--help has examples and all options.");
    for own in SUBCOMMANDS {
        // An option of the subcommand's own takes the place of the common one.
        let ignored = command.get_arguments().filter(|option| own.ignores.contains(&option.get_id().as_str()));
        let hidden: Vec<_> = ignored.map(|option| option.clone().hide(true)).collect();
        command = command.mut_subcommand(own.name, |subcommand| {
            let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
            let about = format!("{about}.\n\nExamples:\n{}", own.examples);
            subcommand.args(hidden).long_about(about).after_long_help(own.exit_codes)
        });
    }
    command
}

pub fn warn_of_ignored_options(matches: &ArgMatches) {
    let Some((name, given)) = matches.subcommand() else { return };
    let ignored = SUBCOMMANDS.iter().filter(|own| own.name == name).flat_map(|own| own.ignores);
    for id in ignored.filter(|id| given.value_source(id) == Some(ValueSource::CommandLine)) {
        complain(format!("warning: --{} has no effect on `{name}`", id.replace('_', "-")));
    }
}
