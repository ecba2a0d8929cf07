//! A command that may be printed, and the one place where a command is quoted.

use super::Program;

/// Text that may stand in a command: ours, the user's, or a log's that has passed a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word(pub(super) String);

impl From<&'static str> for Word {
    fn from(text: &'static str) -> Self {
        Self(text.to_owned())
    }
}

impl Word {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As `--filter=` before a name.
    pub fn after(self, prefix: &'static str) -> Self {
        Self(format!("{prefix}{}", self.0))
    }

    /// A path that the shell will not look up in `PATH`.
    pub fn into_program(self) -> Self {
        if self.0.contains('/') { self } else { self.after("./") }
    }

    pub fn is_here(&self) -> bool {
        self.0 == "."
    }
}

#[derive(Clone, Debug)]
pub struct Command {
    pub(super) folder: Word,
    /// `NAME=value`.
    pub(super) variables: Vec<Word>,
    pub(super) words: Vec<Word>,
}

impl Command {
    pub fn new(program: &Program) -> Self {
        Self::of_words(program.start.iter().map(|word| Word::from(*word)).collect())
    }

    /// Runs a file of the checkout or of the build.
    pub fn of_file(path: Word) -> Self {
        Self::of_words(vec![path.into_program()])
    }

    pub(super) fn of_words(words: Vec<Word>) -> Self {
        Self { folder: ".".into(), variables: Vec::new(), words }
    }

    pub fn with<W: Into<Word>>(mut self, words: impl IntoIterator<Item = W>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn with_option(self, option: &'static str, value: Word) -> Self {
        self.with([option.into(), value])
    }

    pub fn with_folder(self, option: &'static str, folder: &Word) -> Self {
        if folder.is_here() { self } else { self.with_option(option, folder.clone()) }
    }

    pub fn with_variable(mut self, variable: Word) -> Self {
        self.variables.push(variable);
        self
    }

    pub fn in_folder(self, folder: Word) -> Self {
        Self { folder, ..self }
    }

    /// Puts the flag before the other arguments, unless it is among them.
    pub fn with_first(mut self, flag: &'static str) -> Self {
        if !self.words.contains(&flag.into()) {
            self.words.insert(1, flag.into());
        }
        self
    }

    /// For a POSIX shell, which it leaves in the folder where it was.
    pub fn printed(&self) -> Option<String> {
        let program = self.words.first()?.as_str();
        if program.starts_with('-') || program.contains('=') || self.folder.0.starts_with('-') {
            return None;
        }
        let mut words = Vec::new();
        for variable in &self.variables {
            let (name, value) = variable.0.split_once('=')?;
            words.push(format!("{name}={}", quoted(value)?));
        }
        for word in &self.words {
            words.push(quoted(&word.0)?);
        }
        let command = words.join(" ");
        if self.folder.is_here() {
            Some(command)
        } else {
            Some(format!("(cd {} && {command})", quoted(&self.folder.0)?))
        }
    }
}

/// Each runs only if the one before it passed.
pub fn printed(commands: &[Command]) -> Option<String> {
    Some(commands.iter().map(Command::printed).collect::<Option<Vec<_>>>()?.join(" && "))
}

fn quoted(word: &str) -> Option<String> {
    if word.contains(char::is_control) {
        return None;
    }
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=./,:+@".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return Some(word.to_owned());
    }
    Some(format!("'{}'", word.replace('\'', r"'\''")))
}
