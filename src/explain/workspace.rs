//! The checkout and the build tree together.

use super::build_files::{Declaration, Target};
use super::graph::Graph;
use super::tree::Tree;
use crate::limits::TREE_FILES;
use crate::model::Finding;
use crate::target::target_of_object;
use crate::text::{file_name, stem};
use anyhow::{Context, Result};
use std::path::Path;
use std::sync::OnceLock;

#[derive(Default)]
pub struct Workspace {
    pub source: Option<Tree>,
    pub build: Option<Tree>,
    graph: OnceLock<Graph>,
}

impl Workspace {
    pub fn open(source: Option<&Path>, build: Option<&Path>) -> Result<Self> {
        let build = build
            .map(|path| Tree::open(path, None).with_context(|| format!("--build-dir {}", path.display())))
            .transpose()?;
        let source = source
            .map(|path| Tree::open(path, build.as_ref()).with_context(|| format!("--source {}", path.display())))
            .transpose()?;
        Ok(Self { source, build, graph: OnceLock::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.source.is_none() && self.build.is_none()
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let cut_short = self.source.iter().chain(&self.build).filter(|tree| tree.is_cut_short());
        cut_short.map(|_| format!("only the first {TREE_FILES} files of a tree were searched"))
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| self.build.as_ref().map(Graph::read).unwrap_or_default())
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
        Target { declaration: self.source.as_ref().and_then(|source| Declaration::find(source, &name)), name }
    }
}
