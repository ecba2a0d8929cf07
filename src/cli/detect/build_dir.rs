//! Finds the build folder in a command's words.

use crate::explain::Generator;
use crate::parser::Tool;
use crate::rerun::{Invocation, Program};
use crate::support::folder::joined;
use std::path::{Path, PathBuf};

/// Each step of the command whose program is known.
fn steps(command: &[String]) -> Vec<(&'static Program, Invocation)> {
    let programs = Tool::programs();
    Invocation::wrapped(command).into_iter().filter_map(|ran| Some((Program::of(&ran, &programs)?, ran))).collect()
}

/// The one that the command's steps agree on.
pub fn of(command: &[String]) -> Option<PathBuf> {
    only(steps(command).iter().flat_map(|(program, ran)| of_step(program, ran)))
}

/// Where a build tool works, if that folder exists yet.
pub fn workplace(command: &[String]) -> Option<PathBuf> {
    let of_build_tools = steps(command).into_iter().filter(|(program, _)| program.is_build_tool());
    only(of_build_tools.map(|(program, ran)| PathBuf::from(program.folder(&ran))))
        .filter(|folder| Generator::of(folder).is_none())
}

fn only(folders: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let mut folders = folders.filter_map(|folder| Some((folder.canonicalize().ok()?, folder)));
    let (real, first) = folders.next()?;
    folders.all(|(other, _)| other == real).then_some(first)
}

fn of_step(program: &Program, ran: &Invocation) -> Vec<PathBuf> {
    let is_set_up = |folder: &Path| Generator::of(folder).is_some();
    if !program.is_build_tool() && !program.selects_soundly {
        // A generator names the folder among its arguments, or else makes one of the folder that it runs in.
        let named = program.paths(ran).into_iter().map(|path| PathBuf::from(joined(&ran.directory, path)));
        let set_up: Vec<PathBuf> = named.filter(|folder| is_set_up(folder)).collect();
        let own = Some(PathBuf::from(&ran.directory)).filter(|folder| set_up.is_empty() && is_set_up(folder));
        return set_up.into_iter().chain(own).collect();
    }
    let folder = PathBuf::from(program.folder(ran));
    let has_build_file = |folder: &Path| program.build_file.is_some_and(|file| folder.join(file).is_file());
    // `make -C out/lib` works in a part of `out`.
    let real = folder.canonicalize().unwrap_or_default();
    let is_part = |below: &&Path| has_build_file(below) || below.join("CMakeFiles").is_dir();
    let mut upwards = real.ancestors().zip(real.ancestors().skip(1)).take_while(|(below, _)| is_part(below));
    if is_set_up(&folder) {
        vec![folder]
    } else if let Some((_, top)) = upwards.find(|(_, above)| is_set_up(above)) {
        vec![super::from_here(top)]
    } else {
        Vec::from_iter(has_build_file(&folder).then_some(folder))
    }
}
