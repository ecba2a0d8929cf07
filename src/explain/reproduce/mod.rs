//! Makes the command that shows a failure again, from where the user stands.
//!
//! Each tool's file gives the narrowest command that it is sure of. Without one, the command that `run` wraps is
//! repeated, and any other log gets none.

mod cmake;
mod configure;
mod formatter;
mod invocation;
mod lit;
mod make;
mod meson;
mod ninja;
mod own;
mod scene;
mod test_program;

use super::workspace::Workspace;
use crate::model::{Finding, Report, Rerun, Subject};
use invocation::Invocation;
use scene::Scene;

/// The build that these run sees other files and tools than the user's shell does.
const ELSEWHERE: &[&str] =
    &["docker", "podman", "ssh", "nix", "nix-build", "nix-shell", "bazel", "bazelisk", "sbuild", "schroot", "chroot"];

/// Gives the finding its command, unless its tool has. `wrapped` is what `run` was given.
pub fn add(finding: &mut Finding, report: &Report, workspace: &Workspace, wrapped: &[String]) {
    let edge = report.edge_of(finding).and_then(|edge| edge.rerun.as_ref());
    let commands_run = Invocation::wrapped(wrapped);
    let is_elsewhere = commands_run.iter().any(|command| ELSEWHERE.contains(&command.tool()));
    if finding.rerun.is_none() && finding.reproduce.is_some() {
        own::place(finding, &commands_run);
        if is_elsewhere || finding.reproduce.is_none() {
            finding.reproduce = whole(wrapped);
        }
        return;
    }
    if finding.rerun.is_none() && edge.is_none() {
        return;
    }
    let here = std::env::current_dir().map_or(String::new(), |path| path.to_string_lossy().replace('\\', "/"));
    let scene = |rerun| Scene { workspace, report, finding, rerun, wrapped, here: &here };
    let mut reruns = finding.rerun.iter().chain(edge).filter(|_| !is_elsewhere);
    let narrow = reruns.find_map(|rerun: &Rerun| printed(&commands(&scene(rerun))?));
    let mend = finding.rerun.as_ref().and_then(|rerun| formatter::mending_hint(&scene(rerun)));
    finding.reproduce = narrow.or_else(|| whole(wrapped));
    finding.hints.extend(mend);
}

/// To be run in turn, each only if the one before it passed.
fn commands(scene: &Scene) -> Option<Vec<Invocation>> {
    match &scene.rerun.subject {
        Subject::Ninja { output } => Some(vec![ninja::build(scene, output.as_deref())?]),
        Subject::Make(failure) => Some(vec![make::build(scene, failure)?]),
        Subject::Ctest { pattern, has_run, .. } => cmake::test(scene, pattern, *has_run),
        Subject::MesonTest { name, .. } => Some(vec![meson::test(scene, name)?]),
        Subject::AutomakeTest { name, top_folder, has_subfolders } => {
            make::automake_test(scene, name, top_folder.as_deref(), *has_subfolders)
        }
        Subject::Gtest { case, program } => test_program::gtest(scene, case, program.as_deref()),
        Subject::Catch2 { case } => test_program::catch2(scene, case.as_deref()),
        Subject::Lit { path, file } => Some(vec![lit::test(scene, path.as_deref(), file.as_deref())?]),
        Subject::Configure(generator) => Some(vec![configure::again(scene, *generator)?]),
        Subject::ClangFormat { file, check } => formatter::check(scene, file, *check),
    }
}

fn printed(commands: &[Invocation]) -> Option<String> {
    Some(commands.iter().map(Invocation::printed).collect::<Option<Vec<_>>>()?.join(" && "))
}

fn whole(wrapped: &[String]) -> Option<String> {
    let (program, arguments) = wrapped.split_first()?;
    Invocation::new(program).with(arguments.iter().map(String::as_str)).printed()
}
