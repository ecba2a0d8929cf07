//! Takes over, part by part, what is allowed of a command that ran. The user's own words need less proof than a log's.

use super::names::{is_build_name, is_compiled, is_plain, is_product, names_a_deed};
use super::paths::stays_inside;
use super::program::Part;
use super::{Command, Invocation, Program, Scene, Value, Word, variables};
use crate::support::folder::joined;
use crate::support::text::{file_name, is_absolute};

impl Scene<'_> {
    /// Text of the log as a word, if it is of that kind.
    pub fn word(&self, kind: Value, text: &str) -> Option<Word> {
        // Many programs read more arguments from a file whose name follows `@`.
        let is_operand = !text.is_empty() && !text.starts_with(['-', '@']);
        let is_allowed = match kind {
            Value::Refused | Value::UsersOwn | Value::Needless => false,
            Value::Count => text.parse::<f32>().is_ok(),
            Value::Name => is_plain(text),
            Value::Text => is_operand,
            Value::Passing(check) => check(text),
            Value::Path | Value::Folder => return self.local(text),
            Value::Goal => return self.goal(text),
            Value::Test => {
                let (file, name) = text.split_at(text.find("::").unwrap_or(text.len()));
                return Some(Word(self.local(file)?.0 + name));
            }
        };
        is_allowed.then(|| Word(text.to_owned()))
    }

    /// A value in a command that will run in the same folder as `ran`.
    fn word_of(&self, ran: &Invocation, kind: Value, text: &str) -> Option<Word> {
        match kind {
            Value::Goal => self.goal(text),
            _ if ran.is_wrapped => Some(Word(text.to_owned())),
            Value::Path | Value::Folder if is_absolute(text) => {
                let (folder, path) = (self.local(&ran.directory)?, self.local(text)?);
                let up = folder.0.split('/').filter(|part| *part != ".").map(|_| "../").collect::<String>();
                (!is_absolute(&folder.0)).then(|| Word(joined(&format!("./{up}"), &path.0)))
            }
            Value::Path | Value::Folder => self.local(&joined(&ran.directory, text)).and(self.word(Value::Text, text)),
            _ => self.word(kind, text),
        }
    }

    /// `program` without arguments, to be run where the user stands, with the variables of the command that ran.
    /// If that was the same program, it is spelt as it was there.
    pub fn command(&self, program: &Program, ran: Option<&Invocation>) -> Command {
        let mut command = Command::new(program);
        let Some(ran) = ran else { return command };
        command.variables = ran.variables.iter().filter_map(|variable| variable_of(ran, variable)).collect();
        let is_same = program.start.first().is_some_and(|first| *first == ran.name()) || program.ran(ran);
        if let Some(first) = command.words.first_mut().filter(|_| is_same) {
            *first = match (ran.is_wrapped, ran.program.contains('/')) {
                (true, true) => Word(joined(&ran.directory, &ran.program)).into_program(),
                (true, false) => Word(ran.program.clone()),
                (false, _) => Word(ran.name().to_owned()),
            };
        }
        command
    }

    /// `program` without arguments, in the folder where it ran.
    pub fn command_in_place(&self, program: &Program, ran: &Invocation) -> Option<Command> {
        let mut command = self.command(program, Some(ran));
        let is_path = ran.program.contains('/');
        let first = if ran.is_wrapped {
            Some(Word(ran.program.clone()))
        } else if is_path && program.is_own_file {
            Some(self.word_of(ran, Value::Path, &ran.program)?.into_program())
        } else {
            program.start.first().filter(|first| first.contains('/')).map(|first| Word::from(*first))
        };
        if let Some(first) = first {
            command.words.splice(..command.words.len().min(1), [first]);
        }
        let folder = if ran.is_wrapped { Word(ran.directory.clone()) } else { self.local(&ran.directory)? };
        Some(command.in_folder(folder))
    }

    /// The command as it ran. Nothing, if it has a part that the program does not allow.
    pub fn repeated(&self, program: &Program, ran: &Invocation) -> Option<Command> {
        let mut command = self.command_in_place(program, ran)?;
        for part in program.parts(ran) {
            match part {
                Part::Flag(flag) => command.words.push(Word(flag.to_owned())),
                Part::Option { kind: Value::Needless, .. } if !ran.is_wrapped => {}
                Part::Option { kind: Value::Refused, .. } => return None,
                Part::Option { name, attached, kind, text } => {
                    let value = self.word_of(ran, kind, text)?;
                    match attached {
                        Some(option) => command.words.push(Word(format!("{option}{}", value.0))),
                        None => command.words.extend([name.into(), value]),
                    }
                }
                Part::Operand(kind, text) => command.words.push(self.word_of(ran, kind, text)?),
                Part::Variable(variable) => command.words.push(variable_of(ran, variable)?),
                Part::Unknown(option) if ran.is_wrapped && !names_a_deed(option.split('=').next()?) => {
                    command.words.push(Word(option.to_owned()));
                }
                Part::Unknown(_) => return None,
            }
        }
        Some(command)
    }

    /// These options of the command that ran, each with its value. Nothing, if a value is not allowed.
    /// A path among them starts in the folder where the program works.
    pub fn options(&self, program: &Program, ran: &Invocation, names: &[&str]) -> Option<Vec<Word>> {
        let mut words = Vec::new();
        for part in program.parts(ran) {
            if let Part::Option { name, kind, text, .. } = part
                && names.contains(&name)
            {
                let value = if ran.is_wrapped { Word(text.to_owned()) } else { self.word(kind, text)? };
                words.extend([name.into(), value]);
            }
        }
        Some(words)
    }

    /// The allowed variables among the arguments of the command that ran.
    pub fn variables(&self, program: &Program, ran: &Invocation) -> Vec<Word> {
        let variable = |part| if let Part::Variable(variable) = part { variable_of(ran, variable) } else { None };
        program.parts(ran).into_iter().filter_map(variable).collect()
    }

    /// A target or an output, if it is known that making it only builds or tests.
    pub fn goal(&self, goal: &str) -> Option<Word> {
        // A stored report opens whole, so it loses only a goal that says that it does more than build.
        let is_stored = self.report.is_stored && is_plain(goal) && !names_a_deed(goal);
        let is_known = is_product(goal) || is_build_name(goal) || self.is_built(goal) || is_stored;
        (is_known && stays_inside(goal) && !goal.contains('=')).then(|| Word(goal.to_owned()))
    }

    /// A goal of which its tool knows that a compiler or a generator of code writes it.
    pub fn product(&self, goal: &str) -> Option<Word> {
        let is_harmless = is_compiled(goal) || !names_a_deed(file_name(goal));
        (is_harmless && is_plain(goal) && stays_inside(goal)).then(|| Word(goal.to_owned()))
    }
}

fn variable_of(ran: &Invocation, variable: &str) -> Option<Word> {
    (ran.is_wrapped || variables::is_allowed(variable)).then(|| Word(variable.to_owned()))
}
