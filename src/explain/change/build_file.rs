//! Links through the build files: CMake's, gn's, Meson's, make's, Automake's and Bazel's.

use super::Comparison;
use super::footprint::{Footprint, has_word, is_code, is_included_code, source_of};
use crate::explain::diff::{ChangedFile, Edit};
use crate::model::Kind;
use crate::support::text::{contains_any, extension, file_name, is_source, path_ends_with, starts_with_any, stem};
use std::collections::HashSet;

/// Files that are searched for a symbol, for one build file.
const MOST_FILES_SEARCHED: usize = 500;

/// Lines that change no command of the build. In lower comparison, as are the next two lists.
const BOOKKEEPING: &[&str] = &[
    "message(", "message (", "install(", "install (", "install_", "summary(", "print(", "$(info", "@echo",
    "extra_dist", "ac_msg_notice", "mark_as_advanced", "cpack", "set(cpack", ".phony",
];
/// Signs of a line that changes how something is compiled or linked.
const SETTINGS: &[&str] = &[
    "-d", "-w", "-f", "-i", "-l", "-o", "-m", "-u", "std", "standard", "flags", "defin", "include", "link", "dep",
    "args", "_options", "propert", "conf", "werror", "warning", "visib", "libs", "ldadd", "libadd", "copts", "filter",
    "remove", "-=", "cmake_", "environment",
];
const DECLARATIONS: &[&str] =
    &["executable(", "library(", "add_custom_target(", "test(", "source_set(", "cc_binary(", "option("];

#[derive(Clone, Copy, PartialEq)]
enum System {
    CMake,
    Gn,
    Meson,
    /// With or without Automake.
    Make,
    Bazel,
}

/// The system, and whether the file speaks for its own folder only. Any other may be read from anywhere.
fn kind_of(path: &str) -> Option<(System, bool)> {
    Some(match (file_name(path), extension(path)) {
        _ if is_code(path) => return None,
        ("CMakeLists.txt", _) => (System::CMake, true),
        ("CMakePresets.json", _) | (_, "cmake") => (System::CMake, false),
        ("BUILD.gn", _) => (System::Gn, true),
        (_, "gn" | "gni") => (System::Gn, false),
        ("meson.build", _) => (System::Meson, true),
        ("meson_options.txt" | "meson.options", _) | (_, "wrap") => (System::Meson, false),
        ("BUILD" | "BUILD.bazel", _) => (System::Bazel, true),
        ("WORKSPACE", _) | (_, "bzl" | "bazel" | "bazelrc") => (System::Bazel, false),
        ("Makefile" | "makefile" | "GNUmakefile" | "Makefile.am" | "Makefile.in" | "Kbuild", _) => (System::Make, true),
        ("configure" | "configure.in", _) | (_, "mk" | "make" | "am" | "ac" | "m4") => (System::Make, false),
        (name, _) if name.starts_with("Makefile.") => (System::Make, false),
        _ => return None,
    })
}

pub fn is_build_file(path: &str) -> bool {
    kind_of(path).is_some()
}

/// Many projects keep the files of several systems, and only one of them ran.
fn system_in_use(footprint: &Footprint) -> Option<System> {
    let marks = [
        ("CMakeCache.txt", System::CMake),
        ("meson-logs/meson-log.txt", System::Meson),
        ("toolchain.ninja", System::Gn),
        ("config.status", System::Make),
    ];
    let build = footprint.project.workspace.build();
    let has = |file| build.is_some_and(|build| build.file(file).is_some());
    let by_tree = marks.iter().find(|(file, _)| has(file)).map(|(_, system)| *system);
    let signs = [("CMakeFiles/", System::CMake), (".p/", System::Meson), ("bazel-out/", System::Bazel)];
    let in_outputs = |sign| footprint.finding.outputs.iter().any(|output| output.contains(sign));
    let by_output = signs.iter().find(|(sign, _)| in_outputs(*sign)).map(|(_, system)| *system);
    by_tree.or(by_output).or(has("Makefile").then_some(System::Make))
}

/// The changed build files that can matter to such a failure.
fn build_files<'c>(comparison: &Comparison<'c>) -> impl Iterator<Item = &'c ChangedFile> {
    let footprint = comparison.footprint;
    let is_of_build =
        !matches!(footprint.finding.kind, Kind::LintError | Kind::Network | Kind::Timeout | Kind::WorkerLost);
    comparison.files().filter(move |file| {
        let Some((system, _)) = kind_of(&file.path) else { return false };
        (is_of_build || footprint.is_test()) && system_in_use(footprint).is_none_or(|used| used == system)
    })
}

fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The words of some lines that may be names of files, folders or targets.
fn items<'l>(lines: impl Iterator<Item = &'l str>) -> impl Iterator<Item = &'l str> {
    let words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || "'\"(),;[]{}<>=\\".contains(c)));
    words.filter(|word| !word.is_empty())
}

/// An edit that names the file with the symbol, the file that failed, or the macro or file that is missing.
pub fn names_the_failure(comparison: &Comparison) -> Option<String> {
    build_files(comparison).find_map(|file| {
        let removed = || items(file.code_edits.iter().flat_map(|edit| &edit.removed).map(String::as_str));
        let added = || items(file.code_edits.iter().flat_map(|edit| &edit.added).map(String::as_str));
        let (before, after): (HashSet<_>, HashSet<_>) = (removed().collect(), added().collect());
        let lost = removed().filter(|item| !after.contains(item)).map(|item| ("removed", item, "from"));
        let gained = added().filter(|item| !before.contains(item)).map(|item| ("added", item, "to"));
        let mut differences = lost.chain(gained).take(MOST_FILES_SEARCHED);
        let (verb, item, preposition) = differences.find(|(_, item, _)| is_involved(comparison.footprint, item))?;
        Some(format!("it {verb} {} {preposition} {}", item.trim_start_matches('/'), file.path))
    })
}

fn is_involved(footprint: &Footprint, item: &str) -> bool {
    let (finding, project) = (footprint.finding, footprint.project);
    let item = item.trim_start_matches('/');
    let is_lookup = matches!(finding.kind, Kind::MissingLibrary | Kind::BuildGraphError | Kind::ConfigureError);
    let is_particular = item.contains(['.', '_', '-']) || finding.kind == Kind::MissingLibrary;
    if is_lookup && is_particular && has_word(&finding.message.replace(" -l", " "), item.trim_start_matches("-l")) {
        return true;
    }
    // A macro that the build defines.
    let name = item.strip_prefix("-D").unwrap_or(item);
    if footprint.is_compilation() && !name.contains(char::is_lowercase) && footprint.names.iter().any(|own| own == name)
    {
        return true;
    }
    let sources: Vec<&str> = match item.strip_suffix(".o") {
        Some(base) => ["c", "cc", "cpp"].iter().flat_map(|end| project.ending_with(&format!("{base}.{end}"))).collect(),
        None if is_source(item) => project.ending_with(item),
        None => return false,
    };
    if footprint.is_compilation() {
        return footprint.places.iter().any(|place| file_name(&place.file) == file_name(item));
    }
    footprint.is_link() && sources.iter().any(|source| has_a_name(footprint, source))
}

fn has_a_name(footprint: &Footprint, source: &str) -> bool {
    footprint.project.text(source).is_some_and(|text| footprint.names.iter().any(|name| has_word(&text, name)))
}

/// Whether the file's edits can change what is built already. Without the lines, they may.
fn has_effect(footprint: &Footprint, file: &ChangedFile) -> bool {
    file.edits.is_empty()
        || file.former_path.is_some()
        || file.code_edits.iter().any(|edit| edit_has_effect(footprint, edit))
}

fn edit_has_effect(footprint: &Footprint, edit: &Edit) -> bool {
    let effective = |lines: &[String]| {
        let lines = lines.iter().map(|line| line.trim().to_ascii_lowercase());
        lines.filter(|line| !starts_with_any(line, BOOKKEEPING)).collect::<Vec<_>>().join(" ").trim().to_owned()
    };
    let (removed, added) = (effective(&edit.removed), effective(&edit.added));
    if matches!(footprint.finding.kind, Kind::ConfigureError | Kind::BuildGraphError) {
        return removed != added;
    }
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    if removed.contains("version") && without_digits(&removed) == without_digits(&added) {
        return false;
    }
    // A longer or shorter list of sources is nothing to the compilation of another.
    let others = |text: &str| items([text].into_iter()).filter(|item| !is_code(item)).collect::<Vec<_>>().join(" ");
    if footprint.is_compilation() && others(&removed) == others(&added) {
        return false;
    }
    if !removed.is_empty() {
        return true;
    }
    let names_target = footprint.target().is_some_and(|target| has_word(&added, &short_name(&target).to_lowercase()));
    let is_setting = |item: &str| {
        SETTINGS.iter().any(|sign| if sign.starts_with('-') { item.starts_with(sign) } else { item.contains(sign) })
    };
    let changes_commands = items([added.as_str()].into_iter()).any(|item| is_source(item) || is_setting(item));
    // What is newly declared is not yet part of anything else.
    names_target || changes_commands && !contains_any(&added.replace("_option(", ""), DECLARATIONS)
}

fn short_name(target: &str) -> &str {
    target.rsplit(':').next().unwrap_or(target)
}

pub fn of_the_target(comparison: &Comparison) -> Option<String> {
    let footprint = comparison.footprint;
    let mut files = build_files(comparison).peekable();
    files.peek()?;
    let target = footprint.target()?;
    let by_label = target.strip_prefix("//").and_then(|label| label.split_once(':')).map(|(folder, _)| folder);
    let output = footprint.finding.outputs.first().map_or("", String::as_str);
    let by_output = output.split_once("CMakeFiles/").map_or(folder(output), |(folder, _)| folder);
    let home = by_label.unwrap_or(by_output).trim_matches('/');
    let declares_it = |file: &ChangedFile| {
        if by_label.is_none()
            && let Some(text) = footprint.project.text(&file.path)
        {
            return has_word(&text, &target);
        }
        let own = folder(&file.path).trim_end_matches('/');
        let are_nested = !own.is_empty() && !home.is_empty();
        own == home || are_nested && (path_ends_with(own, home) || path_ends_with(home, own))
    };
    let names_it = |file: &ChangedFile| file.code().any(|line| has_word(line, short_name(&target)));
    let file = files.find(|file| (declares_it(file) || names_it(file)) && has_effect(footprint, file))?;
    Some(format!("it touched {}, a build file of {target}", file.path))
}

pub fn of_an_ingredient(comparison: &Comparison) -> Option<String> {
    let footprint = comparison.footprint;
    build_files(comparison).filter(|file| has_effect(footprint, file)).find_map(|file| {
        let is_local = kind_of(&file.path).is_some_and(|(_, is_local)| is_local) && !folder(&file.path).is_empty();
        let is_of_whole = matches!(footprint.finding.kind, Kind::ConfigureError | Kind::BuildGraphError);
        let role = if is_local && !is_of_whole {
            format!("a build file for {}", governed_file(footprint, file)?)
        } else {
            "a build file that can affect any target".to_owned()
        };
        Some(format!("it touched {}, {role}", file.path))
    })
}

/// A file of the failure that lies in the build file's folder, or that the build file names.
fn governed_file(footprint: &Footprint, file: &ChangedFile) -> Option<String> {
    let (finding, project) = (footprint.finding, footprint.project);
    let mut involved = footprint.ingredients().files.clone();
    let uses = finding.symbols.iter().flat_map(|symbol| symbol.uses()).map(|(file, _)| source_of(file));
    involved
        .extend(uses.chain(footprint.places.iter().map(|place| place.file.clone())).map(|path| project.resolve(&path)));
    involved.extend(finding.header.iter().flat_map(|header| project.ending_with(header)).map(str::to_owned));
    // The library that a compilation takes its flags from has no source in it.
    if footprint.is_compilation() {
        let mut headers: Vec<_> = footprint.included().iter().filter(|path| is_included_code(path)).cloned().collect();
        headers.sort();
        involved.extend(headers);
    }
    let own = folder(&file.path);
    if let Some(inside) = involved.iter().find(|path| path.starts_with(own)) {
        return Some(inside.clone());
    }
    // A library that is no longer linked has left the graph.
    if let Some(source) = project.workspace.source().filter(|_| footprint.is_link() && !footprint.names.is_empty()) {
        let inside = source.files().iter().filter(|path| path.starts_with(own) && is_source(path));
        if let Some(path) = inside.take(MOST_FILES_SEARCHED).find(|path| has_a_name(footprint, path)) {
            return Some(path.clone());
        }
    }
    // Some projects keep their build files apart from the sources, as in `build/cmake`.
    let text = project.text(&file.path).unwrap_or_else(|| file.context.clone());
    let named: Vec<&str> =
        items(text.lines()).filter(|item| is_source(item)).map(|item| item.trim_start_matches('/')).collect();
    let is_apart = project
        .workspace
        .source()
        .is_some_and(|source| !source.files().iter().any(|path| path.starts_with(own) && is_source(path)));
    let is_named = |path: &String| {
        named
            .iter()
            .any(|item| file_name(item) == file_name(path) || stem(item) == "*" && extension(item) == extension(path))
    };
    involved.into_iter().find(|path| is_apart && is_named(path))
}
