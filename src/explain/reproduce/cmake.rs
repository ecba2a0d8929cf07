//! `cmake --build` and ctest.

use super::invocation::{Invocation, is_variable};
use super::scene::Scene;
use super::{make, ninja};
use crate::folder::{below, joined};
use std::path::Path;

const CACHE: &str = "CMakeCache.txt";
/// The options of ctest that can decide whether a test fails.
const DECIDING: &[&str] = &["--timeout", "--repeat", "--repeat-until-fail", "-T", "--test-action"];

pub fn is_build(command: &Invocation) -> bool {
    command.is("cmake", "--build")
}

/// The folder that a build tool's command names.
pub fn folder_of(command: &Invocation) -> Option<String> {
    match command.tool() {
        "cmake" => command
            .value(&["--build"])
            .filter(|folder| !folder.starts_with('-'))
            .map(|folder| joined(&command.directory, folder)),
        "ctest" if command.value(&["--preset"]).is_some() => None,
        "ctest" => Some(command.folder(&["--test-dir"])),
        _ => Some(command.folder(&["-C", "--directory"])),
    }
}

/// The same `cmake --build`, without its targets.
pub fn build(scene: &Scene, ran: &Invocation, stated: Option<&str>) -> Option<Invocation> {
    let command = match folder_of(ran) {
        Some(folder) => {
            ran.afresh().with(["--build"]).with_operand(&scene.build_folder(Some((ran, folder)), stated)?)?
        }
        None => Invocation { arguments: Vec::new(), ..scene.repeated(ran)? }.with(["--build"]),
    };
    Some(command.with(ran.options(&["--preset", "--config"])))
}

/// The variables that `cmake --build` hands to make.
pub fn native_variables(ran: &Invocation) -> Vec<&str> {
    ran.arguments.iter().map(String::as_str).skip_while(|word| *word != "--").filter(|word| is_variable(word)).collect()
}

/// Whether a build tool was asked for more than the generator's own `test`, which may build or set up what tests need.
pub fn has_own_test_goal(ran: &Invocation) -> bool {
    let goals = match ran.tool() {
        "cmake" => ran.values(&["--target", "-t"]),
        "make" => make::goals(ran),
        "ninja" => ninja::goals(ran),
        _ => return false,
    };
    !goals.contains(&"test") && !goals.contains(&"RUN_TESTS")
}

pub fn test(scene: &Scene, pattern: &str, has_run: bool) -> Option<Vec<Invocation>> {
    let ran = scene
        .invocation(|command| command.tool() == "ctest")
        .or_else(|| scene.invocation(|command| is_build(command) || matches!(command.tool(), "make" | "ninja")));
    if let Some(ran) = ran.as_ref().filter(|ran| has_own_test_goal(ran)) {
        return Some(vec![scene.repeated(ran)?]);
    }
    let stated = scene.rerun.folder.as_deref();
    if stated.is_none() && ran.is_none() && scene.build_dir().is_none() {
        return None;
    }
    let given = ran.as_ref().filter(|ran| ran.tool() == "ctest").and_then(|ran| Some((ran, folder_of(ran)?)));
    let is_users = given.as_ref().is_some_and(|(ran, _)| ran.is_wrapped);
    let mut folder = scene.build_folder(given, stated)?;
    let mut top = folder.clone();
    let subfolder = stated.and_then(|stated| subfolder(scene, stated));
    match subfolder {
        _ if is_users => top = top_of(&folder).unwrap_or(top),
        Some(rest) if scene.build_dir().is_some() => folder = joined(&top, rest),
        Some(rest) => top = rest.split('/').filter(|part| *part != ".").fold(top, |path, _| joined(&path, "..")),
        None => {}
    }

    let config = ran.as_ref().and_then(config_of);
    if config.is_none() && scene.build_has("CMakeFiles/common.ninja") && !is_users {
        // Without its configuration, a test of Ninja Multi-Config is "not available".
        return None;
    }
    let mut build = scene.command("cmake", ran.as_ref()).with(["--build"]).with_operand(&top)?;
    let mut test = scene.command("ctest", ran.as_ref());
    test = match ran.as_ref().filter(|ran| ran.tool() == "ctest") {
        Some(ran) if folder_of(ran).is_none() => Invocation { directory: scene.repeated(ran)?.directory, ..test }
            .with(ran.options(&["--preset"]))
            .with(ran.options(DECIDING)),
        Some(ran) => test.with_folder("--test-dir", &folder).with(ran.options(DECIDING)),
        None => test.with_folder("--test-dir", &folder),
    };
    if let Some(config) = config {
        build = build.with(["--config", config]);
        test = test.with(["-C", config]);
    }
    test = test.with(["--output-on-failure", "--no-tests=error", "-R", &format!("^{pattern}$")]);
    // A test that did not run for want of its program would pass once that is built.
    Some(if has_run { vec![build, test] } else { vec![test] })
}

fn config_of(ran: &Invocation) -> Option<&str> {
    match ran.tool() {
        "ctest" => ran.value(&["-C", "--build-config"]),
        "cmake" => ran.value(&["--config"]),
        _ => ran.value(&["-f"])?.strip_prefix("build-")?.strip_suffix(".ninja"),
    }
}

/// The way from the top of the build to the folder in which ctest ran.
fn subfolder<'f>(scene: &Scene, stated: &'f str) -> Option<&'f str> {
    let root = scene.workspace.build().and_then(|tree| tree.root().to_str());
    root.into_iter().chain(scene.rerun.setting.build_folder.as_deref()).find_map(|top| below(top, stated))
}

/// For a folder that the user's own command names.
fn top_of(folder: &str) -> Option<String> {
    const DEPTH: usize = 6;
    let upwards = std::iter::successors(Some(folder.to_owned()), |folder| Some(joined(folder, "..")));
    upwards.take(DEPTH).find(|folder| Path::new(folder).join(CACHE).is_file())
}
