//! clang-format's command lines: the check that fails, and the command that mends the file.

use crate::extractor::tools::helpers::formatter::COMPARE;
use crate::extractor::tools::helpers::formatter::FormatCheck;
use crate::rerun::{Command, Invocation, Program, Scene, Subject, Value};
use crate::support::folder::joined;
use crate::support::pattern::pattern;
use crate::support::text::file_name;

/// By its name, written out, or in a file of the checkout.
const STYLE: Value = Value::Passing(|style| {
    pattern!(r"^(?:\w+|\{[\w :,{}-]*\}|file:[\w.][\w./-]*)$").matches(style) && !style.contains("..")
});

pub const CLANG_FORMAT: Program = Program {
    is_alias: is_clang_format,
    is_flag: |flag| matches!(flag, "-i" | "-n" | "--dry-run" | "-Werror" | "--Werror"),
    options: &[("--style", STYLE), ("-style=", STYLE), ("-style", STYLE)],
    ..Program::on_file(&["clang-format"])
};

/// Its operands are revisions and files.
pub const GIT_CLANG_FORMAT: Program = Program {
    is_flag: |flag| matches!(flag, "--" | "-q" | "--quiet" | "-v" | "--verbose"),
    options: &[
        ("--style", STYLE),
        ("--commit", Value::Text),
        ("--extensions", Value::Text),
        ("--binary", Value::Passing(is_clang_format)),
    ],
    ..Program::on_file(&["git", "clang-format"])
};
pub const DASHED_GIT_CLANG_FORMAT: Program = Program {
    start: &["git-clang-format"],
    is_alias: |name| name.strip_prefix("git-").is_some_and(is_clang_format),
    ..GIT_CLANG_FORMAT
};

#[derive(Debug)]
pub struct Unformatted {
    pub file: String,
    pub check: FormatCheck,
}

impl Subject for Unformatted {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        match self.check {
            FormatCheck::WholeFile => Some(vec![self.on_file(scene, &["--dry-run", "-Werror"])?]),
            // The step has mended the file, so a dry run would pass.
            FormatCheck::GitDiff if scene.wrapped.is_empty() && scene.invocation(is_git_clang_format).is_none() => {
                Some(vec![self.on_file(scene, &["-i"])?, Command::new(&COMPARE).with([scene.local(&self.file)?])])
            }
            FormatCheck::GitDiff | FormatCheck::ChangedLines => None,
        }
    }

    /// Where the step formats only the changed lines, so does the fix.
    fn mend(&self, scene: &Scene) -> Option<Command> {
        let Some(mut ran) = scene.invocation(is_git_clang_format) else { return self.on_file(scene, &["-i"]) };
        ran.arguments.retain(|word| word != "--diff" && word != "--diffstat");
        if GIT_CLANG_FORMAT.ran(&ran) {
            return scene.repeated(&GIT_CLANG_FORMAT, &ran);
        }
        if ran.name() == "git" {
            ran.program = format!("git-{}", ran.arguments.remove(0));
        }
        scene.repeated(&DASHED_GIT_CLANG_FORMAT, &ran)
    }
}

impl Unformatted {
    /// With the release and the style that the check used, since each formats in its own way.
    fn on_file(&self, scene: &Scene, mode: &[&'static str]) -> Option<Command> {
        let ran = scene.invocation(|command| CLANG_FORMAT.ran(command)).or_else(|| named_in_script(scene))?;
        let style = scene.options(&CLANG_FORMAT, &ran, &["--style", "-style=", "-style"])?.pop();
        // git names a file from the top of the checkout.
        let from = if self.check == FormatCheck::GitDiff { "." } else { &ran.directory };
        let command = scene.command(&CLANG_FORMAT, Some(&ran)).with(style.map(|style| style.after("--style=")));
        Some(command.with(mode.iter().copied()).with([scene.local(&joined(from, &self.file))?]))
    }
}

fn is_git_clang_format(command: &Invocation) -> bool {
    let is_subcommand = command.name() == "git" && command.arguments.first().is_some_and(|word| is_clang_format(word));
    is_subcommand || DASHED_GIT_CLANG_FORMAT.ran(command)
}

/// With or without a release, and not `clang-format-diff`.
fn is_clang_format(name: &str) -> bool {
    name.strip_prefix("clang-format").is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || "-.".contains(c)))
}

/// Most scripts run it through `find`, `xargs` or a glob.
fn named_in_script(scene: &Scene) -> Option<Invocation> {
    let script = format!("{} {}", scene.wrapped.join(" "), scene.setting.script);
    let program = script.split_whitespace().map(file_name).rfind(|word| is_clang_format(word));
    let directory = scene.setting.directory.clone().unwrap_or(".".to_owned());
    let mut command = Invocation { directory, ..Invocation::new(program.unwrap_or("clang-format")) };
    if let Some((_, after)) = script.rsplit_once("-style") {
        let style = after.strip_prefix(['=', ' '])?.split_whitespace().next()?;
        command.arguments = vec!["--style".to_owned(), style.to_owned()];
    }
    Some(command)
}
