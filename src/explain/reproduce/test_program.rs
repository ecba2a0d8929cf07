//! One case of a gtest or Catch2 program that no driver ran.

use super::invocation::Invocation;
use super::scene::Scene;
use crate::folder::below;
use crate::text::{extension, is_absolute};

pub fn gtest(scene: &Scene, case: &str, stated_program: Option<&str>) -> Option<Vec<Invocation>> {
    let mut program = match (ran(scene), stated_program) {
        (_, Some(path)) if is_absolute(path) => Invocation::new(&scene.local_program(path)?),
        (Some(ran), _) => ran,
        // Under a build tool, a relative path starts in a folder that is not known.
        (None, Some(path)) if scene.report.failed_edges.is_empty() && scene.wrapped.is_empty() => Invocation::new(path),
        _ => return None,
    };
    program.arguments.retain(|word| !word.starts_with("--gtest_filter=") && !word.starts_with("--gtest_output="));
    program.variables.retain(|variable| !variable.starts_with("GTEST_"));
    Some(rebuilt(scene, program.with([&format!("--gtest_filter={case}")[..]])))
}

pub fn catch2(scene: &Scene, case: Option<&str>) -> Option<Vec<Invocation>> {
    let program = ran(scene)?;
    // A second name or tag would have to match too.
    let Some(case) = case.filter(|_| program.operands(&[]).is_empty()) else { return Some(rebuilt(scene, program)) };
    let mut name = String::new();
    for character in case.chars() {
        if "\\,[]*~\"".contains(character) {
            name.push('\\');
        }
        name.push(character);
    }
    Some(rebuilt(scene, program.with_operand(&name)?))
}

/// The one command that is a path to a program, and not to a script or to a tool that runs programs.
fn ran(scene: &Scene) -> Option<Invocation> {
    let is_test_program = |command: &Invocation| {
        let is_tool = command.is_shell() || command.program.starts_with("/usr/") || command.program.contains("lit");
        command.program.contains('/') && matches!(extension(&command.program), "" | "exe") && !is_tool
    };
    scene.repeated(&scene.invocation(is_test_program).filter(|_| scene.report.failed_edges.is_empty())?)
}

/// With the build before it, if the program lies in `--build-dir`.
fn rebuilt(scene: &Scene, program: Invocation) -> Vec<Invocation> {
    let path = [&program.directory, &program.program]
        .iter()
        .fold(scene.here.to_owned(), |from, to| crate::folder::joined(&from, to));
    let root = scene.workspace.build().and_then(|tree| tree.root().to_str());
    let folder = scene.build_dir().filter(|_| root.is_some_and(|root| below(root, &path).is_some()));
    let build = folder.and_then(|folder| {
        let tool =
            [("build.ninja", "ninja"), ("Makefile", "make")].into_iter().find(|(file, _)| scene.build_has(file))?.1;
        Some(Invocation::new(tool).with_folder("-C", &folder))
    });
    build.into_iter().chain([program]).collect()
}
