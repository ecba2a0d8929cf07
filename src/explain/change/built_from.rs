//! Links through what the failing object, target or test is built from.

use super::Comparison;
use super::build_file::is_build_file;
use super::footprint::{Footprint, has_word, is_code, is_included_code, without_template_ending};
use crate::explain::diff::ChangedFile;
use crate::support::text::{contains_any, extension, file_name, starts_with_any, stem};

pub fn ingredient(comparison: &Comparison) -> Option<String> {
    let footprint = comparison.footprint;
    let mut files = comparison.files().filter(|file| !is_build_file(&file.path) && !is_prose(&file.path));
    files.find_map(|file| {
        let role = if footprint.names.is_empty() || !footprint.is_link() {
            role(footprint, file)
        } else {
            role_in_link(footprint, file)
        }?;
        Some(format!("it touched {}, {role}", file.path))
    })
}

pub fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "rst" | "adoc")
        || starts_with_any(file_name(path), &["README", "NEWS", "ChangeLog", "LICENSE", "AUTHORS", ".git"])
}

/// A linker fails over names, so a file matters if it has the name, or a macro that may make or hide it.
fn role_in_link(footprint: &Footprint, file: &ChangedFile) -> Option<String> {
    if !is_code(&file.path) {
        return role(footprint, file);
    }
    let text = footprint.project.text(&file.path).unwrap_or_else(|| file.context.clone());
    if let Some(name) = footprint.names.iter().find(|name| has_word(&text, name)) {
        return Some(format!("which has {name}"));
    }
    let is_macro = |line: &str| line.trim_start().starts_with('#') && !line.contains("include");
    if file.edits.is_empty() || file.code().any(is_macro) { role(footprint, file) } else { None }
}

fn role(footprint: &Footprint, file: &ChangedFile) -> Option<String> {
    let ingredients = footprint.ingredients();
    let is_it = |path: &String| footprint.project.is_same_file(path, &file.path);
    if ingredients.files.iter().any(is_it) {
        return Some(match &ingredients.of {
            Some(_) if footprint.is_compilation() => "which was being compiled".to_owned(),
            Some(whole) => format!("from which {whole} is built"),
            None => "which this build compiles".to_owned(),
        });
    }
    if is_included_code(&file.path) || footprint.is_compilation() && is_code(&file.path) {
        let header = without_template_ending(&file.path);
        // A generated header is not where its template is.
        let is_made_from_it = |path: &String| header != file.path && file_name(path) == file_name(header);
        let is_included = footprint.included().iter().any(|path| is_it(path) || is_made_from_it(path));
        return is_included.then(|| match &ingredients.of {
            Some(unit) if footprint.is_compilation() => format!("which {unit} includes"),
            Some(whole) => format!("a header from which {whole} is built"),
            None => "a header that this build compiles".to_owned(),
        });
    }
    if footprint.is_test() && !is_code(&file.path) { role_of_data(footprint, file) } else { None }
}

/// A script or an input of the test.
fn role_of_data(footprint: &Footprint, file: &ChangedFile) -> Option<String> {
    let command = &footprint.ingredients().command;
    let path = without_template_ending(file.former_path.as_ref().unwrap_or(&file.path));
    if command.iter().any(|word| footprint.project.is_same_file(word, path)) {
        return Some("which the test's command names".to_owned());
    }
    let goals = footprint.finding.outputs.iter().chain(&footprint.finding.targets);
    if goals.map(|goal| stem(goal)).any(|goal| goal == stem(path)) {
        return Some("which has the failing test's name".to_owned());
    }
    if !contains_any(path, &["test", "data", "fixture"]) {
        return None;
    }
    let own_files =
        footprint.places.iter().map(|place| &place.file).chain(command).map(|file| footprint.project.resolve(file));
    let mut readers =
        own_files.filter(|own| footprint.project.text(own).is_some_and(|text| has_word(&text, file_name(path))));
    if let Some(reader) = readers.next() {
        return Some(format!("which {reader} names"));
    }
    let is_in_suite = path.split('/').rev().skip(1).any(|folder| folder.starts_with("test"));
    (is_in_suite && is_whole_suite(footprint)).then(|| "a file of the test suite that failed".to_owned())
}

/// `make check`, or one test that is an installed runner: nothing tells which of the suite's files failed.
fn is_whole_suite(footprint: &Footprint) -> bool {
    let (tests, ingredients) = (&footprint.finding.tests, footprint.ingredients());
    if !footprint.places.is_empty() || ingredients.of.is_some() || tests.iter().any(|test| test.is_script) {
        return false;
    }
    let is_own_file = |word: &String| footprint.project.text(&footprint.project.resolve(word)).is_some();
    tests.is_empty() || !ingredients.command.is_empty() && !ingredients.command.iter().any(is_own_file)
}
