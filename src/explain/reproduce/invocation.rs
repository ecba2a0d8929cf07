//! A command that ran, as words that can be changed and printed again.

use crate::folder::joined;
use crate::text::{file_name, stem};

#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// Where it ran, from where its script started.
    pub directory: String,
    /// `NAME=value`.
    pub variables: Vec<String>,
    pub program: String,
    pub arguments: Vec<String>,
    /// The user gave it to `run`, so its paths are this machine's.
    pub is_wrapped: bool,
}

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh"];
/// After one of these, a script's text no longer tells what runs, or how.
const BEYOND_READING: &[&str] =
    &["if", "for", "while", "until", "case", "source", ".", "eval", "pushd", "popd", "ulimit", "unset", "{"];
/// They only set the number of jobs.
const CORE_COUNTS: &[&str] = &["-j$(nproc)", "-j $(nproc)", "-j\"$(nproc)\"", "--parallel $(nproc)", "-j`nproc`"];

impl Invocation {
    pub fn new(program: &str) -> Self {
        Self { directory: ".".to_owned(), program: program.to_owned(), ..Self::default() }
    }

    /// The commands of `run`'s words: one, or those of a plain `sh -c`.
    pub fn wrapped(words: &[String]) -> Vec<Self> {
        let Some(outer) = Self::of_words(words, &Self { is_wrapped: true, ..Self::new("") }) else { return Vec::new() };
        match &outer.arguments[..] {
            [flag, script] if SHELLS.contains(&outer.tool()) && flag.starts_with('-') && flag.ends_with('c') => {
                Self::of_script(script, outer.clone()).unwrap_or_default()
            }
            _ => vec![outer],
        }
    }

    pub fn echoed(script: &str, directory: Option<&str>) -> Vec<Self> {
        let start = Self { directory: directory.unwrap_or(".").to_owned(), ..Self::default() };
        Self::of_script(script, start).unwrap_or_default()
    }

    fn of_script(script: &str, mut shell: Self) -> Option<Vec<Self>> {
        let script = CORE_COUNTS.iter().fold(script.replace("\\\n", " "), |script, count| script.replace(count, ""));
        let mut commands = Vec::new();
        for text in simple_commands(&script)? {
            let words = shlex::split(text)?;
            match words.first().map(String::as_str) {
                None | Some("set") => {}
                Some("cd") => shell.directory = joined(&shell.directory, words.get(1).filter(|to| *to != "-")?),
                Some("export") => shell.variables.extend(words.into_iter().filter(|word| is_variable(word))),
                Some(word) if BEYOND_READING.contains(&word) => return None,
                Some(_) => commands.extend(Self::of_words(&words, &shell)),
            }
        }
        Some(commands)
    }

    fn of_words(words: &[String], shell: &Self) -> Option<Self> {
        let start =
            words.iter().position(|word| !is_variable(word) && !matches!(file_name(word), "env" | "time" | "nice"))?;
        let mut command =
            Self { program: words[start].clone(), arguments: words[start + 1..].to_vec(), ..shell.clone() };
        command.variables.extend(words[..start].iter().filter(|word| is_variable(word)).cloned());
        Some(command)
    }

    /// The program's plain name.
    pub fn tool(&self) -> &str {
        match stem(&self.program) {
            "gmake" | "mingw32-make" => "make",
            "ninja-build" | "autoninja" => "ninja",
            "llvm-lit" => "lit",
            name => name,
        }
    }

    pub fn is(&self, tool: &str, first_argument: &str) -> bool {
        self.tool() == tool && self.arguments.first().is_some_and(|first| first == first_argument)
    }

    pub fn is_shell(&self) -> bool {
        SHELLS.contains(&self.tool())
    }

    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|own| own == argument)
    }

    /// The values of an option, from `-C x`, `-Cx`, `--name x` and `--name=x`.
    pub fn values(&self, names: &[&str]) -> Vec<&str> {
        let mut values = Vec::new();
        let mut arguments = self.arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            if names.contains(&argument) {
                values.extend(arguments.next());
            } else {
                values.extend(names.iter().find_map(|name| attached_value(argument, name)));
            }
        }
        values
    }

    pub fn value(&self, names: &[&str]) -> Option<&str> {
        self.values(names).pop()
    }

    /// Each of these options that it has, with its value.
    pub fn options(&self, names: &[&'static str]) -> Vec<&str> {
        names.iter().flat_map(|name| self.values(&[name]).into_iter().flat_map(|value| [*name, value])).collect()
    }

    /// What is neither an option nor the value of one of `with_value`. A number is taken for a count of jobs.
    pub fn operands(&self, with_value: &[&str]) -> Vec<&str> {
        let mut operands = Vec::new();
        let mut arguments = self.arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            if with_value.contains(&argument) {
                arguments.next();
            } else if !argument.starts_with('-') && argument.parse::<f32>().is_err() {
                operands.push(argument);
            }
        }
        operands
    }

    /// Where it works after the options that change its folder.
    pub fn folder(&self, options: &[&str]) -> String {
        self.values(options).into_iter().fold(self.directory.clone(), |from, to| joined(&from, to))
    }

    /// The same program with the same variables, run from where the user stands, and as yet without arguments.
    pub fn afresh(&self) -> Self {
        let program = if !self.is_wrapped {
            file_name(&self.program).to_owned()
        } else if self.program.contains('/') {
            as_program(&joined(&self.directory, &self.program))
        } else {
            self.program.clone()
        };
        Self { variables: self.variables.clone(), ..Self::new(&program) }
    }

    pub fn with<'w>(mut self, arguments: impl IntoIterator<Item = &'w str>) -> Self {
        self.arguments.extend(arguments.into_iter().map(str::to_owned));
        self
    }

    /// Adds a word from the log, unless it would be read as an option.
    pub fn with_operand(self, word: &str) -> Option<Self> {
        (!word.is_empty() && !word.starts_with('-')).then(|| self.with([word]))
    }

    pub fn with_folder(self, option: &str, folder: &str) -> Self {
        if folder == "." { self } else { self.with([option, folder]) }
    }

    /// For a POSIX shell, which it leaves in the folder where it was.
    pub fn printed(&self) -> Option<String> {
        if self.program.starts_with('-') || is_variable(&self.program) {
            return None;
        }
        let words = std::iter::once(&self.program).chain(&self.arguments).map(|word| quoted(word));
        self.around(&words.collect::<Option<Vec<_>>>()?.join(" "))
    }

    /// Gives its folder and variables to a command that is quoted already.
    pub fn around(&self, command: &str) -> Option<String> {
        let mut words = Vec::new();
        for variable in &self.variables {
            let (name, value) = variable.split_once('=')?;
            words.push(format!("{name}={}", quoted(value)?));
        }
        words.push(command.to_owned());
        let command = words.join(" ");
        match self.directory.as_str() {
            "." => Some(command),
            directory if directory.starts_with('-') => None,
            directory => Some(format!("(cd {} && {command})", quoted(directory)?)),
        }
    }
}

/// A path that the shell will not look up in `PATH`.
pub fn as_program(path: &str) -> String {
    if path.contains('/') { path.to_owned() } else { format!("./{path}") }
}

pub fn is_variable(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

fn attached_value<'a>(argument: &'a str, name: &str) -> Option<&'a str> {
    let rest = argument.strip_prefix(name)?;
    if name.starts_with("--") { rest.strip_prefix('=') } else { Some(rest) }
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

/// Splits at `;`, `&`, `|` and line ends, and drops redirections of output. Nothing, if the shell would expand a word.
fn simple_commands(script: &str) -> Option<Vec<&str>> {
    let mut commands = Vec::new();
    let mut start = 0;
    let mut redirection = None;
    let mut quote = None;
    let mut characters = script.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => drop(characters.next()),
            (_, '$' | '`') | (None, '(' | '<' | '*' | '?' | '~') => return None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '>') => {
                let before = &script[start..at];
                redirection.get_or_insert(before.strip_suffix(" 2").or(before.strip_suffix(" 1")).unwrap_or(before));
            }
            (None, '&') if script[..at].ends_with('>') => {}
            (None, ';' | '&' | '|' | '\n') => {
                commands.push(redirection.take().unwrap_or(&script[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    commands.push(redirection.unwrap_or(&script[start..]));
    quote.is_none().then_some(commands)
}

#[cfg(test)]
mod tests {
    use super::Invocation;

    fn printed(script: &str) -> Vec<String> {
        Invocation::echoed(script, None).iter().filter_map(Invocation::printed).collect()
    }

    #[test]
    fn a_script_gives_each_command_its_folder_and_variables() {
        assert_eq!(
            printed("export A='b c'; cd out&&make -j$(nproc) X='1;2' 2>&1 | tee log"),
            ["(cd out && A='b c' make 'X=1;2')", "(cd out && A='b c' tee log)"]
        );
    }

    #[test]
    fn what_the_shell_would_expand_is_not_guessed() {
        for script in ["make -C $OUT", "make \"`id`\"", ". env.sh; make", "(cd a; make)", "make 'open"] {
            assert_eq!(printed(script), [""; 0], "{script}");
        }
    }
}
