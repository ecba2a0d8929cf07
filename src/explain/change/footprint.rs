//! What one failure involves, whatever the change: its places, its names, and the files that it is built from.

use super::definitions::{self, Definition};
use super::modules::{self, is_module};
use super::programs::run_by_script;
use super::project::{Project, after_each_dash};
use crate::explain::diff::{ChangedFile, Edit};
use crate::explain::signature::Wanted;
use crate::model::{Finding, GenericReason, Kind, Location};
use crate::support::text::{contains_any, extension, file_name, is_source, normal_path, push_new, stem, whole_words};
use std::cell::OnceCell;
use std::collections::HashSet;

/// Each symbol, name or test costs a search.
const SYMBOLS_SEARCHED: usize = 50;
pub const TESTS_SEARCHED: usize = 50;
const PROGRAMS_SEARCHED: usize = 500;

/// Folders whose sources make programs of their own, which no other test runs.
const SIDE_FOLDERS: &[&str] = &["test", "example", "bench", "fuzz", "contrib", "doc", "demo", "sample"];

pub struct Footprint<'s> {
    pub finding: &'s Finding,
    pub project: &'s Project<'s>,
    pub places: Vec<Location>,
    /// The symbols that a linker names, or the names that a compiler quotes.
    pub names: Vec<String>,
    ingredients: OnceCell<Ingredients>,
    included: OnceCell<HashSet<String>>,
    modules: OnceCell<Vec<String>>,
    definitions: OnceCell<Vec<Definition>>,
}

/// What the failing thing is made from, without headers.
#[derive(Default)]
pub struct Ingredients {
    pub files: Vec<String>,
    /// The object, target or program. `None` where only the build as a whole is known.
    pub of: Option<String>,
    /// The words of the failing tests' commands.
    pub command: Vec<String>,
}

impl<'s> Footprint<'s> {
    pub fn new(finding: &'s Finding, project: &'s Project<'s>) -> Self {
        let symbols = finding.symbols.iter().take(SYMBOLS_SEARCHED);
        let mut names: Vec<String> = symbols.map(|symbol| Wanted::new(symbol).identifier).collect();
        names.extend(finding.facts.names.iter().cloned());
        Self {
            finding,
            project,
            places: finding.location.iter().chain(&finding.origin).cloned().collect(),
            names,
            ingredients: OnceCell::new(),
            included: OnceCell::new(),
            modules: OnceCell::new(),
            definitions: OnceCell::new(),
        }
    }

    /// Linters and some warnings read comments and layout, and a test that is a script takes orders from them.
    pub fn minds_comments(&self, file: &ChangedFile) -> bool {
        if self.finding.kind == Kind::LintError || self.finding.facts.is_about_layout {
            return true;
        }
        let is_order = |word: &str| {
            let prefix = word.strip_suffix(':').filter(|prefix| !matches!(*prefix, "TODO" | "FIXME" | "NOTE"));
            word.starts_with("expected-")
                || prefix.is_some_and(|prefix| prefix.len() > 1 && !prefix.contains(char::is_lowercase))
        };
        let is_script = self.finding.tests.iter().any(|test| test.is_script);
        is_script && file.edits.iter().flat_map(Edit::lines).flat_map(str::split_whitespace).any(is_order)
    }

    /// The name or the gn label of the target whose edge failed.
    pub fn target(&self) -> Option<String> {
        let from_graph =
            self.finding.outputs.first().and_then(|output| self.project.workspace.graph().target_of(output));
        let from_log = self.finding.targets.first().filter(|target| !target.contains('/') || target.starts_with("//"));
        from_graph.or(from_log.cloned())
    }

    pub fn is_compilation(&self) -> bool {
        matches!(self.finding.kind, Kind::CompileError | Kind::MissingHeader | Kind::CompilerCrash)
            && self.finding.tests.is_empty()
    }

    pub fn is_link(&self) -> bool {
        let kind = self.finding.kind;
        matches!(kind, Kind::UndefinedSymbol | Kind::DuplicateSymbol | Kind::MissingLibrary | Kind::LinkError)
    }

    /// A test failed, or a recipe such as `make check`.
    pub fn is_test(&self) -> bool {
        let finding = self.finding;
        let mut goals = finding.outputs.iter().chain(&finding.targets);
        let is_check = goals.any(|goal| contains_any(file_name(goal), &["test", "check"]));
        !finding.tests.is_empty() || finding.kind == Kind::TestFailure || finding.kind == Kind::CommandError && is_check
    }

    /// The failing line only compares a result, as the line of a test or an assertion does.
    pub fn fails_at_a_check(&self) -> bool {
        let is_in_test = self.places.first().is_some_and(|place| place.file.to_ascii_lowercase().contains("test"));
        self.is_test() && (is_in_test || self.finding.facts.generic_reason == Some(GenericReason::Assertion))
    }

    pub(super) fn modules(&self) -> &[String] {
        self.modules.get_or_init(|| modules::reached(self))
    }

    pub(super) fn definitions(&self) -> &[Definition] {
        self.definitions.get_or_init(|| definitions::behind(self))
    }

    pub fn ingredients(&self) -> &Ingredients {
        self.ingredients.get_or_init(|| match self.finding.kind {
            _ if self.is_test() => self.of_tests(),
            _ if self.is_compilation() => self.of_compilation(),
            _ if self.is_link() => self.of_outputs().unwrap_or_else(|| self.of_whole_build()),
            Kind::CommandError => self.of_outputs().unwrap_or_default(),
            _ => Ingredients::default(),
        })
    }

    /// The ingredients with their headers.
    pub fn included(&self) -> &HashSet<String> {
        self.included.get_or_init(|| self.project.with_includes(&self.ingredients().files))
    }

    fn place_files(&self) -> impl Iterator<Item = String> {
        self.places.iter().chain(&self.finding.include_chain).map(|place| self.project.resolve(&place.file))
    }

    fn of_compilation(&self) -> Ingredients {
        let graph = self.project.workspace.graph();
        let mut files = Vec::new();
        for output in &self.finding.outputs {
            let source = graph.inputs_of(output).into_iter().find(|input| is_source(input));
            let source = source.map_or_else(|| source_of(output), str::to_owned);
            files.extend(is_source(&source).then(|| self.project.resolve(&source)));
        }
        files.extend(self.place_files());
        let unit = files.iter().find(|file| is_source(file)).or(files.first());
        Ingredients { of: unit.cloned(), files, command: Vec::new() }
    }

    fn sources_of(&self, output: &str) -> Vec<String> {
        let sources = self.project.workspace.graph().sources_of(output);
        sources.into_iter().map(|source| self.project.resolve(source)).collect()
    }

    fn of_outputs(&self) -> Option<Ingredients> {
        let output = self.finding.outputs.first()?;
        let files = self.sources_of(output);
        (!files.is_empty()).then(|| Ingredients { files, of: Some(file_name(output).to_owned()), command: Vec::new() })
    }

    fn of_tests(&self) -> Ingredients {
        let (graph, manifest) = (self.project.workspace.graph(), self.project.manifest());
        let mut command: Vec<String> = Vec::new();
        for test in self.finding.tests.iter().take(TESTS_SEARCHED) {
            let mut words = manifest.command_of(test).to_vec();
            if let Some(path) = test.file.as_deref().filter(|_| test.is_script) {
                let script = self.project.ending_with(path).first().and_then(|file| self.project.text(file));
                words.extend(
                    script.map_or_else(|| path.split('/').map(str::to_owned).collect(), |text| run_by_script(&text)),
                );
            }
            words.into_iter().for_each(|word| push_new(&mut command, word));
        }
        let mut programs: Vec<&str> = command.iter().filter_map(|word| graph.output_named(file_name(word))).collect();
        if programs.is_empty() && !self.places.is_empty() {
            // The log names a case within a program, so the program is the one that has the failing file.
            let places: Vec<String> = self.place_files().collect();
            let known = manifest.programs().into_iter().take(PROGRAMS_SEARCHED);
            programs.extend(known.filter_map(|program| graph.output_named(file_name(program))));
            programs.retain(|program| self.sources_of(program).iter().any(|source| places.contains(source)));
        }
        let Some(first) = programs.first() else { return Ingredients { command, ..self.of_whole_build() } };
        // A program and FileCheck are both run, and the reason should not name the wrong one.
        let of = if programs.iter().all(|program| program == first) { file_name(first) } else { "what the test runs" };
        let files = programs.iter().flat_map(|program| self.sources_of(program)).collect();
        Ingredients { files, of: Some(of.to_owned()), command }
    }

    /// Without a graph, all that is compiled may be in the program, but for other tests and examples.
    fn of_whole_build(&self) -> Ingredients {
        let goals = self.finding.tests.iter().map(|test| &test.name).chain(&self.finding.outputs);
        let goals: Vec<&str> = goals.flat_map(|goal| after_each_dash(stem(goal))).collect();
        let is_aside = |file: &str| {
            let mut folders = file.split('/').rev().skip(1);
            folders.any(|folder| crate::support::text::starts_with_any(folder, SIDE_FOLDERS))
                && !goals.contains(&stem(file))
        };
        let compiled = self.project.compiled().iter().filter(|file| !is_aside(file));
        Ingredients { files: self.place_files().chain(compiled.cloned()).collect(), ..Ingredients::default() }
    }
}

/// `lib/a.cpp` for CMake's `lib/CMakeFiles/T.dir/a.cpp.o`.
pub fn source_of(path: &str) -> String {
    let path = normal_path(path);
    let source = path.strip_suffix(".o").or(path.strip_suffix(".obj")).unwrap_or(&path);
    source.split_once(".dir/").map_or(source, |(_, inner)| inner).replace("__/", "")
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A word as short as `io` is never searched for, whatever it names.
pub fn has_word(text: &str, word: &str) -> bool {
    word.len() > 2 && whole_words(text, word).next().is_some()
}

/// A header, or the template of one.
pub fn is_included_code(path: &str) -> bool {
    let path = without_template_ending(path);
    !file_name(path).starts_with("Makefile")
        && matches!(extension(path), "h" | "hh" | "hpp" | "hxx" | "inc" | "inl" | "ipp" | "tcc" | "cuh" | "td" | "def")
}

pub fn without_template_ending(path: &str) -> &str {
    [".in", ".cmake", ".meson"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

pub fn is_code(path: &str) -> bool {
    is_source(path) || is_included_code(path) || extension(path) == "rs"
}

/// Code of any language whose names and functions are followed.
pub fn is_program_text(path: &str) -> bool {
    is_code(path) || is_module(path)
}
