//! A command that the log's own lines settle, such as `pytest a.py::adds`.

use super::program::Part;
use super::{Command, Invocation, Program, Scene, Subject, Word};

#[derive(Debug)]
pub struct Selection {
    pub program: Program,
    /// The test or the file, if the program takes one.
    pub operand: Option<String>,
}

impl Selection {
    /// For the top of the checkout.
    pub fn at_top(&self, scene: &Scene) -> Option<Command> {
        let command = Command::new(&self.program);
        let Some(operand) = &self.operand else { return Some(command) };
        Some(command.with([scene.word(self.program.operand, operand)?]))
    }

    /// The options with which the user chose what to build. Without them the command would do more than theirs.
    fn limits_in(&self, ran: &Invocation) -> Vec<Word> {
        let parts = if self.program.ran(ran) { self.program.parts(ran) } else { Vec::new() };
        let words = parts.into_iter().flat_map(|part| match part {
            Part::Flag(flag) => vec![flag],
            Part::Option { name, text, .. } => vec![name, text],
            _ => Vec::new(),
        });
        words.map(|word| Word(word.to_owned())).collect()
    }

    /// With the folder and the variables that the tool had under `run`.
    pub fn command(&self, scene: &Scene) -> Option<Command> {
        let name = *self.program.start.first()?;
        let commands_run = Invocation::wrapped(scene.wrapped);
        let names_it = |ran: &&Invocation| ran.program == name || ran.name() == name || ran.has(name);
        let command = match commands_run.iter().find(names_it) {
            Some(ran) if ran.program == name => scene.command_in_place(&self.program, ran)?.with(self.limits_in(ran)),
            // `uv run pytest` and `.venv/bin/pytest` are not the one in `PATH`.
            Some(_) => return None,
            None => return self.at_top(scene),
        };
        let Some(operand) = &self.operand else { return Some(command) };
        let word = scene.word(self.program.operand, operand)?;
        // A path that was made relative to where the user stands would be wrong in another folder.
        let is_rebased = word.as_str() != operand && !command.folder.is_here();
        Some(command.with([if is_rebased { Word(operand.clone()) } else { word }]))
    }
}

impl Subject for Selection {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        Some(vec![self.command(scene)?])
    }
}
