//! How a tool states the parts of its command line that only build or test.

use super::{Command, Invocation, Scene, Word};
use crate::support::text::file_name;

/// Whatever it does not list is not taken from a log.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    /// The words that each of its commands starts with. None, if the project builds the program and names it.
    pub start: &'static [&'static str],
    /// Other spellings of the first word.
    pub is_alias: fn(&str) -> bool,
    /// It lies in the checkout or in the build, and not in `PATH`.
    pub is_own_file: bool,
    /// Options without a value.
    pub is_flag: fn(&str) -> bool,
    pub options: &'static [(&'static str, Value)],
    /// An operand that can only stand first.
    pub leading: Option<Value>,
    pub operand: Value,
    /// It takes `NAME=value` among its arguments.
    pub takes_variables: bool,
    /// A variable of the environment by which it selects tests.
    pub filter_variable: Option<&'static str>,
    /// Of a build tool: the file that it reads in its folder.
    pub build_file: Option<&'static str>,
    /// Of a front end to other build tools: the command that ran, for one goal. It is told the folder that they state.
    pub narrow: Option<Narrow>,
    /// Asked for one goal or test, it still does all that it would do for that one in a whole run.
    pub selects_soundly: bool,
}

type Narrow = fn(&Scene, &Invocation, Option<&str>, Word) -> Option<Command>;

/// What may stand as an operand or as the value of an option.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// Nothing, since the program would do something else than build or test.
    Refused,
    /// Only what the user gave to `run`.
    UsersOwn,
    /// It does not bear on the failure, and is left out.
    Needless,
    /// A number, which may be missing.
    Count,
    /// A word without any special character.
    Name,
    /// A test's name or a pattern, which the program only compares.
    Text,
    /// A file or folder in the checkout.
    Path,
    /// The path of a test's file, and perhaps `::` and its name.
    Test,
    /// The path of the folder in which the program works.
    Folder,
    /// Something that a build tool makes, and that only builds or tests.
    Goal,
    Passing(fn(&str) -> bool),
}

/// One argument of a command that ran, or an option with its value.
pub(super) enum Part<'r> {
    Flag(&'r str),
    /// `attached` is what stood before the value in the same word.
    Option {
        name: &'static str,
        attached: Option<&'r str>,
        kind: Value,
        text: &'r str,
    },
    Operand(Value, &'r str),
    Variable(&'r str),
    Unknown(&'r str),
}

impl Program {
    pub const fn new(start: &'static [&'static str], operand: Value) -> Self {
        Self {
            start,
            is_alias: |_| false,
            is_own_file: false,
            is_flag: |_| false,
            options: &[],
            leading: None,
            operand,
            takes_variables: false,
            filter_variable: None,
            build_file: None,
            narrow: None,
            selects_soundly: false,
        }
    }

    /// It takes no more words.
    pub const fn fixed(words: &'static [&'static str]) -> Self {
        Self::new(words, Value::Refused)
    }

    pub const fn on_file(start: &'static [&'static str]) -> Self {
        Self::new(start, Value::Path)
    }

    /// Whether the command is one of this program.
    pub fn ran(&self, command: &Invocation) -> bool {
        let Some((first, rest)) = self.start.split_first() else { return (self.is_alias)(&command.program) };
        let is_named = command.name() == file_name(first) || (self.is_alias)(command.name());
        is_named && command.arguments.iter().take(rest.len()).eq(rest)
    }

    /// Of the programs that fit the command, the one that fits most of its words.
    pub fn of(command: &Invocation, programs: &[&'static Self]) -> Option<&'static Self> {
        programs.iter().copied().filter(|program| program.ran(command)).max_by_key(|program| program.start.len())
    }

    pub fn is_build_tool(&self) -> bool {
        self.build_file.is_some() || self.narrow.is_some()
    }

    pub(super) fn parts<'r>(&self, command: &'r Invocation) -> Vec<Part<'r>> {
        let mut arguments =
            command.arguments.iter().map(String::as_str).skip(self.start.len().saturating_sub(1)).peekable();
        let mut parts = Vec::new();
        while let Some(argument) = arguments.next() {
            let with_value = |(name, kind): &(&'static str, Value)| {
                let text = super::invocation::attached_value(argument, name)?;
                Some(Part::Option { name, attached: argument.strip_suffix(text), kind: *kind, text })
            };
            let part = if let Some((name, kind)) = self.options.iter().find(|(name, _)| *name == argument) {
                match arguments.next_if(|next| !matches!(kind, Value::Count) || next.parse::<f32>().is_ok()) {
                    Some(text) => Part::Option { name, attached: None, kind: *kind, text },
                    None if matches!(kind, Value::Count) => Part::Flag(argument),
                    None => Part::Unknown(argument),
                }
            } else if (self.is_flag)(argument) {
                Part::Flag(argument)
            } else if argument.starts_with('-') {
                self.options.iter().find_map(with_value).unwrap_or(Part::Unknown(argument))
            } else if self.takes_variables && argument.contains('=') {
                Part::Variable(argument)
            } else {
                Part::Operand(self.leading.filter(|_| parts.is_empty()).unwrap_or(self.operand), argument)
            };
            parts.push(part);
        }
        parts
    }

    fn values<'r>(&self, command: &'r Invocation, is_wanted: fn(Value) -> bool) -> Vec<&'r str> {
        let value = |part| match part {
            Part::Option { kind, text, .. } | Part::Operand(kind, text) if is_wanted(kind) => Some(text),
            _ => None,
        };
        self.parts(command).into_iter().filter_map(value).collect()
    }

    pub fn paths<'r>(&self, command: &'r Invocation) -> Vec<&'r str> {
        self.values(command, |kind| matches!(kind, Value::Path))
    }

    pub fn goals<'r>(&self, command: &'r Invocation) -> Vec<&'r str> {
        self.values(command, |kind| matches!(kind, Value::Goal))
    }

    /// Where the command works, after the arguments that change its folder.
    pub fn folder(&self, command: &Invocation) -> String {
        let folders = self.values(command, |kind| matches!(kind, Value::Folder));
        folders.into_iter().fold(command.directory.clone(), |from, to| crate::support::folder::joined(&from, to))
    }

    pub fn operands<'r>(&self, command: &'r Invocation) -> Vec<&'r str> {
        let operand = |part| if let Part::Operand(_, text) = part { Some(text) } else { None };
        self.parts(command).into_iter().filter_map(operand).collect()
    }

    /// Whether a build tool was asked for more than a generator's own `test`, which may set up what tests need.
    pub fn has_own_test_goal(&self, command: &Invocation) -> bool {
        matches!(self.operand, Value::Goal)
            && !self.goals(command).iter().any(|goal| matches!(*goal, "test" | "RUN_TESTS"))
    }

    pub(super) fn is_refused(&self, command: &Invocation) -> bool {
        self.options.iter().any(|(name, kind)| matches!(kind, Value::Refused) && command.has(name))
    }
}
