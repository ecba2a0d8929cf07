//! One output of ninja.

use super::cmake;
use super::invocation::Invocation;
use super::scene::{Scene, stands_in_sources};
use crate::model::{FailedEdge, Subject};

const WITH_VALUE: &[&str] = &["-C", "-f", "-j", "-k", "-l", "-d", "-w"];
const USUAL_CONFIGS: &[&str] = &["Debug", "Release", "RelWithDebInfo", "MinSizeRel"];

pub fn goals(ninja: &Invocation) -> Vec<&str> {
    ninja.operands(WITH_VALUE)
}

fn runs_ninja(command: &Invocation) -> bool {
    command.tool() == "ninja"
        || cmake::is_build(command)
        || command.is("meson", "compile")
        || command.is("meson", "test")
}

pub fn build(scene: &Scene, output: Option<&str>) -> Option<Invocation> {
    let ran = scene.invocation(runs_ninja);
    let Some(output) = output else { return whole_graph(scene, ran) };
    let (output, stated) = match sub_build(scene) {
        // FetchContent builds while CMake configures, in a folder of its own.
        Some((stamp, _)) if stamp.contains("-populate") => return None,
        Some(outer) => outer,
        None => (output, scene.rerun.folder.as_deref()),
    };
    if let Some(ran) = ran.as_ref().filter(|ran| cmake::is_build(ran)) {
        return cmake::build(scene, ran, stated)?.with(["--target"]).with_operand(output);
    }
    let folder = scene.build_folder(ran.as_ref().map(|ran| (ran, ran.folder(&["-C"]))), stated)?;
    let given_file = ran.as_ref().and_then(|ran| ran.value(&["-f"])).map(str::to_owned);
    if folder == "." && ran.is_none() && stands_in_sources() {
        return None;
    }
    let mut command = scene.command("ninja", ran.as_ref()).with_folder("-C", &folder);
    if let Some(file) = given_file.or_else(|| file_of_config(scene, output)) {
        command = command.with(["-f", &file]);
    }
    command.with_operand(output)
}

/// Which goal needs the missing file is not said, so the goals stay as they were.
fn whole_graph(scene: &Scene, ran: Option<Invocation>) -> Option<Invocation> {
    match ran {
        Some(ran) if ran.is_wrapped || scene.build_dir().is_none() => scene.repeated(&ran),
        _ if !scene.wrapped.is_empty() => None,
        _ if scene.build_dir().is_none() && scene.rerun.folder.is_none() => None,
        _ => {
            let folder = scene.build_folder(None, scene.rerun.folder.as_deref())?;
            let goals = ran.iter().filter(|ran| ran.tool() == "ninja").flat_map(goals);
            Some(Invocation::new("ninja").with_folder("-C", &folder).with(goals))
        }
    }
}

/// An ExternalProject's outputs are not in the outer graph, but the stamp of its step is. With that, the outer folder.
fn sub_build<'s>(scene: &Scene<'s>) -> Option<(&'s str, Option<&'s str>)> {
    let is_stamp = |output: &str| output.contains("-stamp/") || output.contains("-stamps/");
    scene.report.failed_edges.iter().filter_map(|edge| edge.rerun.as_ref()).find_map(|rerun| match &rerun.subject {
        Subject::Ninja { output: Some(output) } if is_stamp(output) => Some((&output[..], rerun.folder.as_deref())),
        _ => None,
    })
}

/// Ninja Multi-Config has a file for each configuration, and puts its name in the paths.
fn file_of_config(scene: &Scene, output: &str) -> Option<String> {
    let file = |config: &str| format!("build-{config}.ninja");
    let mut parts = output.split(['/', '\\', '-']);
    if scene.workspace.build().is_some() {
        return parts.map(file).find(|file| scene.build_has(file));
    }
    let edge: &FailedEdge = scene.report.edge_of(scene.finding)?;
    let command = edge.command.as_deref()?;
    let is_config = |part: &&str| {
        let is_link = !command.contains(" -c ") && USUAL_CONFIGS.contains(part);
        command.contains(&format!("CMAKE_INTDIR=\\\"{part}\\\""))
            || is_link && command.contains(&format!(".dir/{part}/"))
    };
    parts.find(is_config).map(file)
}
