//! `meson test`, which rebuilds what its tests need.

use super::cmake;
use super::invocation::Invocation;
use super::scene::Scene;

/// The options that can decide whether a test fails.
const DECIDING: &[&str] = &["--setup", "--wrapper", "--repeat", "-t", "--timeout-multiplier", "--suite"];

pub fn test(scene: &Scene, name: &str) -> Option<Invocation> {
    let ran = scene.invocation(|command| command.is("meson", "test"));
    let ran = ran.or_else(|| scene.invocation(|command| command.tool() == "ninja"));
    if let Some(ran) = ran.as_ref().filter(|ran| cmake::has_own_test_goal(ran)) {
        return scene.repeated(ran);
    }
    // Newer releases take the name for a glob, and older ones pass if it selects no test.
    if name.contains(['*', '?', '[']) {
        return None;
    }
    let stated = scene.rerun.folder.as_deref();
    if stated.is_none() && ran.is_none() && scene.build_dir().is_none() {
        return None;
    }
    let folder = scene.build_folder(ran.as_ref().map(|ran| (ran, ran.folder(&["-C"]))), stated)?;
    let mut command = scene.command("meson", ran.as_ref()).with(["test"]).with_folder("-C", &folder);
    if let Some(ran) = ran.as_ref().filter(|ran| ran.tool() == "meson") {
        let test_arguments = ran.value(&["--test-args"]).map(|value| format!("--test-args={value}"));
        command = command.with(ran.options(DECIDING)).with(test_arguments.as_deref());
        command = command.with(ran.has("--benchmark").then_some("--benchmark"));
    }
    command.with(["--print-errorlogs"]).with_operand(name)
}
