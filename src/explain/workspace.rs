//! The checkout and the build tree together.

use super::build_files::{Language, Project, library_name};
use super::code::{Look, Names, Occurrence};
use super::graph::Graph;
use super::objects::{is_archive, is_library};
use super::signature::Wanted;
use super::tree::Tree;
use crate::model::Finding;
use crate::support::limits::TREE_FILES;
use crate::support::object_path::target_of_object;
use crate::support::text::{file_name, normal_path, stem};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

/// Files that are read to see whether a definition is in the right scope, for one symbol.
const MOST_NAMESAKES: usize = 200;

#[derive(Default)]
pub struct Workspace {
    source: Option<NamedFolder>,
    build: Option<NamedFolder>,
    graph: OnceLock<Graph>,
    projects: [OnceLock<Project>; Language::ALL.len()],
    /// Many logs ask for the same names, and each search reads the whole checkout.
    declarations: Mutex<HashMap<String, Vec<Occurrence>>>,
}

/// Opened on first use, since a build folder may appear while the build runs.
struct NamedFolder {
    option: &'static str,
    path: PathBuf,
    tree: OnceLock<anyhow::Result<Tree>>,
}

impl NamedFolder {
    fn new(option: &'static str, path: &Path) -> Self {
        Self { option, path: path.to_owned(), tree: OnceLock::new() }
    }

    fn tree(&self, excluded: Option<&Tree>) -> Option<&Tree> {
        self.tree.get_or_init(|| Tree::open(&self.path, excluded)).as_ref().ok()
    }

    fn warning(&self) -> Option<String> {
        match self.tree.get()? {
            Err(error) => Some(format!("{} {} was not used: {error}", self.option, self.path.display())),
            Ok(tree) if tree.is_cut_short() => {
                Some(format!("only the first {TREE_FILES} files of a tree were searched"))
            }
            Ok(_) => None,
        }
    }
}

impl Workspace {
    pub fn new(source: Option<&Path>, build: Option<&Path>) -> Self {
        Self {
            source: source.map(|path| NamedFolder::new("--source", path)),
            build: build.map(|path| NamedFolder::new("--build-dir", path)),
            ..Self::default()
        }
    }

    pub fn source(&self) -> Option<&Tree> {
        self.source.as_ref()?.tree(self.build())
    }

    pub fn build(&self) -> Option<&Tree> {
        self.build.as_ref()?.tree(None)
    }

    /// As the user typed it, if it exists.
    pub fn named_build_dir(&self) -> Option<&Path> {
        self.build().and(self.build.as_ref()).map(|folder| folder.path.as_path())
    }

    pub fn is_empty(&self) -> bool {
        self.source().is_none() && self.build().is_none()
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.source.iter().chain(&self.build).filter_map(NamedFolder::warning)
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| self.build().map(Graph::read).unwrap_or_default())
    }

    pub fn project(&self, language: Language) -> Option<&Project> {
        let source = self.source()?;
        Some(self.projects[language as usize].get_or_init(|| Project::read(source, language)))
    }

    /// The target whose edge failed.
    pub fn failed_target(&self, finding: &Finding) -> Option<String> {
        let output = finding.outputs.first();
        let from_graph = output.and_then(|output| self.graph().target_of(output));
        from_graph.or_else(|| finding.targets.first().or(output).cloned())
    }

    /// The target that makes a library or an object; a library's own name if no build file says.
    pub fn target_of(&self, file: &str) -> String {
        let by_name = match stem(file).strip_prefix("lib") {
            Some(name) if !file_name(file).ends_with(".lib") => name,
            _ => stem(file),
        };
        self.graph().target_of(file).or_else(|| target_of_object(file)).unwrap_or_else(|| by_name.to_owned())
    }

    /// Whether an object is one that other targets can link, unlike a program's or one of no known target.
    pub fn is_of_library(&self, object: &str) -> bool {
        let graph = self.graph();
        // gn's source sets end in a stamp.
        let is_linkable = |output: &str| is_library(output) || output.ends_with(".stamp");
        graph.target_of(object).is_some_and(|target| graph.output_named(&target).is_none_or(is_linkable))
    }

    pub fn shared_library_of(&self, target: &str) -> Option<&str> {
        let is_its = |file: &&String| library_name(file) == library_name(target) && !self.graph().is_left_over(file);
        let mut shared = self.build()?.files().iter().filter(|file| is_library(file) && !is_archive(file));
        shared.find(is_its).map(String::as_str)
    }

    /// The files of the checkout that go into an output of the graph.
    pub fn sources_in_checkout(&self, output: &str) -> Vec<String> {
        let (Some(source), Some(build)) = (self.source(), self.build()) else { return Vec::new() };
        let in_checkout = |path: &str| {
            let path = normal_path(build.root().join(path).to_str()?);
            let relative = source.strip_root(&path);
            source.file(relative).map(|_| relative.to_owned())
        };
        self.graph().sources_of(output).into_iter().filter_map(in_checkout).collect()
    }

    /// For each name, where the checkout declares or defines it.
    pub fn declarations(&self, names: &[&str]) -> Vec<Vec<Occurrence>> {
        let known = || self.declarations.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<&str> = names.iter().copied().filter(|name| !known().contains_key(*name)).collect();
        if let Some(source) = self.source().filter(|_| !new.is_empty()) {
            let mut found = vec![Vec::new(); new.len()];
            let all = Names::new(&new).map(|names| names.in_tree(source, |found| found.look != Look::Use));
            for occurrence in all.unwrap_or_default() {
                found[occurrence.name].push(occurrence);
            }
            known().extend(new.iter().map(|name| (*name).to_owned()).zip(found));
        }
        names.iter().map(|name| known().get(*name).cloned().unwrap_or_default()).collect()
    }

    /// For each symbol, the places that look like its definition.
    pub fn definitions(&self, symbols: &[Wanted]) -> Vec<Vec<Occurrence>> {
        let names: Vec<&str> = symbols.iter().map(|symbol| symbol.identifier.as_str()).collect();
        let text_of =
            |found: &Occurrence| self.source().and_then(|source| source.text(&found.file)).unwrap_or_default();
        let of_symbol = |(symbol, places): (&Wanted, Vec<Occurrence>)| {
            let alike = places.into_iter().filter(|found| symbol.may_be_defined_by(found)).take(MOST_NAMESAKES);
            alike.filter(|found| symbol.is_defined_by(found, &text_of(found))).collect()
        };
        symbols.iter().zip(self.declarations(&names)).map(of_symbol).collect()
    }
}
