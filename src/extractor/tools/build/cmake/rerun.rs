//! CMake's command lines, for configuring and for `cmake --build`.

use crate::rerun::{Command, Invocation, Program, Scene, Subject, Value, Word, is_plain, names_a_deed, variables};
use crate::support::pattern::pattern;

pub const CONFIGURE: Program = Program {
    is_flag: |flag| matches!(flag, "-Wdev" | "-Wno-dev" | "-Werror=dev" | "--no-warn-unused-cli" | "--fresh"),
    options: &[
        ("-S", Value::Path),
        ("-B", Value::Path),
        ("-G", Value::Passing(|generator| pattern!(r"^\w[\w -]*$").matches(generator))),
        ("-A", Value::Name),
        ("--preset", PRESET),
        ("-DCMAKE_INSTALL_PREFIX=", Value::Needless),
        ("-DCMAKE_INSTALL_PREFIX:PATH=", Value::Needless),
        ("-DCMAKE_C_COMPILER_LAUNCHER=", Value::Needless),
        ("-DCMAKE_CXX_COMPILER_LAUNCHER=", Value::Needless),
        ("-D", Value::Passing(is_harmless_definition)),
        ("-C", Value::UsersOwn),
        ("-T", Value::UsersOwn),
        ("--toolchain", Value::UsersOwn),
        ("-E", Value::Refused),
        ("-P", Value::Refused),
        ("--install", Value::Refused),
        ("--workflow", Value::Refused),
        ("--version", Value::Refused),
    ],
    ..Program::on_file(&["cmake"])
};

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
    ..Program::new(&["cmake", "--build"], Value::Goal)
};

pub const PRESET: Value = Value::Passing(|name| is_plain(name) && !names_a_deed(name));

/// Any variable can name a program or a script, so its value must be of a sort that names none.
fn is_harmless_definition(definition: &str) -> bool {
    let Some([name, value]) = pattern!(r"^(\w+)(?::[A-Z]+)?=(.*)$").groups(definition) else { return false };
    let has_suffix = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    if has_suffix(&["_COMPILER"]) {
        variables::is_compiler(value)
    } else if has_suffix(&["_FLAGS"]) {
        variables::are_flags(value)
    } else if has_suffix(&["_TYPE", "_PROJECTS", "_RUNTIMES", "_TO_BUILD", "_ARCHITECTURES", "_SANITIZER"]) {
        pattern!(r"^[\w;-]*$").matches(value)
    } else {
        variables::is_switch(value) && !names_a_deed(name)
    }
}

/// CMake refused the project.
#[derive(Debug)]
pub struct Configuration;

impl Subject for Configuration {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        scene.configured(&CONFIGURE, Some(("CMakeCache.txt", Command::new(&CONFIGURE))))
    }
}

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
