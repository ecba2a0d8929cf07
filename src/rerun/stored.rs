//! The commands of a stored report, which anyone may have written. Each is made anew from its parts.

use super::{Command, Invocation, Scene, Value, printed, whole};

/// Nothing, if it has a part that no tool allows.
pub fn command(scene: &Scene, text: &str) -> Option<String> {
    let words = shlex::split(text)?;
    let mut pieces = words.split(|word| word == "&&");
    let mut commands = Vec::new();
    while let Some(piece) = pieces.next() {
        let (folder, words) = match piece {
            [cd, folder] if cd == "(cd" => {
                let mut words = pieces.next()?.to_vec();
                words.last_mut()?.pop().filter(|last| *last == ')')?;
                (folder.as_str(), words)
            }
            _ => (".", piece.to_vec()),
        };
        let shell = Invocation { directory: folder.to_owned(), ..Invocation::default() };
        commands.push(made_anew(scene, &Invocation::of_words(&words, &shell)?)?);
    }
    printed(&commands)
}

fn made_anew(scene: &Scene, stored: &Invocation) -> Option<Command> {
    let is_test = !scene.finding.tests.is_empty();
    let mut programs =
        scene.programs.iter().filter(|program| (is_test || !program.start.is_empty()) && program.ran(stored));
    let closest = programs.clone().map(|program| program.start.len()).max();
    let command =
        programs.find_map(|program| scene.repeated(program, stored).filter(|_| Some(program.start.len()) == closest));
    let mut command = command.or_else(|| script(scene, stored))?;
    command.variables.clear();
    for variable in &stored.variables {
        let (name, _) = variable.split_once('=')?;
        let is_filter = scene.programs.iter().any(|program| program.filter_variable == Some(name));
        let check = if is_filter { Value::Text } else { Value::Passing(super::variables::is_allowed) };
        command.variables.push(scene.word(check, variable)?);
    }
    Some(command)
}

/// A script of the checkout that `run` wrapped without arguments.
fn script(scene: &Scene, stored: &Invocation) -> Option<Command> {
    let command = match &stored.arguments[..] {
        [] if stored.program.contains('/') && whole::is_build_script(stored) => {
            Command::of_file(scene.local(&stored.program)?)
        }
        [file] if stored.is_shell() && whole::is_build_script(&whole::launched(stored)?) => {
            Command::of_words(vec![scene.word(Value::Name, stored.name())?, scene.local(file)?])
        }
        _ => return None,
    };
    Some(command.in_folder(scene.local(&stored.directory)?))
}
