//! Answers "is it my change?". Finding no link proves nothing, so `unrelated` needs a reason of its own.

use super::diff::{Change, ChangedFile};
use super::hints::is_fault_of_machine;
use super::signature::Wanted;
use super::workspace::Workspace;
use crate::model::{ChangeLink, Finding, Kind, Location, Novelty, Relation};
use crate::text::{file_name, is_absolute, is_source, normal_path, path_ends_with, stem};

/// Each symbol or quoted name costs a search of the whole change.
const SYMBOLS_SEARCHED: usize = 50;
const NAMES_SEARCHED: usize = 4;
/// A name as short as `size` is in most changes by chance.
const COMMON_NAME_BYTES: usize = 4;
/// A word as short as `io` is never searched for, whatever it names.
const COMMON_WORD_BYTES: usize = 2;

pub fn relate(finding: &Finding, change: &Change, workspace: &Workspace) -> ChangeLink {
    let link = |relation, reason: &str| ChangeLink { relation, reason: reason.to_owned() };
    if finding.baseline == Some(Novelty::Existing) {
        return link(Relation::Unrelated, "the baseline has the same failure");
    }
    // A change can make its own file need more memory, but cannot lose a worker.
    let may_be_the_code = !is_fault_of_machine(finding) || finding.kind == Kind::OutOfMemory;
    let searches = [touched_place, touched_symbol, touched_test, touched_header, touched_unit, touched_name];
    let reason = searches
        .iter()
        .find_map(|search| search(finding, change))
        .or_else(|| touched_build_file(finding, change, workspace));
    match reason {
        Some(reason) if may_be_the_code => link(Relation::Related, &reason),
        _ if is_fault_of_machine(finding) && finding.confidence == crate::model::Confidence::High => {
            link(Relation::Unrelated, &format!("a fault of the machine ({})", finding.kind.label()))
        }
        _ => link(Relation::Unknown, "no link to the changed files was found, which does not rule one out"),
    }
}

/// A relative path in a log may start in any folder, and an absolute one has the checkout before it.
fn is_same_file(logged: &str, changed: &str) -> bool {
    let logged = normal_path(logged);
    if is_absolute(&logged) {
        path_ends_with(&logged, changed)
    } else {
        path_ends_with(changed, logged.trim_start_matches("../"))
    }
}

fn changed<'c>(change: &'c Change, logged: &str) -> Option<&'c ChangedFile> {
    change.files.iter().find(|file| {
        is_same_file(logged, &file.path) || file.former_path.as_ref().is_some_and(|path| is_same_file(logged, path))
    })
}

fn touched_place(finding: &Finding, change: &Change) -> Option<String> {
    let describe = |place: &Location| {
        let file = changed(change, &place.file)?;
        Some(match place.line.filter(|line| file.added_lines.contains(&(*line as usize))) {
            Some(line) => format!("it touched the failing line, {}:{line}", file.path),
            None => format!("likely, since it touched the failing file, {}", file.path),
        })
    };
    finding.location.iter().chain(&finding.origin).find_map(describe)
}

fn touched_header(finding: &Finding, change: &Change) -> Option<String> {
    let is_missing = |path: &str| {
        finding
            .header
            .as_ref()
            .is_some_and(|header| path_ends_with(path, normal_path(header).trim_start_matches("../")))
    };
    if let Some((file, former)) =
        change.files.iter().find_map(|file| Some((file, file.former_path.as_ref().filter(|path| is_missing(path))?)))
    {
        return Some(if *former == file.path {
            format!("it deleted the header {former}")
        } else {
            format!("it renamed the header {former} to {}", file.path)
        });
    }
    let in_chain = finding.include_chain.iter().find_map(|place| changed(change, &place.file));
    in_chain.map(|file| format!("likely, since it touched {}, which is in the include chain", file.path))
}

fn has_word(text: &str, word: &str) -> bool {
    let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
    word.len() > COMMON_WORD_BYTES
        && text
            .match_indices(word)
            .any(|(at, _)| !text[..at].ends_with(is_word_char) && !text[at + word.len()..].starts_with(is_word_char))
}

fn is_code(file: &&ChangedFile) -> bool {
    is_source(&file.path)
        || super::definitions::is_header(&file.path)
        || matches!(crate::text::extension(&file.path), "td" | "def" | "rs")
}

fn touched_symbol(finding: &Finding, change: &Change) -> Option<String> {
    finding.symbols.iter().take(SYMBOLS_SEARCHED).find_map(|symbol| {
        let name = Wanted::new(symbol).identifier;
        if let Some(file) = change.files.iter().filter(is_code).find(|file| has_word(&file.text, &name)) {
            return Some(format!("likely, since it changed a line with {name} in {}", file.path));
        }
        let sites = symbol
            .uses()
            .map(|(file, _)| file)
            .chain(symbol.defined_in.iter().map(|site| site.split(':').next().unwrap_or(site)));
        let file = sites.map(source_of).find_map(|site| changed(change, &site))?;
        Some(format!("likely, since it touched {}, which uses or defines {name}", file.path))
    })
}

/// `lib/a.cpp` for CMake's `lib/CMakeFiles/T.dir/a.cpp.o`.
fn source_of(path: &str) -> String {
    let path = normal_path(path);
    let source = path.strip_suffix(".o").or(path.strip_suffix(".obj")).unwrap_or(&path);
    source.split_once(".dir/").map_or(source, |(_, inner)| inner).replace("__/", "")
}

fn touched_test(finding: &Finding, change: &Change) -> Option<String> {
    finding.tests.iter().find_map(|test| {
        let path = test.name.split_once(" :: ").map_or(test.name.split("::").next().unwrap_or(""), |(_, path)| path);
        let suite = test.name.split('.').next().unwrap_or("");
        let is_its_file = |file: &&ChangedFile| {
            path_ends_with(&file.path, path)
                || is_code(file) && (stem(&file.path) == suite || has_word(&file.text, suite))
        };
        change
            .files
            .iter()
            .find(is_its_file)
            .map(|file| format!("likely, since it touched the failing test, {}", file.path))
    })
}

fn touched_unit(finding: &Finding, change: &Change) -> Option<String> {
    let file = finding
        .outputs
        .iter()
        .map(|output| source_of(output))
        .filter(|source| is_source(source))
        .find_map(|source| changed(change, &source))?;
    Some(format!("likely, since it touched {}, which was being compiled", file.path))
}

/// A compiler quotes the name that it misses, and a build tool the file.
fn touched_name(finding: &Finding, change: &Change) -> Option<String> {
    let mut quoted = finding.message.split(['\'', '‘', '’', '`', '"']).skip(1).step_by(2).take(NAMES_SEARCHED);
    quoted.find_map(|name| match finding.kind {
        Kind::CompileError
            if name.len() > COMMON_NAME_BYTES
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !matches!(name, "const" | "struct" | "class" | "float" | "double" | "return") =>
        {
            let file = change.files.iter().filter(is_code).find(|file| has_word(&file.text, name))?;
            Some(format!("likely, since it changed a line with {name} in {}", file.path))
        }
        Kind::BuildGraphError => {
            changed(change, name).map(|file| format!("likely, since it touched {}, which the build needs", file.path))
        }
        _ => None,
    })
}

fn touched_build_file(finding: &Finding, change: &Change, workspace: &Workspace) -> Option<String> {
    let mut build_files = change
        .files
        .iter()
        .filter(|file| matches!(file_name(&file.path), "CMakeLists.txt" | "BUILD.gn" | "meson.build" | "Makefile"))
        .peekable();
    build_files.peek()?;
    let target = workspace.failed_target(finding)?;
    // Without the checkout, the target's folder is read from its label or its objects.
    let by_label = target
        .name
        .strip_prefix("//")
        .and_then(|label| label.split_once(':'))
        .map(|(folder, _)| format!("{folder}/BUILD.gn"));
    let output = finding.outputs.first().map_or("", String::as_str);
    let folder =
        output.split_once("CMakeFiles/").map_or(output.trim_end_matches(file_name(output)), |(folder, _)| folder);
    let guessed = by_label.unwrap_or(format!("{folder}CMakeLists.txt"));
    let guessed = guessed.trim_start_matches('/');
    let declares = |file: &&ChangedFile| match &target.declaration {
        Some(declaration) => file.path == declaration.file,
        None => {
            file.path == guessed
                || guessed.contains('/')
                    && file.path.contains('/')
                    && (path_ends_with(&file.path, guessed) || path_ends_with(guessed, &file.path))
        }
    };
    let file = build_files
        .find(|file| declares(file) || has_word(&file.text, target.name.rsplit(':').next().unwrap_or("")))?;
    Some(format!("likely, since it touched {}, a build file of {}", file.path, target.name))
}
