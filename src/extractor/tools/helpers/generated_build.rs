//! `cmake --build`, which builds a generated tree for CMake and for the drivers of its tests.

use crate::rerun::{Command, Invocation, Program, Scene, Value, Word, is_plain, names_a_deed};

pub const BUILD: Program = Program {
    is_flag: |flag| matches!(flag, "--" | "-v" | "--verbose"),
    options: &[
        ("--target", Value::Goal),
        ("-t", Value::Goal),
        ("--config", Value::Name),
        ("--preset", PRESET),
        ("--parallel", Value::Count),
        ("-j", Value::Count),
        ("-k", Value::Count),
    ],
    leading: Some(Value::Folder),
    takes_variables: true,
    narrow: Some(build_goal),
    selects_soundly: true,
    ..Program::new(&["cmake", "--build"], Value::Goal)
};

pub const PRESET: Value = Value::Passing(|name| is_plain(name) && !names_a_deed(name));

fn build_goal(scene: &Scene, ran: &Invocation, stated: Option<&str>, goal: Word) -> Option<Command> {
    let command = match ran.value(&["--build"]).filter(|folder| !folder.starts_with('-')) {
        Some(_) => {
            scene.command(&BUILD, Some(ran)).with([scene.generated_folder(Some((ran, BUILD.folder(ran))), stated)?])
        }
        None => scene.command_in_place(&BUILD, ran)?,
    };
    let command = command.with(scene.options(&BUILD, ran, &["--preset", "--config"])?).with_option("--target", goal);
    let variables = scene.variables(&BUILD, ran);
    Some(if variables.is_empty() { command } else { command.with(["--"]).with(variables) })
}
