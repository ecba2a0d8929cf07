//! gn's command lines.

use crate::rerun::{Command, Program, Scene, Subject, Value, names_a_deed};
use crate::support::pattern::pattern;

pub const GENERATE: Program = Program {
    is_flag: |flag| matches!(flag, "--check" | "--fail-on-unused-args" | "-q"),
    options: &[("--args", Value::Passing(are_harmless_arguments)), ("--root", Value::Path)],
    ..Program::on_file(&["gn", "gen"])
};
pub const CHECK: Program = Program { start: &["gn", "check"], ..GENERATE };

/// The arguments are a script of gn's, and a string in them can name a program.
fn are_harmless_arguments(arguments: &str) -> bool {
    let assignments = pattern!(r#"^ *(?:(?:\w+ ?= ?(?:true|false|\d+)|target_(?:cpu|os) ?= ?"\w+")(?: +|$))*$"#);
    assignments.matches(arguments) && !names_a_deed(arguments)
}

/// gn refused the project.
#[derive(Debug)]
pub struct Configuration;

impl Subject for Configuration {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        scene
            .configured(&CHECK, None)
            .or_else(|| scene.configured(&GENERATE, Some(("args.gn", Command::new(&GENERATE)))))
    }
}
