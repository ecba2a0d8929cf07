//! The command that `run` wraps, for a failure that has no narrower one.

use super::names::{is_build_name, is_product, names_a_deed};
use super::{Command, Invocation, Scene, Word};
use crate::support::text::{file_name, stem};

/// The build that these run sees other files and tools than the user's shell does.
const ELSEWHERE: &[&str] =
    &["docker", "podman", "ssh", "nix", "nix-build", "nix-shell", "bazel", "bazelisk", "sbuild", "schroot", "chroot"];
/// Their first operand says what they do.
const TASK_RUNNERS: &[&str] = &[
    "bazel", "bazelisk", "cargo", "docker", "dotnet", "go", "gradle", "gradlew", "just", "mvn", "mvnw", "nix", "npm",
    "pnpm", "podman", "swift", "yarn",
];
/// They run the rest of the line.
const LAUNCHERS: &[&[&str]] = &[
    &["uv", "run"],
    &["poetry", "run"],
    &["pipenv", "run"],
    &["python", "-m"],
    &["python3", "-m"],
    &["xvfb-run"],
    &["sh"],
    &["bash"],
];

pub fn runs_elsewhere(wrapped: &[String]) -> bool {
    Invocation::wrapped(wrapped).iter().any(|command| ELSEWHERE.contains(&command.name()))
}

/// Nothing, unless each of its commands says that it builds or tests.
pub fn command(scene: &Scene) -> Option<Command> {
    let commands = Invocation::wrapped(scene.wrapped);
    // A plain `make` does whatever its first goal is.
    let is_in_deed = scene.finding.outputs.iter().any(|output| !is_product(output) && names_a_deed(file_name(output)));
    let only_builds = !is_in_deed && !commands.is_empty() && commands.iter().all(|command| builds(scene, command));
    only_builds.then(|| Command::of_words(scene.wrapped.iter().cloned().map(Word).collect()))
}

fn builds(scene: &Scene, ran: &Invocation) -> bool {
    let mut own_programs = scene.programs.iter().filter(|program| !program.start.is_empty() && program.ran(ran));
    let closest = own_programs.clone().map(|program| program.start.len()).max();
    if closest.is_some() {
        return own_programs
            .any(|program| Some(program.start.len()) == closest && scene.repeated(program, ran).is_some());
    }
    if let Some(inner) = launched(ran) {
        return builds(scene, &inner);
    }
    if ran.arguments.iter().any(|word| names_a_deed(word)) {
        return false;
    }
    let mut operands = ran.arguments.iter().filter(|word| !word.starts_with('-'));
    if TASK_RUNNERS.contains(&ran.name()) {
        // `npm run` takes the task's name, and `docker run` that of an image.
        let is_task = |word: &&String| *word != "run" || !matches!(ran.name(), "npm" | "pnpm" | "yarn");
        return operands.find(is_task).is_some_and(|task| is_build_name(task));
    }
    matches!(ran.name(), "tee" | "echo") || is_build_script(ran) && operands.all(|word| is_build_name(word))
}

/// The command that a launcher or a shell runs.
pub(super) fn launched(ran: &Invocation) -> Option<Invocation> {
    let launches =
        |words: &&&[&str]| words[0] == ran.name() && ran.arguments.iter().take(words.len() - 1).eq(&words[1..]);
    let launcher = LAUNCHERS.iter().find(launches)?;
    let rest = ran.arguments[launcher.len() - 1..].iter().skip_while(|word| word.starts_with('-'));
    Invocation::of_words(&rest.cloned().collect::<Vec<_>>(), ran)
}

/// As `ci.sh` or `tools/run-tests`.
pub(super) fn is_build_script(ran: &Invocation) -> bool {
    is_build_name(stem(ran.name())) && !names_a_deed(&ran.program)
}
