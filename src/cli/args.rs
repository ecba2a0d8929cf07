//! The command line.

use crate::reporter::Format;
use clap::builder::PossibleValue;
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use std::ffi::OsString;
use std::path::PathBuf;

/// Lines of context are held in memory for every candidate, and printed for every finding.
const MOST_CONTEXT_LINES: usize = 100;

const SHOWN: &str = "What is shown";
const WHOSE: &str = "The fix, and whose it is";
const READ: &str = "What is read";
const IN_CI: &str = "In CI";

/// Turns a failed CI build's log into a compact diagnosis.
#[derive(Parser)]
#[command(name = "buildtriage", version)]
pub struct Cli {
    /// Logs, mails, folders, archives, JSON reports or links; none or "-" is standard input
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub flags: Flags,

    /// Copy the input to standard output as it arrives, then diagnose it if it failed
    #[arg(long, help_heading = IN_CI, hide_short_help = true)]
    pub tee: bool,

    /// Print the man page, the JSON schema or shell completions
    #[arg(long, value_name = "WHAT", exclusive = true, hide_short_help = true)]
    pub generate: Option<Generated>,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a build, and diagnose it if it fails
    Run {
        /// Show a status line in place of the build's output, and then only the diagnosis
        #[arg(short, long)]
        quiet: bool,

        /// The command and its arguments
        #[arg(value_name = "CMD", required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
    /// Diagnose this checkout's last `run` again
    Last,
    /// Diagnose the red checks of a pull request or branch
    Checks {
        /// By default the current branch
        #[arg(value_name = "NUMBER|BRANCH")]
        target: Option<String>,

        /// Wait until a check fails or all have ended
        #[arg(long)]
        watch: bool,
    },
    /// Prove whose a failure is, by running the change's commits
    Bisect {
        /// A log or a mail whose first cause is the failure to look for
        #[arg(value_name = "LOG", value_hint = ValueHint::FilePath)]
        log: Option<PathBuf>,

        /// The command that sets up the build and shows the failure
        #[arg(value_name = "CMD", required = true, last = true)]
        command: Vec<OsString>,
    },
}

// What may stand before or after a subcommand. A doc comment here would become the help text.
#[derive(Args, Clone)]
pub struct Flags {
    /// What goes to standard output: text, markdown, json, patch and more
    #[arg(long, global = true, default_value = "text", help_heading = SHOWN)]
    #[arg(hide_default_value = true, hide_possible_values = true, long_help = formats_help())]
    pub format: Format,

    /// Also write that format to a file, or with "-" to standard output; repeatable. Under `run`, "log" is the build's output
    #[arg(long, global = true, value_name = "FORMAT=PATH", value_parser = parse_output)]
    #[arg(help_heading = SHOWN, hide_short_help = true)]
    pub output: Vec<(Output, PathBuf)>,

    /// Show every finding, with full symbols and commands
    #[arg(long, global = true, help_heading = SHOWN)]
    pub all: bool,

    /// Fit text and Markdown into N lines; by default 40
    #[arg(long, global = true, value_name = "N", value_parser = parse_lines, help_heading = SHOWN)]
    pub lines: Option<usize>,

    /// Show N lines of the log on either side of each finding; at most 100
    #[arg(long, global = true, value_name = "N", value_parser = parse_context, allow_negative_numbers = true)]
    #[arg(help_heading = SHOWN, hide_short_help = true)]
    pub context: Option<usize>,

    /// Show each finding's rule and reasons, and the best candidates that lost
    #[arg(long, global = true, help_heading = SHOWN, hide_short_help = true)]
    pub why: bool,

    /// Leave passwords, tokens and keys in the report
    #[arg(long, global = true, help_heading = SHOWN, hide_short_help = true)]
    pub no_redact: bool,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = SHOWN, hide_short_help = true)]
    pub color: ColorChoice,

    /// The checkout, to name the edit that fixes a finding
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = WHOSE)]
    pub source: Option<PathBuf>,

    /// The build tree, to look up symbols and generated headers
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = WHOSE)]
    pub build_dir: Option<PathBuf>,

    /// The change is what the checkout has beyond this revision
    #[arg(long, global = true, value_name = "REV", help_heading = WHOSE)]
    pub since: Option<String>,

    /// The change under test, as a git diff or format-patch mail
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "since", help_heading = WHOSE, hide_short_help = true)]
    pub diff: Option<PathBuf>,

    /// A log, folder, JSON report or link from before the change; repeatable
    #[arg(long, global = true, value_name = "LOG", help_heading = WHOSE, hide_short_help = true)]
    pub baseline: Vec<PathBuf>,

    /// Ignore .buildtriage.toml, and under `run` look for no checkout, build folder or change
    #[arg(long, global = true, help_heading = WHOSE, hide_short_help = true)]
    pub no_detect: bool,

    /// Take the inputs as runs over time: what is new, ongoing, flaky or fixed, and since which commit
    #[arg(long, global = true, help_heading = READ, hide_short_help = true)]
    pub history: bool,

    /// Follow a notification's link; for a link, take the change and the baseline from the service
    #[arg(long, global = true, help_heading = READ, hide_short_help = true)]
    pub fetch: bool,

    /// The project's own patterns and known issues, in TOML
    #[arg(long, global = true, value_name = "FILE", help_heading = READ, hide_short_help = true)]
    pub rules: Option<PathBuf>,

    /// The job's name in the report; by default from the CI system's environment
    #[arg(long, global = true, help_heading = IN_CI, hide_short_help = true)]
    pub name: Option<String>,

    /// In GitHub Actions, keep the report in one comment on the pull request
    #[arg(long, global = true, help_heading = IN_CI, hide_short_help = true)]
    pub comment: bool,

    /// Exit with 0 even when the log shows a failure or cannot be diagnosed
    #[arg(long, global = true, help_heading = IN_CI, hide_short_help = true)]
    pub exit_zero: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Report(Format),
    /// What the command printed.
    Log,
}

impl Flags {
    /// Of standard output and of each file.
    pub fn formats(&self) -> impl Iterator<Item = Format> {
        self.reports().map(|(format, _)| format).chain([self.format])
    }

    pub fn reports(&self) -> impl Iterator<Item = (Format, &PathBuf)> {
        self.output.iter().filter_map(|(output, path)| match output {
            Output::Report(format) => Some((*format, path)),
            Output::Log => None,
        })
    }

    pub fn log_copies(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().filter(|(output, _)| *output == Output::Log).map(|(_, path)| path)
    }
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

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Text,
            Self::Json,
            Self::Markdown,
            Self::Github,
            Self::Sarif,
            Self::Junit,
            Self::Gitlab,
            Self::Patch,
            Self::Editor,
            Self::Html,
            Self::Dotenv,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(format_name(self)))
    }
}

fn format_name(format: &Format) -> &'static str {
    match format {
        Format::Text => "text",
        Format::Json => "json",
        Format::Markdown => "markdown",
        Format::Github => "github",
        Format::Sarif => "sarif",
        Format::Junit => "junit",
        Format::Gitlab => "gitlab",
        Format::Patch => "patch",
        Format::Editor => "editor",
        Format::Html => "html",
        Format::Dotenv => "dotenv",
    }
}

fn format_names() -> String {
    Format::value_variants().iter().map(format_name).collect::<Vec<_>>().join(", ")
}

fn formats_help() -> String {
    format!("What goes to standard output: {}; by default text", format_names())
}

fn parse_output(argument: &str) -> Result<(Output, PathBuf), String> {
    let (name, path) = argument.split_once('=').unwrap_or((argument, ""));
    let ignore_case = false;
    let output = match (name, path) {
        (_, "") => return Err("expected FORMAT=PATH, such as json=report.json".to_owned()),
        ("log", "-") => return Err("the build's output goes to standard output unless --quiet is given".to_owned()),
        ("log", _) => Output::Log,
        _ => Output::Report(
            Format::from_str(name, ignore_case).map_err(|_| format!("the formats are {}", format_names()))?,
        ),
    };
    Ok((output, path.into()))
}

pub fn parse_lines(text: &str) -> Result<usize, String> {
    // The verdict, a blank line, the headline, its place, and a line that says that more is left out.
    const FEWEST: usize = 5;
    const MOST: usize = 100_000;
    let lines = text.parse().ok().filter(|lines| (FEWEST..=MOST).contains(lines));
    lines.ok_or(format!("give a number from {FEWEST} to {MOST}"))
}

fn parse_context(argument: &str) -> Result<usize, String> {
    match argument.parse() {
        Ok(lines) if lines <= MOST_CONTEXT_LINES => Ok(lines),
        _ => Err(format!("expected a number of lines, at most {MOST_CONTEXT_LINES}")),
    }
}
