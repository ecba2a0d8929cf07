//! Meson's command lines, and the commands that set a project up or run one test, which Meson rebuilds first.

use crate::rerun::side_log::SideLog;
use crate::rerun::{Command, Program, Scene, Subject, Value, names_a_deed, variables};
use crate::support::pattern::pattern;

/// The options that can decide whether a test fails.
const DECIDING: &[&str] = &["--setup", "--wrapper", "--repeat", "-t", "--timeout-multiplier", "--suite"];
const BUILD_FILE: Option<&str> = Some("build.ninja");

pub const SETUP: Program = Program {
    is_flag: |flag| matches!(flag, "--werror" | "--fatal-meson-warnings" | "--reconfigure"),
    options: &[
        ("--prefix", Value::Needless),
        ("--libdir", Value::Needless),
        ("-Dprefix=", Value::Needless),
        ("--buildtype", Value::Name),
        ("--default-library", Value::Name),
        ("--wrap-mode", Value::Name),
        ("--warnlevel", Value::Name),
        ("--auto-features", Value::Name),
        ("-D", Value::Passing(is_harmless_option)),
        ("--version", Value::Refused),
    ],
    ..Program::on_file(&["meson", "setup"])
};

/// Without `setup`, only a folder that is named for a build can be told from another command of Meson's.
pub const BARE_SETUP: Program = Program {
    start: &["meson"],
    operand: Value::Passing(|folder| pattern!(r"^(?:\.|_?build[\w-]*)/?$").matches(folder)),
    ..SETUP
};

pub const COMPILE: Program = Program {
    is_flag: |flag| matches!(flag, "-v" | "--verbose"),
    options: &[("-C", Value::Folder), ("-j", Value::Count)],
    build_file: BUILD_FILE,
    ..Program::new(&["meson", "compile"], Value::Goal)
};

pub const TEST: Program = Program {
    is_flag: |flag| matches!(flag, "--print-errorlogs" | "--benchmark" | "--no-rebuild" | "-v" | "--verbose"),
    options: &[
        ("-C", Value::Folder),
        ("--setup", Value::Name),
        ("--suite", Value::Text),
        ("--wrapper", Value::Passing(|wrapper| wrapper == "valgrind")),
        ("--repeat", Value::Count),
        ("-t", Value::Count),
        ("--timeout-multiplier", Value::Count),
        ("--num-processes", Value::Count),
        ("--test-args", Value::UsersOwn),
    ],
    build_file: BUILD_FILE,
    selects_soundly: true,
    ..Program::new(&["meson", "test"], Value::Text)
};

pub const RECONFIGURE: Program = Program::on_file(&["ninja", "reconfigure", "-C"]);

fn is_harmless_option(option: &str) -> bool {
    let Some([name, value]) = pattern!(r"^([\w:.-]+)=(.*)$").groups(option) else { return false };
    match name {
        "buildtype" | "b_sanitize" | "c_std" | "cpp_std" | "default_library" | "optimization" => {
            pattern!(r"^[\w,+]+$").matches(value)
        }
        "c_args" | "cpp_args" => variables::are_flags(value),
        _ => variables::is_switch(value) && !names_a_deed(name),
    }
}

/// Meson refused the project.
#[derive(Debug)]
pub struct Configuration;

impl Subject for Configuration {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let kept = ("meson-private/coredata.dat", Command::new(&RECONFIGURE));
        scene.configured(&BARE_SETUP, None).or_else(|| scene.configured(&SETUP, Some(kept)))
    }
}

#[derive(Debug)]
pub struct Test {
    pub name: String,
    /// The line that Meson prints below the result.
    pub command: String,
    /// Meson may cut a long output to its last lines.
    pub is_output_cut: bool,
}

impl Subject for Test {
    fn side_log(&self) -> Option<&dyn SideLog> {
        Some(self)
    }

    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let own = scene.invocation(|command| TEST.ran(command)).map(|ran| (&TEST, ran));
        let tool =
            own.or_else(|| scene.build_tool(|program| program.build_file == BUILD_FILE && program.start.len() == 1));
        if let Some((program, ran)) = tool.as_ref().filter(|(program, ran)| program.has_own_test_goal(ran)) {
            return Some(vec![scene.repeated(program, ran)?]);
        }
        // Newer releases take the name for a glob, and older ones pass if it selects no test.
        if self.name.contains(['*', '?', '['])
            || scene.folder.is_none() && tool.is_none() && scene.build_dir().is_none()
        {
            return None;
        }
        let given = tool.as_ref().map(|(program, ran)| (ran, program.folder(ran)));
        let folder = scene.generated_folder(given, scene.folder)?;
        let ran = tool.as_ref().map(|(_, ran)| ran);
        let mut command = scene.command(&TEST, ran).with_folder("-C", &folder);
        if let Some(ran) = ran.filter(|ran| TEST.ran(ran)) {
            // A value that starts with a dash must be in the option's own word.
            let arguments = scene.options(&TEST, ran, &["--test-args"])?.pop().map(|value| value.after("--test-args="));
            command = command.with(scene.options(&TEST, ran, DECIDING)?).with(arguments);
            command = command.with(ran.has("--benchmark").then_some("--benchmark"));
        }
        Some(vec![command.with(["--print-errorlogs".into(), scene.word(Value::Text, &self.name)?])])
    }
}
