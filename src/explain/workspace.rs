//! The checkout and the build tree together.

use super::build_files::{Declaration, Target};
use super::graph::Graph;
use super::tree::Tree;
use crate::limits::TREE_FILES;
use crate::model::Finding;
use crate::target::target_of_object;
use crate::text::{file_name, stem};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Default)]
pub struct Workspace {
    source: Option<NamedFolder>,
    build: Option<NamedFolder>,
    graph: OnceLock<Graph>,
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

    /// The target whose edge failed.
    pub fn failed_target(&self, finding: &Finding) -> Option<Target> {
        let from_graph = finding.outputs.first().and_then(|output| self.graph().target_of(output));
        let from_log = finding.targets.first().filter(|target| !target.contains('/') || target.starts_with("//"));
        from_graph.or(from_log.cloned()).map(|name| self.target(name))
    }

    /// The target that makes a library or an object; a library's own name if no build file says.
    pub fn target_of(&self, file: &str) -> Target {
        let name = self.graph().target_of(file).or_else(|| target_of_object(file));
        let by_name = || {
            if file_name(file).ends_with(".lib") {
                stem(file)
            } else {
                stem(file).strip_prefix("lib").unwrap_or(stem(file))
            }
            .to_owned()
        };
        self.target(name.unwrap_or_else(by_name))
    }

    pub fn target(&self, name: String) -> Target {
        Target { declaration: self.source().and_then(|source| Declaration::find(source, &name)), name }
    }
}
