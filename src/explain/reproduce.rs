//! Asks a finding's tool for the command that shows the failure again, from where the user stands.

use super::Generator;
use super::workspace::Workspace;
use crate::model::{COMMAND_FOLLOWS, Finding, Kind, Report};
use crate::parser::Tool;
use crate::rerun::{Invocation, MENDING_HINT, Program, Scene, Setting, Trees, is_plain, printed, stored, whole};
use crate::support::folder::{below, is_in_git_folder};

const WITHHELD: &str = "a stored command or patch is left out, since it is not known to be harmless";

/// What all findings of a report share.
pub struct Reproducer<'r> {
    workspace: &'r Workspace,
    /// What `run` was given.
    wrapped: &'r [String],
    programs: Vec<&'static Program>,
    here: String,
    no_setting: Setting,
}

impl<'r> Reproducer<'r> {
    pub fn new(workspace: &'r Workspace, wrapped: &'r [String]) -> Self {
        let here = std::env::current_dir().map_or(String::new(), |path| path.to_string_lossy().replace('\\', "/"));
        Self { workspace, wrapped, programs: Tool::programs(), here, no_setting: Setting::default() }
    }

    fn scene<'s>(&'s self, finding: &'s Finding, report: &'s Report) -> Scene<'s> {
        let Self { workspace, wrapped, programs, here, no_setting } = self;
        Scene { trees: *workspace, programs, report, finding, folder: None, setting: no_setting, wrapped, here }
    }

    /// The narrowest command of the finding's tool, or else of its edge's, or else the one that `run` wraps.
    pub fn add(&self, finding: &mut Finding, report: &Report) {
        let edge = report.edge_of(finding).and_then(|edge| edge.rerun.as_ref());
        let scene = self.scene(finding, report);
        if finding.rerun.is_none() && edge.is_none() {
            return;
        }
        let mut reruns = finding.rerun.iter().chain(edge).filter(|_| !whole::runs_elsewhere(self.wrapped));
        let narrow = reruns.find_map(|rerun| printed(&rerun.subject.commands(&scene.of(rerun))?));
        let command = narrow.or_else(|| whole::command(&scene)?.printed());
        let mend = finding.rerun.as_ref().and_then(|rerun| rerun.subject.mend(&scene.of(rerun))?.printed());
        finding.reproduce = command;
        finding.hints.extend(mend.map(|command| format!("{MENDING_HINT}{command}")));
    }

    /// The hint with a `bisect` command. That starts from the sources alone, so it must set up the build folder too.
    pub fn to_bisect(&self, finding: &Finding, report: &Report, since: &str) -> Option<String> {
        let scene = self.scene(finding, report);
        if self.workspace.source_root().is_some_and(|root| below(root, &self.here).is_none()) {
            return None;
        }
        let folder = self.workspace.named_build_dir();
        let command = match folder.and_then(Generator::of) {
            Some(generator) => {
                let folder = folder?.to_str().filter(|folder| is_plain(folder) && below_start(folder))?;
                let reproduce = finding.reproduce.as_deref()?;
                let mut steps = vec![format!("{} {folder}", generator.command()?), reproduce.to_owned()];
                let first = Invocation::echoed(reproduce, None).into_iter().next();
                let builds = |first| self.programs.iter().any(|program| program.is_build_tool() && program.ran(&first));
                if !first.is_some_and(builds) {
                    steps.insert(1, scene.build_of_build_dir()?.printed()?);
                }
                format!("sh -c {}", quoted_script(&steps.join(" && "))?)
            }
            None => whole::command(&scene)?.printed()?,
        };
        Some(format!(
            "to settle whose it is{COMMAND_FOLLOWS}buildtriage bisect --since {} -- {command}",
            shlex::try_quote(since).ok()?
        ))
    }

    /// Holds a stored finding to the same rules as a new one. Returns a warning if it loses something by that.
    pub fn check_stored(&self, finding: &mut Finding, report: &Report) -> Option<String> {
        let scene = self.scene(finding, report);
        let command = finding.reproduce.as_deref().and_then(|text| stored::command(&scene, text));
        let unformatted = Finding { kind: Kind::LintError, ..Finding::default() };
        let scene = self.scene(&unformatted, report);
        let checked_hint = |hint: &String| match hint.strip_prefix(MENDING_HINT) {
            Some(text) => Some(format!("{MENDING_HINT}{}", stored::command(&scene, text)?)),
            None => Some(hint.clone()),
        };
        let hints: Vec<String> = finding.hints.iter().filter_map(checked_hint).collect();
        let has_lost_command = command.is_some() != finding.reproduce.is_some() || hints.len() < finding.hints.len();
        (finding.reproduce, finding.hints) = (command, hints);
        let has_lost_patch = finding.fix.take_if(|fix| edits_git_folder(&fix.patch)).is_some();
        (has_lost_command || has_lost_patch).then(|| WITHHELD.to_owned())
    }
}

/// Double quotes are easier to read around single ones, where the shell would expand nothing between them.
fn quoted_script(script: &str) -> Option<String> {
    if script.contains('\'') && !script.replace("$'", "").contains(['$', '`', '"', '\\', '!']) {
        return Some(format!("\"{script}\""));
    }
    Some(shlex::try_quote(script).ok()?.into_owned())
}

fn below_start(folder: &str) -> bool {
    !folder.starts_with('/') && !folder.contains("..")
}

fn edits_git_folder(patch: &str) -> bool {
    const HEADERS: &[&str] = &["diff ", "--- ", "+++ ", "rename ", "copy "];
    let headers = patch.lines().filter(|line| crate::support::text::starts_with_any(line, HEADERS));
    headers.flat_map(|line| line.split([' ', '\t', '"'])).any(is_in_git_folder)
}

impl Trees for Workspace {
    fn source_root(&self) -> Option<&str> {
        self.source()?.root().to_str()
    }

    fn source_has(&self, file: &str) -> bool {
        self.source().is_some_and(|tree| tree.file(file).is_some())
    }

    fn build_root(&self) -> Option<&str> {
        self.build()?.root().to_str()
    }

    fn build_has(&self, file: &str) -> bool {
        self.build().is_some_and(|tree| tree.file(file).is_some())
    }

    fn named_build_dir(&self) -> Option<&str> {
        Workspace::named_build_dir(self)?.to_str()
    }
}
