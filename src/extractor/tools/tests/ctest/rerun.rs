//! ctest's command line, and the commands that build one test and run it.

use super::TestRun;
use crate::extractor::tools::helpers::generated_build::{BUILD, PRESET};
use crate::rerun::side_log::SideLog;
use crate::rerun::{Command, Invocation, Program, Scene, Subject, Value, Word};
use crate::support::folder::below;
use crate::support::pattern::pattern;
use std::path::Path;
use std::sync::Arc;

/// The options that can decide whether a test fails.
const DECIDING: &[&str] = &["--timeout", "--repeat", "--repeat-until-fail", "-T", "--test-action"];
/// Other steps update the checkout or submit to a dashboard.
const ACTION: Value = Value::Passing(|action| pattern!(r"^(?i:test|memcheck|coverage)$").matches(action));

pub const CTEST: Program = Program {
    is_flag: |flag| matches!(flag, "--output-on-failure" | "--no-tests=error" | "-V" | "-VV" | "--verbose"),
    options: &[
        ("--test-dir", Value::Folder),
        ("--preset", PRESET),
        ("-C", Value::Name),
        ("--build-config", Value::Name),
        ("-R", Value::Text),
        ("-j", Value::Count),
        ("--timeout", Value::Count),
        ("--repeat", Value::Passing(|mode| pattern!(r"^[a-z-]+:\d+$").matches(mode))),
        ("--repeat-until-fail", Value::Count),
        ("-T", ACTION),
        ("--test-action", ACTION),
        ("-S", Value::Refused),
        ("-D", Value::Refused),
    ],
    selects_soundly: true,
    ..Program::fixed(&["ctest"])
};

#[derive(Debug)]
pub struct Test {
    pub pattern: String,
    pub has_run: bool,
    pub run: Arc<TestRun>,
}

impl Subject for Test {
    fn side_log(&self) -> Option<&dyn SideLog> {
        Some(self)
    }

    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let ctest = scene.invocation(|command| CTEST.ran(command));
        let build_tool = scene.build_tool(|_| true);
        if let Some((program, ran)) = build_tool.as_ref().filter(|_| ctest.is_none())
            && program.has_own_test_goal(ran)
        {
            return Some(vec![scene.repeated(program, ran)?]);
        }
        let ran = ctest.as_ref().or(build_tool.as_ref().map(|(_, ran)| ran));
        if scene.folder.is_none() && ran.is_none() && scene.build_dir().is_none() {
            return None;
        }
        let has_preset = |ran: &&Invocation| ran.value(&["--preset"]).is_some();
        let given = ctest.as_ref().filter(|ran| !has_preset(ran)).map(|ran| (ran, CTEST.folder(ran)));
        let is_users = given.as_ref().is_some_and(|(ran, _)| ran.is_wrapped);
        let (top, folder) = folders(scene, given)?;

        let mut build = scene.command(&BUILD, ran).with([top]);
        let mut test = match ctest.as_ref().filter(has_preset) {
            Some(ran) => scene.command_in_place(&CTEST, ran)?.with(scene.options(&CTEST, ran, &["--preset"])?),
            None => scene.command(&CTEST, ran).with_folder("--test-dir", &folder),
        };
        if let Some(ran) = &ctest {
            // Not even the user's own command is repeated with such a step.
            if let Some(action) = ran.value(&["-T", "--test-action"]) {
                scene.word(ACTION, action)?;
            }
            test = test.with(scene.options(&CTEST, ran, DECIDING)?);
        }
        match ran.and_then(config_of) {
            Some(config) => {
                let config = scene.word(Value::Name, config)?;
                build = build.with_option("--config", config.clone());
                test = test.with_option("-C", config);
            }
            // Without its configuration, a test of Ninja Multi-Config is "not available".
            None if scene.trees.build_has("CMakeFiles/common.ninja") && !is_users => return None,
            None => {}
        }
        // The build before the tests may have left out targets that cannot be built here.
        let own_build = build_tool.filter(|(program, ran)| ctest.is_some() && !program.goals(ran).is_empty());
        let build = match own_build {
            Some((program, ran)) => scene.repeated(program, &ran),
            None => Some(build),
        };
        let pattern = scene.word(Value::Text, &format!("^{}$", self.pattern))?;
        let test = test.with(["--output-on-failure", "--no-tests=error"]).with_option("-R", pattern);
        // A test that did not run for want of its program would pass once that is built.
        Some(build.filter(|_| self.has_run).into_iter().chain([test]).collect())
    }
}

/// The top of the build, and the folder in which ctest ran.
fn folders(scene: &Scene, given: Option<(&Invocation, String)>) -> Option<(Word, Word)> {
    if given.as_ref().is_some_and(|(ran, _)| ran.is_wrapped) {
        let folder = scene.generated_folder(given, scene.folder)?;
        return Some((top_of(&folder).unwrap_or(folder.clone()), folder));
    }
    let mut tops = scene.trees.build_root().into_iter().chain(scene.setting.build_folder.as_deref());
    match tops.find_map(|top| Some((top, below(top, scene.folder?)?))).filter(|(_, rest)| *rest != ".") {
        Some((top, rest)) => {
            let top = scene.generated_folder(None, Some(top))?;
            Some((top.clone(), top.join(rest)?))
        }
        None => scene.generated_folder(given, scene.folder).map(|folder| (folder.clone(), folder)),
    }
}

fn config_of(ran: &Invocation) -> Option<&str> {
    if CTEST.ran(ran) {
        return ran.value(&["-C", "--build-config"]);
    }
    ran.value(&["--config"]).or_else(|| ran.value(&["-f"])?.strip_prefix("build-")?.strip_suffix(".ninja"))
}

/// For a folder that the user's own command names.
fn top_of(folder: &Word) -> Option<Word> {
    const DEPTH: usize = 6;
    let upwards = std::iter::successors(Some(folder.clone()), |folder| Some(folder.parent()));
    upwards.take(DEPTH).find(|folder| Path::new(folder.as_str()).join("CMakeCache.txt").is_file())
}
