//! The project's own build files, read as statements of words, and the edits that each language has for them.

mod automake;
pub mod bazel;
mod cmake;
mod gn;
mod language;
pub mod llvm;
mod make;
mod mention;
mod meson;
mod tokens;

pub use language::Language;
pub use mention::Mention;

use super::edit::{Replacement, folder_of, shared_folders};
use super::tree::Tree;
use crate::support::text::{contains_any, stem, strip_any};
use rayon::prelude::*;
use std::ops::Range;

pub struct Project {
    pub language: Language,
    pub files: Vec<BuildFile>,
}

pub struct BuildFile {
    pub path: String,
    pub language: Language,
    pub text: String,
    pub statements: Vec<Statement>,
}

/// A call, an assignment or a rule; in gn a target with its block.
#[derive(Default)]
pub struct Statement {
    /// The function that is called, or the variable that is set.
    pub head: String,
    /// In Meson, the variable that takes the call's result.
    pub result: Option<String>,
    pub range: Range<usize>,
    pub words: Vec<Word>,
}

#[derive(Clone)]
pub struct Word {
    /// Without quotes.
    pub text: String,
    /// With them.
    pub range: Range<usize>,
    pub is_quoted: bool,
    /// The keyword, argument or variable that it is listed under.
    pub list: String,
}

/// A statement in its file.
#[derive(Clone, Copy)]
pub struct Declaration<'p> {
    pub file: &'p BuildFile,
    pub statement: &'p Statement,
}

/// A folder of headers, relative to the root of its tree.
#[derive(Clone, Copy)]
pub enum IncludeFolder<'f> {
    Source(&'f str),
    Build(&'f str),
}

/// What a build language knows of itself. An edit that it has no sure form for is `None`.
trait Dialect: Sync {
    fn owns(&self, file: &str) -> bool;
    fn parse(&self, text: &str) -> Vec<Statement>;
    /// What stands between two items of a list: on one line, and where each has a line of its own.
    fn separators(&self) -> (&'static str, &'static str);
    fn declares(&self, project: &Project, declaration: Declaration, target: &str) -> bool;
    fn link(&self, project: &Project, user: Declaration, name: &str, libraries: &[String]) -> Option<Vec<Replacement>>;
    /// `libraries` are named as after `-l`.
    fn link_system(
        &self,
        project: &Project,
        user: Declaration,
        name: &str,
        libraries: &[String],
    ) -> Option<Replacement>;
    fn include(&self, user: Declaration, name: &str, folder: IncludeFolder) -> Option<Replacement>;

    fn wait_for(&self, _user: Declaration, _name: &str, _generator: &str) -> Option<Replacement> {
        None
    }

    /// The library that hands the folder on to whatever links it.
    fn exporter_of(&self, _project: &Project, _folder: &str) -> Option<String> {
        None
    }
}

impl BuildFile {
    pub fn new(path: &str, language: Language, text: String) -> Self {
        Self { path: path.to_owned(), language, statements: language.dialect().parse(&text), text }
    }

    pub fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    pub fn declarations(&self) -> impl DoubleEndedIterator<Item = Declaration<'_>> {
        self.statements.iter().map(|statement| Declaration { file: self, statement })
    }

    pub fn mentions(&self) -> impl Iterator<Item = Mention<'_>> {
        self.declarations().flat_map(Declaration::mentions)
    }
}

impl Statement {
    fn first_word(&self) -> &str {
        self.words.first().map_or("", |word| &word.text)
    }

    /// Whether the word links a library or adds a folder of headers.
    pub fn is_wiring(&self, word: &Word) -> bool {
        let names = format!("{} {}", self.head, word.list).to_ascii_lowercase();
        let lists = [
            "link", "deps", "depend", "add_dep", "ldadd", "libadd", "libs", "libraries", "ldflags", "include",
            "configs",
        ];
        contains_any(&names, &lists)
            || crate::support::text::starts_with_any(&word.text, &["-l", "-I", "-pthread"])
            || matches!(crate::support::text::extension(&word.text), "a" | "la")
    }
}

impl<'p> Declaration<'p> {
    pub fn mentions(self) -> impl DoubleEndedIterator<Item = Mention<'p>> {
        (0..self.statement.words.len()).map(move |index| Mention { declaration: self, index })
    }

    fn last_in(self, list: &str) -> Option<Mention<'p>> {
        self.mentions().rfind(|mention| mention.word().list == list)
    }

    /// The target or the variable that the statement is about.
    pub fn subject(self) -> &'p str {
        let statement = self.statement;
        match self.file.language {
            Language::CMake if statement.head == "list" => statement.words.get(1).map_or("", |word| &word.text),
            Language::Make | Language::Automake => &statement.head,
            _ => statement.result.as_deref().unwrap_or(statement.first_word()),
        }
    }

    /// Whether a statement with that subject sets something of this target. Automake has a variable for each thing.
    pub fn is_about(self, subject: &str) -> bool {
        match self.file.language {
            Language::Automake => subject.rsplit_once('_').unzip().0 == self.subject().strip_suffix("_SOURCES"),
            _ => subject == self.subject(),
        }
    }

    fn indentation(self) -> &'p str {
        super::edit::indentation(&self.file.text, self.statement.range.start)
    }

    fn followed_by(self, line: &str) -> Replacement {
        let end = super::edit::end_of_line(&self.file.text, self.statement.range.end);
        Replacement::insertion(&self.file.path, end, format!("\n{}{line}", self.indentation()))
    }

    fn preceded_by(self, line: &str) -> Replacement {
        Replacement::insertion(&self.file.path, self.statement.range.start, format!("{line}\n{}", self.indentation()))
    }
}

impl Project {
    pub fn read(source: &Tree, language: Language) -> Self {
        let own = source.files().par_iter().filter(|file| language.dialect().owns(file));
        let files = own.filter_map(|file| Some(BuildFile::new(file, language, source.text(file)?))).collect();
        Self { language, files }
    }

    pub fn file(&self, path: &str) -> Option<&BuildFile> {
        self.files.iter().find(|file| file.path == path)
    }

    fn declarations(&self) -> impl Iterator<Item = Declaration<'_>> {
        self.files.iter().flat_map(BuildFile::declarations)
    }

    pub fn mentions(&self) -> impl Iterator<Item = Mention<'_>> {
        self.files.iter().flat_map(BuildFile::mentions)
    }

    /// Of several with that name, the one nearest to the file `near`.
    pub fn declaration(&self, target: &str, near: &str) -> Option<Declaration<'_>> {
        let all = self.declarations().filter(|found| self.language.dialect().declares(self, *found, target));
        all.min_by_key(|found| (std::cmp::Reverse(shared_folders(&found.file.path, near)), found.file.path.len()))
    }

    /// Of those that are declared under their own name.
    pub fn target_names(&self) -> impl Iterator<Item = &str> {
        let is_target = |found: &Declaration| {
            let is_alias = found.statement.words.iter().any(|word| word.text == "ALIAS");
            is_alias || self.language.dialect().declares(self, *found, found.statement.first_word())
        };
        self.declarations().filter(is_target).map(|found| found.statement.first_word())
    }

    pub fn link(&self, user: &str, near: &str, libraries: &[String]) -> Option<Vec<Replacement>> {
        self.language.dialect().link(self, self.declaration(user, near)?, user, libraries)
    }

    pub fn link_system(&self, user: &str, near: &str, libraries: &[String]) -> Option<Replacement> {
        self.language.dialect().link_system(self, self.declaration(user, near)?, user, libraries)
    }

    pub fn include(&self, user: &str, near: &str, folder: IncludeFolder) -> Option<Replacement> {
        let (IncludeFolder::Source(path) | IncludeFolder::Build(path)) = folder;
        self.language.dialect().include(self.declaration(user, near)?, user, folder).filter(|_| is_plain(path))
    }

    pub fn wait_for(&self, user: &str, near: &str, generator: &str) -> Option<Replacement> {
        self.language.dialect().wait_for(self.declaration(user, near)?, user, generator)
    }

    pub fn exporter_of(&self, folder: &str) -> Option<String> {
        self.language.dialect().exporter_of(self, folder)
    }
}

/// `till` for `libtill.so.2`, `-ltill`, `shop::Till`, `//lib:till`, `till_dep` and the component of `LLVMTill`.
pub fn library_name(spelling: &str) -> String {
    let name = stem(spelling.rsplit(':').next().unwrap_or(spelling)).trim_start_matches("-l").trim_start_matches('-');
    let name =
        strip_any(name, &["lib", "LLVM", "dep_"]).unwrap_or(name).trim_end_matches("_dep").trim_end_matches("_lib");
    match name.to_ascii_lowercase().as_str() {
        "threads" | "thread" => "pthread".to_owned(),
        lowercase => lowercase.to_owned(),
    }
}

/// For a system library, which is named as after `-l`.
pub fn link_flag(library: &str) -> String {
    if library == "pthread" { "-pthread".to_owned() } else { format!("-l{library}") }
}

/// Needs no quoting or escaping in any of the languages.
fn is_plain(path: &str) -> bool {
    path.chars().all(|character| character.is_alphanumeric() || "_-+./".contains(character))
}
