//! All that is known of where and how a failed thing ran.

use super::names::{is_compiled, is_product, names_a_deed};
use super::{Command, Invocation, Program, Rerun, Setting};
use crate::model::{Finding, Kind, Report};
use crate::support::object_path::target_of_object;
use crate::support::pattern::pattern;
use crate::support::text::file_name;
use std::path::Path;

/// `--source` and `--build-dir`.
pub trait Trees {
    fn source_root(&self) -> Option<&str>;
    fn source_has(&self, file: &str) -> bool;
    fn build_root(&self) -> Option<&str>;
    fn build_has(&self, file: &str) -> bool;
    /// As the user typed it, if it exists.
    fn named_build_dir(&self) -> Option<&str>;
}

#[derive(Clone, Copy)]
pub struct Scene<'s> {
    pub trees: &'s dyn Trees,
    /// Those of all tools.
    pub programs: &'s [&'static Program],
    pub report: &'s Report,
    pub finding: &'s Finding,
    /// Where the tool says that it ran.
    pub folder: Option<&'s str>,
    pub setting: &'s Setting,
    /// What `run` was given; empty for any other log.
    pub wrapped: &'s [String],
    /// Our current directory.
    pub here: &'s str,
}

impl<'s> Scene<'s> {
    pub fn of(&self, rerun: &'s Rerun) -> Self {
        Self { folder: rerun.folder.as_deref(), setting: &rerun.setting, ..*self }
    }

    /// The command that ran the tool, if there is just one that could have.
    pub fn invocation(&self, fits: impl Fn(&Invocation) -> bool) -> Option<Invocation> {
        let only = |mut commands: Vec<Invocation>| {
            commands.retain(&fits);
            commands.pop().filter(|_| commands.is_empty())
        };
        only(Invocation::wrapped(self.wrapped))
            .or_else(|| only(Invocation::echoed(&self.setting.script, self.setting.directory.as_deref())))
    }

    /// The one command that ran a build tool of this sort, with its program.
    pub fn build_tool(&self, fits: impl Fn(&Program) -> bool) -> Option<(&'static Program, Invocation)> {
        let program_of = |command: &Invocation| {
            self.programs
                .iter()
                .copied()
                .find(|program| program.is_build_tool() && fits(program) && program.ran(command))
        };
        let ran = self.invocation(|command| program_of(command).is_some())?;
        Some((program_of(&ran)?, ran))
    }

    /// The command that builds all of `--build-dir`.
    pub fn build_of_build_dir(&self) -> Option<Command> {
        let reads_it = |program: &Program| program.build_file.is_some_and(|file| self.trees.build_has(file));
        let program = self.programs.iter().find(|program| program.start.len() == 1 && reads_it(program))?;
        let (option, _) = program.options.iter().find(|(_, kind)| matches!(kind, super::Value::Folder))?;
        Some(Command::new(program).with_folder(option, &self.build_dir()?))
    }

    /// Whether the failure shows that the goal is a program, a library or generated code.
    pub(super) fn is_built(&self, goal: &str) -> bool {
        let finding = self.finding;
        let has_its_object = |output: &String| is_compiled(output) && target_of_object(output).as_deref() == Some(goal);
        let is_linkers = matches!(
            finding.kind,
            Kind::UndefinedSymbol | Kind::DuplicateSymbol | Kind::LinkError | Kind::MissingLibrary
        );
        let edge = self.report.edge_of(finding);
        let target = edge.and_then(|edge| edge.target.as_deref());
        // An output among the generator's own files stands in for a target that may do anything.
        let is_own_output = |output: &String| {
            let is_named = target == Some(goal) || output == goal && (target.is_some() || self.report.is_stored);
            is_named && !output.contains("CMakeFiles/")
        };
        let generates_code = target == Some(goal)
            && finding.outputs.first().is_some_and(|output| is_product(output))
            && pattern!(r"^gen(?:erate)?[_-]|[_-](?:gen|inc)$|Gen$").matches(goal);
        let is_written = |command: &str| {
            let words = shlex::split(command).unwrap_or_default();
            words.windows(2).any(|pair| pair[0] == "-o" && pair[1] == goal)
        };
        let is_shown =
            finding.outputs.iter().any(|output| has_its_object(output) || is_linkers && is_own_output(output))
                || edge.and_then(|edge| edge.command.as_deref()).is_some_and(is_written);
        (is_shown || generates_code) && !names_a_deed(file_name(goal))
    }

    /// A generator that refused the project, as it ran. `kept` names the file in which a build folder keeps its
    /// options, and the command that takes such a folder in their place.
    pub fn configured(&self, program: &Program, kept: Option<(&str, Command)>) -> Option<Vec<Command>> {
        // The build tool ran the generator, and will again.
        if self.report.edge_of(self.finding).is_some() {
            return None;
        }
        let is_other_mode = |command: &Invocation| {
            self.programs.iter().any(|other| other.start.len() > program.start.len() && other.ran(command))
        };
        let ran =
            self.invocation(|command| program.ran(command) && !program.is_refused(command) && !is_other_mode(command));
        if let Some(command) = ran.and_then(|ran| self.repeated(program, &ran)) {
            return Some(vec![command]);
        }
        let (_, command) = kept.filter(|(file, _)| self.wrapped.is_empty() && self.trees.build_has(file))?;
        Some(vec![command.with([self.build_dir()?])])
    }
}

/// Whether the current directory has a generator's input and not its output, so that no build tool can run in it.
pub fn stands_in_sources() -> bool {
    let has_any = |files: &[&str]| files.iter().any(|file| Path::new(file).is_file());
    has_any(&["CMakeLists.txt", "meson.build", ".gn"]) && !has_any(&["CMakeCache.txt", "build.ninja"])
}
