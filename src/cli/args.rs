//! The command line.

use crate::reporter::DEFAULT_LINES;
use crate::reporter::Format;
use clap::builder::PossibleValue;
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use std::ffi::OsString;
use std::path::PathBuf;

/// Lines of context are held in memory for every candidate, and printed for every finding.
const MOST_CONTEXT_LINES: usize = 100;

/// Turns a failed CI build's log into a compact diagnosis.
#[derive(Parser)]
#[command(name = "buildtriage", version, disable_help_subcommand = true)]
#[command(after_help = "Exit codes: 0 no failure found, 1 a log shows a failure, 2 buildtriage could not do its job.")]
pub struct Cli {
    /// Logs, mails, folders, archives, JSON reports, or links to runs on GitHub, GitLab, Jenkins or Buildbot; none or "-" is standard input
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,

    /// Copy the input to standard output as it arrives, then diagnose it if it failed
    #[arg(long)]
    pub tee: bool,

    /// Print the man page, the JSON schema or shell completions
    #[arg(long, value_name = "WHAT", exclusive = true)]
    pub generate: Option<Generated>,

    #[command(flatten)]
    pub flags: Flags,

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
    /// Run a build on the change's commits, in a scratch copy, to prove whose a failure is and to try its patch
    Bisect {
        /// A log or a mail whose first cause is the failure to look for
        #[arg(value_name = "LOG", value_hint = ValueHint::FilePath)]
        log: Option<PathBuf>,

        /// The command that sets up the build and shows the failure
        #[arg(value_name = "CMD", required = true, last = true)]
        command: Vec<OsString>,
    },
}

// What applies with and without `run`. A doc comment here would become the help text.
#[derive(Args, Clone)]
pub struct Flags {
    /// What goes to standard output
    #[arg(long, global = true, default_value = "text")]
    pub format: Format,

    /// Also write that format to a file, or with "-" to standard output; repeatable
    #[arg(long, global = true, value_name = "FORMAT=PATH", value_parser = parse_output)]
    pub output: Vec<(Format, PathBuf)>,

    /// Show every finding, with full symbols and commands
    #[arg(long, global = true)]
    pub all: bool,

    /// Show each finding's rule and reasons, and the best candidates that lost
    #[arg(long, global = true)]
    pub why: bool,

    /// Show N lines of the log on either side of each finding; at most 100
    #[arg(long, global = true, value_name = "N", value_parser = parse_context, allow_negative_numbers = true)]
    pub context: Option<usize>,

    /// Fit text and Markdown into N lines and 100 N characters
    #[arg(long, global = true, value_name = "N", default_value_t = DEFAULT_LINES, value_parser = parse_lines)]
    pub lines: usize,

    /// Take the inputs as runs over time: what is new, ongoing, flaky or fixed, and since which commit
    #[arg(long, global = true)]
    pub history: bool,

    /// The job's name in the report; by default from the CI system's environment
    #[arg(long, global = true)]
    pub name: Option<String>,

    /// In GitHub Actions, keep the report in one comment on the pull request
    #[arg(long, global = true)]
    pub comment: bool,

    /// Leave passwords, tokens and keys in the report
    #[arg(long, global = true)]
    pub no_redact: bool,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Exit with 0 even when the log shows a failure or cannot be diagnosed; no effect on `run`
    #[arg(long, global = true)]
    pub exit_zero: bool,

    /// Follow a notification's link; for a link, take the change and the baseline from the service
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

    /// A log, folder, JSON report or link from before the change; repeatable
    #[arg(long, global = true, value_name = "LOG")]
    pub baseline: Vec<PathBuf>,

    /// The project's own patterns and known issues, in TOML
    #[arg(long, global = true, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

impl Flags {
    /// Of standard output and of each file.
    pub fn formats(&self) -> impl Iterator<Item = Format> {
        self.output.iter().map(|(format, _)| *format).chain([self.format])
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

fn parse_output(argument: &str) -> Result<(Format, PathBuf), String> {
    let (name, path) = argument.split_once('=').unwrap_or((argument, ""));
    if path.is_empty() {
        return Err("expected FORMAT=PATH, such as json=report.json".to_owned());
    }
    let ignore_case = false;
    let Ok(format) = Format::from_str(name, ignore_case) else {
        let names: Vec<&str> = Format::value_variants().iter().map(format_name).collect();
        return Err(format!("the formats are {}", names.join(", ")));
    };
    Ok((format, path.into()))
}

fn parse_lines(text: &str) -> Result<usize, String> {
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
