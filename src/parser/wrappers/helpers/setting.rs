//! Remembers the commands and folders that a log names, for the command to reproduce a failure.

use crate::parser::prelude::*;
use crate::rerun::{Rerun, Setting, Subject};
use crate::support::folder::joined;
use crate::support::limits::PATH_BYTES;
use crate::support::text::split_first_word;
use std::sync::Arc;

/// A longer script is not kept, since a part of one would mislead.
const SCRIPT_BYTES: usize = 8 << 10;

fn setting(notes: &mut Notes) -> &mut Setting {
    Arc::make_mut(notes.state::<Arc<Setting>>())
}

/// A command that is echoed as it starts.
pub fn note_running(command: &str, notes: &mut Notes) {
    let setting = setting(notes);
    let (program, _) = split_first_word(command);
    match program {
        "cd" | "pushd" if !command.contains(['&', ';', '|']) => {
            let from = setting.directory.as_deref().unwrap_or(".");
            let words = shlex::split(head(command, PATH_BYTES)).unwrap_or_default();
            setting.directory = words.get(1).filter(|to| !to.contains(['$', '~'])).map(|to| joined(from, to));
            setting.directory.take_if(|directory| directory.len() > PATH_BYTES || directory.ends_with('-'));
            setting.script.clear();
        }
        "popd" => setting.directory = None,
        // The other end of a pipe.
        "tee" | "tail" | "cat" => {}
        _ if command.len() > SCRIPT_BYTES => setting.script.clear(),
        _ => command.clone_into(&mut setting.script),
    }
}

/// A new shell starts, in `directory` or else in the checkout.
pub fn note_shell(directory: Option<&str>, notes: &mut Notes) {
    let setting = setting(notes);
    setting.directory = directory.and_then(whole_path);
    setting.script.clear();
}

/// A line of a script that is echoed whole before it runs.
pub fn note_script_line(line: &str, notes: &mut Notes) {
    let script = &mut setting(notes).script;
    if script.len() + line.len() > SCRIPT_BYTES {
        // No command is taken from a script with an open quote.
        *script = "'".to_owned();
    } else if script != "'" {
        script.push_str(line);
        script.push('\n');
    }
}

pub fn note_build_folder(folder: &str, notes: &mut Notes) {
    setting(notes).build_folder = whole_path(folder);
}

/// Where the build tool last said that it runs.
#[derive(Default)]
struct Entered(Option<String>);

pub fn note_entered_folder(folder: &str, notes: &mut Notes) {
    notes.state::<Entered>().0 = whole_path(folder);
}

pub fn entered_folder(notes: &mut Notes) -> Option<String> {
    notes.state::<Entered>().0.clone()
}

/// With forward slashes. One past the limit is of no use.
pub fn whole_path(path: &str) -> Option<String> {
    (!path.is_empty() && path.len() < PATH_BYTES).then(|| path.replace('\\', "/"))
}

pub fn rerun(subject: impl Subject, folder: Option<String>, notes: &mut Notes) -> Option<Rerun> {
    Some(Rerun { folder, setting: notes.state::<Arc<Setting>>().clone(), ..Rerun::of(subject) })
}

impl Finding {
    pub(crate) fn rerun_as(mut self, subject: impl Subject, folder: Option<String>, notes: &mut Notes) -> Self {
        self.rerun = rerun(subject, folder, notes);
        self
    }
}
