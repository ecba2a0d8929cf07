//! A command that ran, as words to be read. It is never printed.

use super::variables::is_assignment;
use crate::support::folder::joined;
use crate::support::text::file_name;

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
            [flag, script] if SHELLS.contains(&outer.name()) && flag.starts_with('-') && flag.ends_with('c') => {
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
                Some("export") => shell.variables.extend(words.into_iter().filter(|word| is_assignment(word))),
                Some(word) if BEYOND_READING.contains(&word) => return None,
                Some(_) => commands.extend(Self::of_words(&words, &shell)),
            }
        }
        Some(commands)
    }

    pub(super) fn of_words(words: &[String], shell: &Self) -> Option<Self> {
        let start = words
            .iter()
            .position(|word| !is_assignment(word) && !matches!(file_name(word), "env" | "time" | "nice"))?;
        let mut command =
            Self { program: words[start].clone(), arguments: words[start + 1..].to_vec(), ..shell.clone() };
        command.variables.extend(words[..start].iter().filter(|word| is_assignment(word)).cloned());
        Some(command)
    }

    /// The program without its folder.
    pub fn name(&self) -> &str {
        let name = file_name(&self.program);
        name.strip_suffix(".exe").unwrap_or(name)
    }

    pub fn is_shell(&self) -> bool {
        SHELLS.contains(&self.name())
    }

    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|own| own == argument)
    }

    /// The values of an option, from `-C x`, `-Cx`, `--name x` and `--name=x`.
    fn values(&self, names: &[&str]) -> Vec<&str> {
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
}

pub(super) fn attached_value<'a>(argument: &'a str, name: &str) -> Option<&'a str> {
    let rest = argument.strip_prefix(name)?;
    if name.starts_with("--") { rest.strip_prefix('=') } else { Some(rest) }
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

    fn read(script: &str) -> Vec<String> {
        let parts = |ran: Invocation| [vec![ran.directory], ran.variables, vec![ran.program], ran.arguments].concat();
        Invocation::echoed(script, None).into_iter().map(|ran| parts(ran).join("|")).collect()
    }

    #[test]
    fn a_script_gives_each_command_its_folder_and_variables() {
        assert_eq!(
            read("export A='b c'; cd out&&make -j$(nproc) X='1;2' 2>&1 | tee log"),
            ["out|A=b c|make|X=1;2", "out|A=b c|tee|log"]
        );
    }

    #[test]
    fn what_the_shell_would_expand_is_not_guessed() {
        for script in ["make -C $OUT", "make \"`id`\"", ". env.sh; make", "(cd a; make)", "make 'open"] {
            assert_eq!(read(script), [""; 0], "{script}");
        }
    }
}
