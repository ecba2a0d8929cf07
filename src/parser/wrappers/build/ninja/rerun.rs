//! ninja's command line, and the command for one of its outputs.

use super::nesting::{Outer, Position, outer_edges};
use crate::rerun::{Command, Invocation, Program, Scene, Subject, Value, Word, stands_in_sources};
use crate::support::text::{extension, file_name};

const BUILD_FILE: &str = "build.ninja";
const USUAL_CONFIGS: &[&str] = &["Debug", "Release", "RelWithDebInfo", "MinSizeRel"];

pub const NINJA: Program = Program {
    is_alias: |name| matches!(name, "ninja-build" | "autoninja" | "samu"),
    is_flag: |flag| matches!(flag, "-v" | "--verbose" | "--quiet"),
    options: &[
        ("-C", Value::Folder),
        ("-f", Value::Path),
        ("-j", Value::Count),
        ("-k", Value::Count),
        ("-l", Value::Count),
        ("-d", Value::Needless),
        ("-w", Value::Needless),
        ("-t", Value::Refused),
    ],
    build_file: Some(BUILD_FILE),
    selects_soundly: true,
    ..Program::new(&["ninja"], Value::Goal)
};
const SAMURAI: Program = Program { start: &["samu"], ..NINJA };

/// The output of an edge that failed.
#[derive(Debug)]
pub struct Output {
    pub name: String,
    pub position: Position,
}

#[derive(Debug)]
pub struct SamuraiOutput(pub String);

/// ninja refused the graph.
#[derive(Debug)]
pub struct Graph;

fn ran(scene: &Scene) -> Option<(&'static Program, Invocation)> {
    scene.build_tool(|program| program.build_file == Some(BUILD_FILE) || program.narrow.is_some())
}

impl Subject for Output {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let outer = outer_edges(scene.report, self);
        if let Some(command) = self.in_inner_folder(scene, &outer) {
            return Some(vec![command]);
        }
        let outermost =
            outer.last().and_then(|outer| Some((&outer.output.name[..], outer.edge.rerun.as_ref()?.folder.as_deref())));
        let (output, stated) = match outermost.or_else(|| sub_build(scene)) {
            // FetchContent builds while CMake configures, in a folder of its own.
            Some((stamp, _)) if stamp.contains("-populate") => return None,
            Some(outer) => outer,
            None => (&self.name[..], scene.folder),
        };
        let goal = goal(scene, output)?;
        let tool = ran(scene);
        if let Some((Program { narrow: Some(narrow), .. }, ran)) = &tool {
            return Some(vec![narrow(scene, ran, stated, goal)?]);
        }
        let folder = scene.generated_folder(tool.as_ref().map(|(program, ran)| (ran, program.folder(ran))), stated)?;
        if folder.is_here() && tool.is_none() && stands_in_sources() {
            return None;
        }
        let mut file = match &tool {
            Some((program, ran)) => scene.options(program, ran, &["-f"])?,
            None => Vec::new(),
        };
        if file.is_empty()
            && let Some(of_config) = file_of_config(scene, output)
        {
            file = vec!["-f".into(), scene.word(Value::Name, &of_config)?];
        }
        let ninja = scene.command(&NINJA, tool.as_ref().map(|(_, ran)| ran));
        Some(vec![ninja.with_folder("-C", &folder).with(file).with([goal])])
    }
}

impl Output {
    fn in_inner_folder(&self, scene: &Scene, outer: &[Outer]) -> Option<Command> {
        let (nearest, outermost) = (outer.first()?, outer.last()?);
        // Under `run` the outer goal is known to work, and it also rebuilds what the inner build uses.
        if !scene.wrapped.is_empty() || outermost.output.name.contains("-populate") {
            return None;
        }
        let tool = ran(scene);
        let given = tool.as_ref().map(|(program, ran)| (ran, program.folder(ran)));
        let top = scene.generated_folder(given, outermost.edge.rerun.as_ref()?.folder.as_deref())?;
        if top.is_here() && tool.is_none() && stands_in_sources() {
            return None;
        }
        let folder = top.join(outermost.way_to(&nearest.inner_folder)?)?;
        Some(Command::new(&NINJA).with_folder("-C", &folder).with([goal(scene, &self.name)?]))
    }
}

/// CMake's stand-in for a custom target is named after it.
fn goal(scene: &Scene, output: &str) -> Option<Word> {
    let name = file_name(output);
    let is_custom = output.strip_suffix(name)?.ends_with("CMakeFiles/") && extension(name).is_empty();
    scene.goal(if is_custom { name } else { output })
}

impl Subject for SamuraiOutput {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        Some(vec![Command::new(&SAMURAI).with([scene.goal(&self.0)?])])
    }
}

impl Subject for Graph {
    /// Which goal needs the missing file is not said, so the goals stay as they were.
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let command = match ran(scene) {
            Some((program, ran)) if ran.is_wrapped || scene.build_dir().is_none() => scene.repeated(program, &ran)?,
            _ if !scene.wrapped.is_empty() => return None,
            _ if scene.build_dir().is_none() && scene.folder.is_none() => return None,
            tool => {
                let goals = tool.iter().flat_map(|(program, ran)| program.goals(ran));
                let goals: Vec<Word> = goals.map(|goal| scene.goal(goal)).collect::<Option<_>>()?;
                Command::new(&NINJA).with_folder("-C", &scene.generated_folder(None, scene.folder)?).with(goals)
            }
        };
        Some(vec![command])
    }
}

/// An ExternalProject's outputs are not in the outer graph, but the stamp of its step is. With that, the outer folder.
fn sub_build<'s>(scene: &Scene<'s>) -> Option<(&'s str, Option<&'s str>)> {
    scene.report.failed_edges.iter().filter_map(|edge| edge.rerun.as_ref()).find_map(|rerun| {
        let Output { name: output, .. } = rerun.subject_as()?;
        (output.contains("-stamp/") || output.contains("-stamps/")).then_some((&output[..], rerun.folder.as_deref()))
    })
}

/// Ninja Multi-Config has a file for each configuration, and puts its name in the paths.
fn file_of_config(scene: &Scene, output: &str) -> Option<String> {
    let file = |config: &str| format!("build-{config}.ninja");
    let mut parts = output.split(['/', '\\', '-']);
    if scene.trees.build_root().is_some() {
        return parts.map(file).find(|file| scene.trees.build_has(file));
    }
    let command = scene.report.edge_of(scene.finding)?.command.as_deref()?;
    let is_config = |part: &&str| {
        let is_link = !command.contains(" -c ") && USUAL_CONFIGS.contains(part);
        command.contains(&format!("CMAKE_INTDIR=\\\"{part}\\\""))
            || is_link && command.contains(&format!(".dir/{part}/"))
    };
    parts.find(is_config).map(file)
}
