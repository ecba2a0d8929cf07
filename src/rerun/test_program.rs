//! A test program that the project builds, and that no driver ran.

use super::names::names_a_deed;
use super::{Command, Invocation, Program, Scene};
use crate::support::folder::{below, joined};
use crate::support::pattern::pattern;
use crate::support::text::{extension, file_name, is_absolute, stem};

const FOLDERS_OF_TOOLS: &[&str] = &["ci", ".ci", ".github", "script", "scripts", "debian", "node_modules", "vendor"];
const TOOLS: &[&str] = &["configure", "bootstrap", "gradlew", "mvnw", "release", "run", "setup"];

/// Whether it is the path of a program, and not that of a script or of a tool that runs programs.
pub fn is_test_program(path: &str) -> bool {
    let is_tool = TOOLS.contains(&stem(path))
        || ["/usr/", "/bin/", "/sbin/"].iter().any(|folder| path.starts_with(folder))
        || path.split('/').rev().nth(1).is_some_and(|folder| FOLDERS_OF_TOOLS.contains(&folder));
    path.contains('/') && matches!(extension(path), "" | "exe") && !is_tool && !names_a_deed(file_name(path))
}

impl Scene<'_> {
    /// The one command that ran such a program.
    pub fn test_program(&self, program: &Program) -> Option<Invocation> {
        self.invocation(|command| self.is_run_of(program, command)).filter(|_| self.report.failed_edges.is_empty())
    }

    /// A driver may lie in the build folder too, where only its name tells it from a test program.
    pub fn is_run_of(&self, program: &Program, command: &Invocation) -> bool {
        program.ran(command) && !self.programs.iter().any(|tool| !tool.start.is_empty() && tool.ran(command))
    }

    /// The program as it ran. One that the log names by its whole path is run from where the user stands.
    pub fn test_command(&self, program: &Program, ran: &Invocation) -> Option<Command> {
        if ran.is_wrapped || !is_absolute(&ran.program) {
            return self.repeated(program, ran);
        }
        let in_build = || {
            let usual_top = || pattern!(r"^(/.+/(?:build|stage\d))/").groups(&ran.program).map(|[top]| top);
            let top = self.setting.build_folder.as_deref().or_else(usual_top)?;
            self.generated_folder(None, Some(top))?.join(below(top, &ran.program)?)
        };
        let path = self.local(&ran.program).or_else(in_build)?.into_program();
        let mut command = self
            .repeated(program, &Invocation { directory: ".".to_owned(), program: "./a".to_owned(), ..ran.clone() })?;
        command.words[0] = path;
        Some(command)
    }

    /// With the build before it, if the program lies in `--build-dir`.
    pub fn rebuilt(&self, test: Command) -> Vec<Command> {
        let way = std::iter::once(&test.folder).chain(test.words.first());
        let path = way.fold(self.here.to_owned(), |from, to| joined(&from, to.as_str()));
        let build = self.below_build_dir(&path).and_then(|_| self.build_of_build_dir());
        build.into_iter().chain([test]).collect()
    }
}
