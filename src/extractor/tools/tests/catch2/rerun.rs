//! The command line of a Catch2 program, and the command for one case.

use crate::rerun::{Command, Program, Scene, Subject, Value, is_test_program};

pub const PROGRAM: Program = Program {
    is_alias: is_test_program,
    is_own_file: true,
    is_flag: |flag| matches!(flag, "-s" | "--success" | "-a" | "--abort"),
    options: &[
        ("--order", Value::Name),
        ("--rng-seed", Value::Name),
        ("--durations", Value::Name),
        ("-d", Value::Name),
        ("--reporter", Value::Name),
        ("-r", Value::Name),
    ],
    ..Program::new(&[], Value::Text)
};

/// With its name, unless Catch2 has wrapped that.
#[derive(Debug)]
pub struct Case(pub Option<String>);

impl Subject for Case {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let ran = scene.test_program(&PROGRAM)?;
        // Any other word may be a task for a script that only runs the tests on its way.
        let is_selection = |word: &&str| word.starts_with(['[', '~']) || Some(*word) == self.0.as_deref();
        let operands = PROGRAM.operands(&ran);
        if !ran.is_wrapped && !operands.iter().all(is_selection) {
            return None;
        }
        let command = scene.test_command(&PROGRAM, &ran)?;
        // A second name or tag would have to match too.
        let Some(case) = self.0.as_deref().filter(|_| operands.is_empty()) else { return Some(scene.rebuilt(command)) };
        let mut name = String::new();
        for character in case.chars() {
            if "\\,[]*~\"".contains(character) {
                name.push('\\');
            }
            name.push(character);
        }
        Some(scene.rebuilt(command.with([scene.word(Value::Text, &name)?])))
    }
}
