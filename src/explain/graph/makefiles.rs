//! Reads the makefiles that CMake writes: a `build.make` for each target, with one prerequisite on each line.

use super::{Edge, Graph};
use crate::explain::tree::Tree;
use crate::support::object_path::target_of_object;
use std::collections::BTreeMap;

pub fn read(build: &Tree, graph: &mut Graph) {
    // The folder of a target that was removed stays on disk, but leaves this list.
    let Some(live_folders) = build.text("CMakeFiles/TargetDirectories.txt") else { return };
    for file in build.files() {
        if let Some(folder) = file.strip_suffix("/build.make")
            && live_folders.lines().any(|live| crate::support::text::path_ends_with(live, folder))
            && let Some(text) = build.text(file)
        {
            read_target(build, &text, target_of_object(file), graph);
        }
    }
}

fn read_target(build: &Tree, text: &str, target: Option<String>, graph: &mut Graph) {
    let mut rules: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let lines = text.lines().filter(|line| !line.starts_with(['\t', '#', '.', '%', '$']) && !line.contains(" = "));
    for (output, input) in lines.filter_map(|line| line.split_once(": ")) {
        let is_bookkeeping = [".make", "/link.txt", "/compiler_depend.ts"].iter().any(|end| input.ends_with(end));
        if !is_bookkeeping {
            rules.entry(output).or_default().push(input);
        }
    }
    for (output, inputs) in rules {
        let mut intern = |path: &str| graph.intern(build, &path.replace("\\ ", " "));
        let edge = Edge {
            outputs: vec![intern(output)],
            inputs: inputs.into_iter().map(intern).collect(),
            target: target.clone(),
            is_phony: output.ends_with(".dir/build"),
            ..Edge::default()
        };
        graph.add(edge);
    }
}
