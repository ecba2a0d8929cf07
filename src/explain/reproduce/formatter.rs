//! clang-format: the check that fails, and the command that mends the file.

use super::invocation::Invocation;
use super::scene::Scene;
use crate::folder::joined;
use crate::model::{FormatCheck, Subject, format_hint};
use crate::text::file_name;

pub fn check(scene: &Scene, file: &str, check: FormatCheck) -> Option<Vec<Invocation>> {
    match check {
        FormatCheck::WholeFile => Some(vec![on_file(scene, &["--dry-run", "-Werror"], file, check)?]),
        // The step has mended the file, so a dry run would pass.
        FormatCheck::GitDiff if scene.wrapped.is_empty() && scene.invocation(is_git_clang_format).is_none() => {
            let compare = Invocation::new("git").with(["diff", "--exit-code"]).with_operand(&scene.local(file)?)?;
            Some(vec![on_file(scene, &["-i"], file, check)?, compare])
        }
        FormatCheck::GitDiff | FormatCheck::ChangedLines => None,
    }
}

pub fn mending_hint(scene: &Scene) -> Option<String> {
    let Subject::ClangFormat { file, check } = &scene.rerun.subject else { return None };
    // Where the step formats only the changed lines, so does the fix.
    let command = match scene.invocation(is_git_clang_format) {
        Some(ran) => {
            let mut command = scene.repeated(&ran)?;
            command.arguments.retain(|word| word != "--diff" && word != "--diffstat");
            command
        }
        None => on_file(scene, &["-i"], file, *check)?,
    };
    Some(format_hint(&command.printed()?))
}

fn is_git_clang_format(command: &Invocation) -> bool {
    let is_subcommand = command.tool() == "git" && command.arguments.first().is_some_and(|word| is_clang_format(word));
    is_subcommand || command.tool().strip_prefix("git-").is_some_and(is_clang_format)
}

/// With or without a release, and not `clang-format-diff`.
fn is_clang_format(name: &str) -> bool {
    name.strip_prefix("clang-format").is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || "-.".contains(c)))
}

/// With the release and the style that the check used, since each formats in its own way.
fn on_file(scene: &Scene, mode: &[&str], file: &str, check: FormatCheck) -> Option<Invocation> {
    let ran = match scene.invocation(|command| is_clang_format(command.tool())) {
        Some(ran) => ran,
        None => named_in_script(scene)?,
    };
    let style = ran.value(&["--style", "-style="]).or(ran.value(&["-style"])).map(|style| format!("--style={style}"));
    // git names a file from the top of the checkout.
    let from = if check == FormatCheck::GitDiff { "." } else { &ran.directory };
    let command = ran.afresh().with(style.as_deref()).with(mode.iter().copied());
    command.with_operand(&scene.local(&joined(from, file))?)
}

/// Most scripts run it through `find`, `xargs` or a glob. Nothing, if they give it a style that is no plain word.
fn named_in_script(scene: &Scene) -> Option<Invocation> {
    let script = format!("{} {}", scene.wrapped.join(" "), scene.rerun.setting.script);
    let program = script.split_whitespace().map(file_name).rfind(|word| is_clang_format(word));
    let directory = scene.rerun.setting.directory.clone().unwrap_or(".".to_owned());
    let command = Invocation { directory, ..Invocation::new(program.unwrap_or("clang-format")) };
    let Some((_, after)) = script.rsplit_once("-style") else { return Some(command) };
    let style = after.strip_prefix(['=', ' '])?.split_whitespace().next()?;
    let is_plain = style.chars().all(|c| c.is_alphanumeric() || ":./_-".contains(c));
    is_plain.then(|| command.with(["--style", style]))
}
