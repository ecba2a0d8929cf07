//! What the generated build files say: which target makes a file, and what an edge depends on.

use super::tree::Tree;
use crate::target::target_of_object;
use crate::text::{file_name, normal_path, path_ends_with};
use std::collections::{HashMap, HashSet};
use std::io::BufRead;

/// Of `build` statements; a larger graph is read in part, and then proves no absence.
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Graph {
    edges: Vec<Edge>,
    by_output: HashMap<String, usize>,
    bytes: usize,
}

struct Edge {
    outputs: Vec<String>,
    /// Separated by spaces, and split only when needed.
    inputs: String,
    target: Option<String>,
}

impl Graph {
    pub fn read(build: &Tree) -> Self {
        let mut graph = Self::default();
        for file in build.files() {
            if file.ends_with(".ninja") {
                graph.read_ninja(build, file);
            } else if file_name(file) == "link.txt" {
                graph.read_link_script(build, file);
            }
        }
        graph
    }

    fn read_ninja(&mut self, build: &Tree, file: &str) {
        let Some(bytes) = build.map(file) else { return };
        // gn writes a file for each target; CMake heads each target's statements with a comment.
        let label = file
            .strip_prefix("obj/")
            .and_then(|path| path.strip_suffix(".ninja"))
            .map(|path| path.rsplit_once('/').unwrap_or(("", path)));
        let mut target = label.map(|(directory, name)| format!("//{directory}:{name}"));
        for line in bytes.lines().map_while(Result::ok) {
            if self.is_partial() {
                return;
            } else if label.is_none()
                && let Some(comment) = line.strip_prefix("# ")
            {
                if comment.contains("build statements for")
                    && let Some((_, name)) = comment.split_once(" target ")
                {
                    target = Some(name.to_owned());
                } else if crate::text::starts_with_any(
                    comment,
                    &["Utility command", "Custom command", "Phony custom", "Target aliases"],
                ) {
                    target = None;
                }
            } else if let Some((outputs, rest)) =
                line.strip_prefix("build ").and_then(|statement| statement.split_once(": "))
            {
                let outputs = outputs
                    .split(' ')
                    .filter(|word| *word != "|" && !word.starts_with("${"))
                    .map(|output| normal_path(build.strip_root(output)))
                    .collect();
                self.add(Edge {
                    outputs,
                    inputs: rest.split_once(' ').map_or("", |(_, inputs)| inputs).to_owned(),
                    target: target.clone(),
                });
            }
        }
    }

    /// CMake's makefiles keep each link command in the target's folder.
    fn read_link_script(&mut self, build: &Tree, file: &str) {
        let (Some(script), Some((directory, _))) = (build.text(file), file.rsplit_once("CMakeFiles/")) else { return };
        let command = script.lines().next().unwrap_or("");
        if let Some(output) = command.split_whitespace().skip_while(|word| !matches!(*word, "-o" | "qc")).nth(1) {
            self.add(Edge {
                outputs: vec![normal_path(&format!("{directory}{output}"))],
                inputs: command.to_owned(),
                target: target_of_object(file),
            });
        }
    }

    fn add(&mut self, edge: Edge) {
        self.bytes += edge.inputs.len() + edge.outputs.iter().map(String::len).sum::<usize>();
        self.by_output.extend(edge.outputs.iter().map(|output| (output.clone(), self.edges.len())));
        self.edges.push(edge);
    }

    fn is_partial(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    fn edge(&self, output: &str) -> Option<&Edge> {
        self.by_output.get(&normal_path(output)).map(|index| &self.edges[*index])
    }

    pub fn target_of(&self, output: &str) -> Option<String> {
        self.edge(output)?.target.clone()
    }

    pub fn inputs_of(&self, output: &str) -> Option<&str> {
        Some(&self.edge(output)?.inputs)
    }

    /// Whether some edge takes that source file.
    pub fn compiles(&self, source: &str) -> bool {
        self.edges.iter().any(|edge| {
            edge.inputs.contains(source) && edge.inputs.split(' ').any(|input| path_ends_with(input, source))
        })
    }

    /// The output that an `#include` of this name would find.
    pub fn output_ending_with(&self, header: &str) -> Option<&str> {
        let generated = self
            .edges
            .iter()
            .flat_map(|edge| &edge.outputs)
            .filter(|output| !crate::text::is_absolute(output) && !output.starts_with(".."));
        generated.map(String::as_str).find(|output| path_ends_with(output, header))
    }

    /// The custom target or action that stands for a generated file.
    pub fn generator_of(&self, output: &str) -> Option<String> {
        let users = self.edges.iter().filter(|edge| edge.inputs.split(' ').any(|input| input == output));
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

    /// `None` if the graph does not hold the answer.
    pub fn depends_on(&self, output: &str, wanted: &str) -> Option<bool> {
        let mut pending = vec![self.edge(output)?];
        let mut seen = HashSet::new();
        while let Some(edge) = pending.pop() {
            if edge.outputs.iter().any(|output| output == wanted) {
                return Some(true);
            }
            pending.extend(
                edge.inputs.split(' ').filter(|input| seen.insert(*input)).filter_map(|input| self.edge(input)),
            );
        }
        if self.is_partial() { None } else { Some(false) }
    }
}
