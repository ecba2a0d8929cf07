//! CMake's command lines, for configuring and for `cmake --build`.

use crate::extractor::tools::helpers::generated_build::PRESET;
use crate::rerun::{Command, Program, Scene, Subject, Value, names_a_deed, variables};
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
