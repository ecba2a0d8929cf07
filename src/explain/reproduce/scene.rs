//! All that is known of where and how a failed thing ran.

use super::invocation::Invocation;
use crate::explain::workspace::Workspace;
use crate::folder::{below, joined};
use crate::model::{Finding, Report, Rerun};
use crate::pattern::pattern;
use crate::text::{SANDBOX, is_absolute};
use std::path::Path;

pub struct Scene<'s> {
    pub workspace: &'s Workspace,
    pub report: &'s Report,
    pub finding: &'s Finding,
    pub rerun: &'s Rerun,
    /// What `run` was given; empty for any other log.
    pub wrapped: &'s [String],
    /// Our current directory.
    pub here: &'s str,
}

impl Scene<'_> {
    /// The command that ran the tool, if there is just one that could have.
    pub fn invocation(&self, fits: impl Fn(&Invocation) -> bool) -> Option<Invocation> {
        let only = |mut commands: Vec<Invocation>| {
            commands.retain(&fits);
            commands.pop().filter(|_| commands.is_empty())
        };
        let setting = &self.rerun.setting;
        only(Invocation::wrapped(self.wrapped))
            .or_else(|| only(Invocation::echoed(&setting.script, setting.directory.as_deref())))
    }

    /// The command as it ran.
    pub fn repeated(&self, invocation: &Invocation) -> Option<Invocation> {
        let mut command = invocation.clone();
        if !command.is_wrapped {
            command.directory = self.local(&command.directory)?;
            if is_absolute(&command.program) {
                command.program = self.local_program(&command.program)?;
            }
        }
        Some(command)
    }

    pub fn local_program(&self, path: &str) -> Option<String> {
        Some(super::invocation::as_program(&self.local(path)?))
    }

    /// `--build-dir`, as the user typed it.
    pub fn build_dir(&self) -> Option<String> {
        Some(joined(".", self.workspace.named_build_dir()?.to_str()?))
    }

    /// A folder of the log that lies in `--build-dir`, as the user reaches it.
    pub fn below_build_dir(&self, folder: &str) -> Option<String> {
        let rest = below(self.workspace.build()?.root().to_str()?, folder)?;
        Some(joined(&self.build_dir()?, rest))
    }

    pub fn build_has(&self, file: &str) -> bool {
        self.workspace.build().is_some_and(|tree| tree.file(file).is_some())
    }

    /// The top of the build, from the user's own words if possible, else from the log's.
    /// `given` is the folder that the tool's command names, and `stated` the one that the tool says it entered.
    pub fn build_folder(&self, given: Option<(&Invocation, String)>, stated: Option<&str>) -> Option<String> {
        if let Some((command, folder)) = &given
            && command.is_wrapped
        {
            return Some(folder.clone());
        }
        if let Some(folder) = self.build_dir() {
            return Some(folder);
        }
        let setting = &self.rerun.setting;
        let written = setting.build_folder.clone();
        let from_command = given.map(|(_, folder)| folder);
        let folder = match stated {
            // Of the two spellings, the relative one holds on any machine.
            Some(stated) if is_absolute(stated) => {
                let is_same = |folder: &String| crate::text::path_ends_with(stated, folder);
                let is_foreign = self.wrapped.is_empty() && !self.is_here(stated);
                from_command.filter(|folder| is_foreign && is_same(folder)).or(Some(stated.to_owned()))
            }
            // A script may have changed its folder unseen.
            _ if !self.wrapped.is_empty() => written.or(from_command.filter(|folder| is_absolute(folder))),
            Some(stated) => from_command.or(Some(joined(setting.directory.as_deref().unwrap_or("."), stated))),
            None => from_command.filter(|folder| folder != ".").or(written).or(Some(".".to_owned())),
        };
        self.local(&folder?)
    }

    fn is_here(&self, path: &str) -> bool {
        below(self.here, path).is_some()
    }

    /// A path of the log as the user reaches it. A sandbox is gone when its build ends.
    pub fn local(&self, path: &str) -> Option<String> {
        if !is_absolute(path) {
            return (!path.starts_with('-')).then(|| path.to_owned());
        }
        let path = joined(".", path);
        if let Some(rest) = below(self.here, &path) {
            return Some(if rest.starts_with('-') { format!("./{rest}") } else { rest.to_owned() });
        }
        let folder = format!("{path}/");
        if SANDBOX.matches(&folder) {
            return None;
        }
        let usual_checkout = pattern!(
            r"^(?:(?:/(?:home|Users)/(?:runner/work|travis/build)|/__w|[A-Z]:/a)/[^/]+/[^/]+",
            r"|/github/workspace|/<<PKGBUILDDIR>>)/"
        );
        let Some(rest) = usual_checkout.after(&folder).filter(|_| self.wrapped.is_empty()) else { return Some(path) };
        let source = self.workspace.source().and_then(|tree| tree.root().to_str());
        let checkout = source.map_or(".", |root| below(self.here, root).unwrap_or(root));
        Some(joined(checkout, rest)).filter(|path| !path.starts_with('-'))
    }

    /// A folder of the log that lies in the build, whose top is `top` for the user and `stated_top` in the log.
    pub fn in_build(&self, folder: &str, top: &str, stated_top: Option<&str>) -> Option<String> {
        match stated_top.and_then(|stated| below(stated, folder)) {
            Some(rest) => Some(joined(top, rest)),
            None => self.local(folder),
        }
    }

    /// `program` with the variables of the command that ran, which is itself used if it is that program.
    pub fn command(&self, program: &str, ran: Option<&Invocation>) -> Invocation {
        match ran {
            Some(ran) if ran.tool() == program => ran.afresh(),
            Some(ran) => Invocation { variables: ran.variables.clone(), ..Invocation::new(program) },
            None => Invocation::new(program),
        }
    }
}

/// Whether the current directory has a generator's input and not its output, so that no build tool can run in it.
pub fn stands_in_sources() -> bool {
    let has_any = |files: &[&str]| files.iter().any(|file| Path::new(file).is_file());
    has_any(&["CMakeLists.txt", "meson.build", ".gn"]) && !has_any(&["CMakeCache.txt", "build.ninja"])
}
