//! One test of lit. A filter that matches nothing is an error to lit, so none of these can pass by running nothing.

use super::invocation::{Invocation, as_program};
use super::scene::Scene;
use crate::folder::joined;
use crate::model::Subject;
use crate::text::file_name;

/// It knows where the build put each suite's configuration.
const OWN_LIT: &str = "bin/llvm-lit";

pub fn test(scene: &Scene, path: Option<&str>, file: Option<&str>) -> Option<Invocation> {
    let filter = path.map(|path| format!(":: {path}$"));
    if let Some(ran) = scene.invocation(|command| command.tool() == "lit") {
        let is_verbose = ["-v", "-sv", "-vv", "-a", "--verbose"].iter().any(|flag| ran.has(flag));
        let command = scene.repeated(&ran)?.with((!is_verbose).then_some("-v"));
        return Some(command.with(filter.iter().flat_map(|filter| ["--filter", filter])));
    }
    if let Some(mut command) = check_target(scene) {
        command.variables.extend(filter.map(|filter| format!("LIT_FILTER={filter}")));
        return Some(command);
    }
    let program = match scene.build_dir() {
        Some(folder) if scene.build_has(OWN_LIT) => as_program(&joined(&folder, OWN_LIT)),
        _ if !scene.wrapped.is_empty() => return None,
        _ => "llvm-lit".to_owned(),
    };
    Invocation::new(&program).with(["-v"]).with_operand(&in_checkout(scene, file?)?)
}

/// The build's own target for the tests, which rebuilds the tools that they run.
fn check_target(scene: &Scene) -> Option<Invocation> {
    let is_check = |output: &String| file_name(output).starts_with("check");
    let mut checks = scene.report.failed_edges.iter().filter(|edge| edge.outputs.first().is_some_and(is_check));
    let only_check = checks.next().filter(|_| checks.next().is_none());
    let edge = scene.report.edge_of(scene.finding).or(only_check)?;
    let scene = Scene { rerun: edge.rerun.as_ref()?, ..*scene };
    match &scene.rerun.subject {
        Subject::Ninja { output: Some(output) } => {
            // CMake's stand-in for a custom target is named after it.
            let is_custom = output.contains("CMakeFiles/") && edge.target.as_deref() == Some(file_name(output));
            super::ninja::build(&scene, Some(if is_custom { file_name(output) } else { output }))
        }
        Subject::Make(failure) => super::make::build(&scene, failure),
        _ => None,
    }
}

/// The longest end of the path that `--source` has, or else the path of the log.
fn in_checkout(scene: &Scene, file: &str) -> Option<String> {
    let mut tails = file.match_indices('/').map(|(slash, _)| &file[slash + 1..]);
    let own = scene.workspace.source().and_then(|tree| tails.find_map(|tail| tree.file(tail)));
    scene.local(own.as_ref().and_then(|path| path.to_str()).unwrap_or(file))
}
