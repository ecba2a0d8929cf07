//! The command line of a GoogleTest program, and the command for one case, whichever driver ran it.

use crate::model::Finding;
use crate::parser::Notes;
use crate::rerun::{Command, Invocation, Program, Scene, Subject, Value, is_test_program};
use crate::support::text::{head, is_absolute};

pub const PROGRAM: Program = Program {
    is_alias: is_test_program,
    is_own_file: true,
    is_flag: |flag| matches!(flag, "--gtest_shuffle" | "--gtest_also_run_disabled_tests" | "--gtest_brief"),
    options: &[
        ("--gtest_filter", Value::Text),
        ("--gtest_repeat", Value::Count),
        ("--gtest_random_seed", Value::Count),
        ("--gtest_brief", Value::Count),
        ("--gtest_color", Value::Name),
    ],
    ..Program::fixed(&[])
};

#[derive(Debug)]
pub struct Case {
    pub name: String,
    /// The command that the log has just above the program's output.
    pub stated: Option<Invocation>,
}

impl Subject for Case {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let stated = self.stated.clone().filter(|stated| scene.is_run_of(&PROGRAM, stated));
        let mut ran = match (scene.test_program(&PROGRAM), stated) {
            (_, Some(stated)) if is_absolute(&stated.program) => stated,
            (Some(ran), _) => ran,
            // Under a build tool, a relative path starts in a folder that is not known.
            (None, Some(stated)) if scene.report.failed_edges.is_empty() && scene.wrapped.is_empty() => stated,
            _ => return None,
        };
        ran.arguments.retain(|word| !word.starts_with("--gtest_filter=") && !word.starts_with("--gtest_output="));
        ran.variables.retain(|variable| !variable.starts_with("GTEST_"));
        let filter = scene.word(Value::Text, &self.name)?.after("--gtest_filter=");
        Some(scene.rebuilt(scene.test_command(&PROGRAM, &ran)?.with([filter])))
    }
}

pub fn rerun_case(test: Finding, case: &str, stated: Option<Invocation>, notes: &mut Notes) -> Finding {
    test.rerun_as(Case { name: head(case, 1000).to_owned(), stated }, None, notes)
}
