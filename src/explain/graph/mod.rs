//! What the generated build files say: which target makes a file, and what an edge depends on.

mod makefiles;
mod ninja;

use super::tree::Tree;
use crate::support::object_path::target_of_object;
use crate::support::text::{extension, file_name, is_absolute, normal_path, path_ends_with, stem};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Paths on all edges together; a larger graph is read in part, and then proves no absence.
const MOST_PATHS: usize = 8_000_000;

/// Paths are relative to the build folder, or absolute. Each is stored once.
#[derive(Default)]
pub struct Graph {
    edges: Vec<Edge>,
    by_output: HashMap<Arc<str>, usize>,
    paths: HashSet<Arc<str>>,
    path_count: usize,
}

#[derive(Default)]
struct Edge {
    outputs: Vec<Arc<str>>,
    inputs: Vec<Arc<str>>,
    /// What must exist first, but is no part of the output.
    waits_for: Vec<Arc<str>>,
    target: Option<String>,
    is_phony: bool,
}

impl Graph {
    pub fn read(build: &Tree) -> Self {
        let mut graph = Self::default();
        ninja::read(build, &mut graph);
        if graph.is_empty() {
            makefiles::read(build, &mut graph);
        }
        graph
    }

    fn intern(&mut self, build: &Tree, path: &str) -> Arc<str> {
        self.path_count += 1;
        let path = normal_path(build.strip_root(path));
        if let Some(known) = self.paths.get(path.as_str()) {
            return known.clone();
        }
        let path: Arc<str> = path.into();
        self.paths.insert(path.clone());
        path
    }

    fn add(&mut self, edge: Edge) {
        for output in &edge.outputs {
            self.by_output.entry(output.clone()).or_insert(self.edges.len());
        }
        self.edges.push(edge);
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    fn is_partial(&self) -> bool {
        self.path_count > MOST_PATHS
    }

    fn edge(&self, output: &str) -> Option<&Edge> {
        self.by_output.get(normal_path(output).as_str()).map(|index| &self.edges[*index])
    }

    pub fn has_output(&self, output: &str) -> bool {
        self.edge(output).is_some()
    }

    /// A file of the build tree that the build no longer makes.
    pub fn is_left_over(&self, file: &str) -> bool {
        !self.is_empty() && !self.is_partial() && !self.has_output(file)
    }

    pub fn target_of(&self, output: &str) -> Option<String> {
        self.edge(output)?.target.clone()
    }

    pub fn inputs_of(&self, output: &str) -> Vec<&str> {
        self.edge(output).iter().flat_map(|edge| &edge.inputs).map(|input| &**input).collect()
    }

    /// The program or library of a target, or the one with that file name.
    pub fn output_named(&self, name: &str) -> Option<&str> {
        let takes_objects = |edge: &&Edge| edge.inputs.iter().any(|input| matches!(extension(input), "o" | "obj"));
        let links = || self.edges.iter().filter(|edge| !edge.is_phony).filter(takes_objects);
        let has_name = |output: &str| file_name(output) == name || extension(output) == "exe" && stem(output) == name;
        let edge = links().find(|edge| edge.target.as_deref() == Some(name));
        let edge = edge.or_else(|| links().find(|edge| edge.outputs.iter().any(|output| has_name(output))))?;
        edge.outputs.first().map(|output| &**output)
    }

    /// Every path that goes into the output, at any depth, the nearest first.
    pub fn ingredients_of(&self, output: &str) -> Vec<&str> {
        let mut found = self.inputs_of(output);
        let mut seen: HashSet<&str> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(path) = found.get(next) {
            let inputs = self.by_output.get(*path).into_iter().flat_map(|index| &self.edges[*index].inputs);
            found.extend(inputs.map(|input| &**input).filter(|input| seen.insert(input)));
            next += 1;
        }
        found
    }

    /// The ingredients that no edge makes.
    pub fn sources_of(&self, output: &str) -> Vec<&str> {
        let is_made = |path: &str| self.edge(path).is_some_and(|edge| !edge.is_phony || !edge.inputs.is_empty());
        self.ingredients_of(output).into_iter().filter(|path| !is_made(path)).collect()
    }

    /// Each compiled file with its object.
    pub fn compilations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.edges.iter().filter(|edge| !edge.is_phony).filter_map(|edge| {
            let object = edge.outputs.first().filter(|output| matches!(extension(output), "o" | "obj"))?;
            let source = edge.inputs.iter().find(|input| crate::support::text::is_source(input))?;
            Some((&**source, &**object))
        })
    }

    /// The output that an `#include` of this name would find.
    pub fn output_ending_with(&self, header: &str) -> Option<&str> {
        let outputs = self.edges.iter().filter(|edge| !edge.is_phony).flat_map(|edge| &edge.outputs);
        let mut generated = outputs.filter(|output| !is_absolute(output) && !output.starts_with(".."));
        generated.find(|output| path_ends_with(output, header)).map(|output| &**output)
    }

    /// The custom target or action that stands for a generated file.
    pub fn generator_of(&self, output: &str) -> Option<String> {
        let users = self.edges.iter().filter(|edge| edge.inputs.iter().any(|input| **input == *output));
        users.filter_map(|edge| edge.outputs.first()).find_map(|stamp| match stamp.strip_prefix("phony/") {
            Some(path) => Some(
                path.rsplit_once('/').map_or(format!("//:{path}"), |(directory, name)| format!("//{directory}:{name}")),
            ),
            None if stamp.ends_with(".stamp") && !stamp.contains(".inputdeps") => target_of_object(stamp),
            None => {
                stamp.rsplit_once("CMakeFiles/").map(|(_, name)| name.to_owned()).filter(|name| !name.contains('/'))
            }
        })
    }

    /// Whether `wanted` is made before `output`; `None` if the graph does not hold the answer.
    pub fn depends_on(&self, output: &str, wanted: &str) -> Option<bool> {
        let mut pending = vec![self.edge(output)?];
        let mut seen = HashSet::new();
        while let Some(edge) = pending.pop() {
            if edge.outputs.iter().any(|output| **output == *wanted) {
                return Some(true);
            }
            let needed = edge.inputs.iter().chain(&edge.waits_for).filter(|input| seen.insert(&***input));
            pending.extend(needed.filter_map(|input| self.edge(input)));
        }
        if self.is_partial() { None } else { Some(false) }
    }
}
