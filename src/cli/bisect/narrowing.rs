//! Whether the runs after the first can be for the one failure alone.

use crate::explain::Change;
use crate::model::Finding;
use crate::parser::Tool;
use crate::rerun::narrowed;
use crate::support::text::{file_name, is_source, stem, whole_words};

/// The words that the change adds to files other than sources, and the names of the files that it moves or adds.
pub fn new_words(change: &Change) -> String {
    let mut words = String::new();
    for file in &change.files {
        let added = file.edits.iter().flat_map(|edit| &edit.added).map(String::as_str);
        if !is_source(&file.path) {
            words.extend(added.flat_map(|line| [line, "\n"]));
        }
        if file.former_path.is_some() || file.context.is_empty() {
            words.extend([file.path.as_str(), "\n"]);
        }
    }
    words
}

/// An earlier commit would refuse a command for an edge or a test that it does not have yet.
pub fn script(finding: &Finding, words: &[String], new_words: &str) -> Option<String> {
    let tests = finding.tests.iter().map(|test| test.short_name.as_ref().unwrap_or(&test.name));
    let mut names = tests.chain(&finding.outputs).map(|name| stem(file_name(name)));
    if names.any(|name| whole_words(new_words, name).next().is_some()) {
        return None;
    }
    narrowed::script(words, finding.reproduce.as_deref()?, &Tool::programs())
}
