//! The command line.

use crate::reporter::Format;
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use std::ffi::OsString;
use std::path::PathBuf;

/// Turns a failed CI build's log into a compact diagnosis.
#[derive(Parser)]
#[command(name = "buildtriage", version, disable_help_subcommand = true)]
#[command(after_help = "Exit codes: 0 no failure found, 1 a log shows a failure, 2 buildtriage could not do its job.")]
pub struct Cli {
    /// Logs, mails, folders, archives, JSON reports or Buildbot URLs; none or "-" is standard input
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,

    /// Copy the input to standard output as it arrives, then diagnose it if it failed
    #[arg(long)]
    pub tee: bool,

    /// Print the man page, the JSON schema or shell completions
    #[arg(long, value_name = "WHAT", exclusive = true)]
    pub generate: Option<Generated>,

    #[command(flatten)]
    pub options: Options,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a build, pass its output through, and diagnose it if it fails; exits with the command's own code
    Run {
        /// The command and its arguments
        #[arg(value_name = "CMD", required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
}

#[derive(Args)]
pub struct Options {
    /// What goes to standard output
    #[arg(long, global = true, default_value = "text")]
    pub format: Format,

    /// Also write that format to a file; repeatable
    #[arg(long, global = true, value_name = "FORMAT=PATH", value_parser = parse_output)]
    pub output: Vec<(Format, PathBuf)>,

    /// Show every finding, with full symbols and commands
    #[arg(long, global = true)]
    pub all: bool,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Exit with 0 even when the log shows a failure or cannot be diagnosed; no effect on `run`
    #[arg(long, global = true)]
    pub exit_zero: bool,

    /// Follow a Buildbot notification's link, read the full logs, and compare with the previous build
    #[arg(long, global = true)]
    pub fetch: bool,

    /// The checkout, to name the edit that fixes a finding
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub source: Option<PathBuf>,

    /// The build tree, to look up symbols and generated headers
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub build_dir: Option<PathBuf>,

    /// The change under test, as a git diff or format-patch mail
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "since")]
    pub diff: Option<PathBuf>,

    /// The change under test is what the checkout has beyond this git revision
    #[arg(long, global = true, value_name = "REV")]
    pub since: Option<String>,

    /// A log, folder, JSON report or Buildbot URL from before the change; repeatable
    #[arg(long, global = true, value_name = "LOG")]
    pub baseline: Vec<PathBuf>,

    /// The project's own patterns and known issues, in TOML
    #[arg(long, global = true, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Generated {
    Man,
    Schema,
    CompleteBash,
    CompleteZsh,
    CompleteFish,
    CompletePowershell,
    CompleteElvish,
}

fn parse_output(argument: &str) -> Result<(Format, PathBuf), String> {
    let (format, path) = argument
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .ok_or("expected FORMAT=PATH, such as json=report.json")?;
    let known = || {
        Format::value_variants()
            .iter()
            .filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()))
            .collect::<Vec<_>>()
    };
    Ok((Format::from_str(format, false).map_err(|_| format!("the formats are {}", known().join(", ")))?, path.into()))
}
