//! clang-format: the check that fails, and the command that mends the file.

use super::invocation::Invocation;
use super::scene::Scene;
use crate::folder::joined;
use crate::model::Subject;

pub fn check(scene: &Scene, file: &str) -> Option<Invocation> {
    on_file(scene, &["--dry-run", "-Werror"], file)
}

pub fn mending_hint(scene: &Scene) -> Option<String> {
    let Subject::ClangFormat { file } = &scene.rerun.subject else { return None };
    Some(format!("to format it, run\n{}", on_file(scene, &["-i"], file)?.printed()?))
}

/// With the release and the style that the check used, since each formats in its own way.
fn on_file(scene: &Scene, mode: &[&str], file: &str) -> Option<Invocation> {
    let Some(ran) = scene.invocation(|command| command.tool().starts_with("clang-format")) else {
        return Invocation::new("clang-format").with(mode.iter().copied()).with_operand(&scene.local(file)?);
    };
    let style = ran.value(&["--style", "-style="]).or(ran.value(&["-style"])).map(|style| format!("--style={style}"));
    let command = ran.afresh().with(style.as_deref()).with(mode.iter().copied());
    command.with_operand(&scene.local(&joined(&ran.directory, file))?)
}
