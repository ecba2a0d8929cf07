//! Derives the CMake or Meson target, or the gn label, from the paths that an edge names.

use crate::model::FailedEdge;
use crate::support::object_path::target_of_object;
use crate::support::text::{extension, non_empty, stem};

pub fn target_of_edge(edge: &FailedEdge, description: &str) -> Option<String> {
    if let Some(action) = description.strip_prefix("ACTION //") {
        return Some(format!("//{}", action.split('(').next()?));
    }
    let output = edge.outputs.first()?;
    let custom_target = output.rsplit_once("CMakeFiles/").map(|(_, name)| name).filter(|name| !name.contains('/'));
    target_of_object(output)
        .or_else(|| custom_target.and_then(non_empty))
        .or_else(|| target_of_link(output, edge.command.as_deref()?))
}

/// A link command's first object belongs to the target, unless an object library lent it.
fn target_of_link(output: &str, command: &str) -> Option<String> {
    let objects = command
        .split_whitespace()
        .map(|word| word.trim_matches('"'))
        .filter(|word| matches!(extension(word), "o" | "obj" | "dir"));
    let owners: Vec<String> = objects.take(20).filter_map(target_of_object).collect();
    let name = stem(output);
    let is_named_alike =
        |owner: &&String| [name, name.trim_start_matches("lib")].contains(&owner.rsplit(':').next().unwrap_or(owner));
    let lent = owners.iter().find_map(|owner| owner.strip_prefix("obj.")).and_then(non_empty);
    owners.iter().find(is_named_alike).cloned().or(lent).or_else(|| owners.first().cloned())
}
