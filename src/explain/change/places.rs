//! Links through the files that the log names.

use super::Comparison;
use super::build_file::is_build_file;
use super::footprint::{TESTS_SEARCHED, has_word, is_code, source_of, words};
use crate::explain::diff::{ChangedFile, Edit};
use crate::model::{Complaint, Kind};
use crate::support::text::{extension, file_name, is_source, normal_path, path_ends_with, stem};

/// A test's name as short as `unit` is in most changes by chance.
const COMMON_NAME_BYTES: usize = 5;

/// A compiler notices a slip of syntax at the next word, which may stand after a blank line.
const LINES_TO_NOTICE: usize = 2;

fn written_line(comparison: &Comparison, counts: impl Fn(&Edit) -> bool) -> Option<String> {
    comparison.places.iter().find_map(|place| {
        let (file, line) = (comparison.changed(&place.file)?, place.line? as usize);
        let edit = file.edits.iter().find(|edit| (edit.line..edit.line + edit.added.len()).contains(&line))?;
        counts(edit).then(|| format!("it touched the failing line, {}:{line}", file.path))
    })
}

/// The line is new, or what fails in it is. Otherwise the commit may only have reworded it.
pub fn new_failing_line(comparison: &Comparison) -> Option<String> {
    let footprint = comparison.footprint;
    written_line(comparison, |edit| {
        let has = |lines: &[String], name: &str| lines.iter().any(|line| words(line).any(|word| word == name));
        let has_new_name = footprint.names.iter().any(|name| has(&edit.added, name) && !has(&edit.removed, name));
        edit.removed.is_empty() || has_new_name || footprint.names.is_empty() && !footprint.fails_at_a_check()
    })
}

pub fn failing_line(comparison: &Comparison) -> Option<String> {
    written_line(comparison, |_| true)
}

pub fn line_above(comparison: &Comparison) -> Option<String> {
    use Complaint::{Brace, Expression, Parenthesis, Semicolon};
    comparison
        .footprint
        .finding
        .facts
        .complaint
        .filter(|own| matches!(own, Semicolon | Parenthesis | Brace | Expression))?;
    let place = comparison.places.first()?;
    let (file, line) = (comparison.changed(&place.file)?, place.line? as usize);
    let ends_above =
        |edit: &Edit| line.checked_sub(edit.line + edit.added.len()).is_some_and(|gap| gap < LINES_TO_NOTICE);
    file.code_edits.iter().any(ends_above).then(|| format!("it touched the line above {}:{line}", file.path))
}

pub fn failing_file(comparison: &Comparison) -> Option<String> {
    let file = comparison.places.iter().find_map(|place| comparison.changed(&place.file))?;
    Some(format!("it touched the failing file, {}", file.path))
}

/// A file that was renamed or deleted, and is still asked for.
pub fn lost_file(comparison: &Comparison) -> Option<String> {
    let finding = comparison.footprint.finding;
    comparison.files().find_map(|file| {
        let former = file.former_path.as_ref()?;
        let header = finding.header.as_deref().map(normal_path);
        let is_header = header.is_some_and(|header| path_ends_with(former, header.trim_start_matches("../")));
        // make asks for the object that the source would have given.
        let is_its_object = |path: &str| {
            finding.kind == Kind::BuildGraphError && is_source(former) && matches!(extension(path), "o" | "lo") && {
                super::project::after_each_dash(stem(path)).any(|name| name == stem(former))
            }
        };
        let is_asked_for = |path: &str| comparison.footprint.project.is_same_file(path, former) || is_its_object(path);
        // A compiler and a linker mostly name a file that they have read.
        let has_read_it = comparison.footprint.is_link() || finding.kind == Kind::CompileError;
        let may_miss_it = !has_read_it || finding.facts.lacks_file;
        if !(is_header || may_miss_it && paths_in_output(comparison).any(is_asked_for)) {
            return None;
        }
        let noun = if is_header { "the header " } else { "" };
        Some(if *former == file.path {
            format!("it deleted {noun}{former}")
        } else {
            format!("it renamed {noun}{former} to {}", file.path)
        })
    })
}

/// The words of the message and the evidence that may be paths.
fn paths_in_output<'c>(comparison: &Comparison<'c>) -> impl Iterator<Item = &'c str> {
    let finding = comparison.footprint.finding;
    let lines = finding.key_lines().map(|line| &line.text).chain([&finding.message]);
    let words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || "'\"`‘’:,;()[]<>=".contains(c)));
    words.map(|word| word.trim_end_matches('.').trim_start_matches("//")).filter(|word| word.contains(['.', '/']))
}

/// A compiler's note, a stack frame, or a script or input that a command names.
pub fn file_in_output(comparison: &Comparison) -> Option<String> {
    if comparison.footprint.is_link() {
        return None;
    }
    let file = paths_in_output(comparison)
        .filter_map(|path| comparison.changed(path))
        .find(|file| !is_build_file(&file.path))?;
    Some(format!("it touched {}, which the failure's output names", file.path))
}

pub fn include_chain(comparison: &Comparison) -> Option<String> {
    let finding = comparison.footprint.finding;
    if let Some(file) = finding.include_chain.iter().find_map(|place| comparison.changed(&place.file)) {
        return Some(format!("it touched {}, which is in the include chain", file.path));
    }
    let units = finding.outputs.iter().map(|output| source_of(output));
    let file = units.filter(|source| is_source(source)).find_map(|source| comparison.changed(&source))?;
    Some(format!("it touched {}, which was being compiled", file.path))
}

pub fn failing_test(comparison: &Comparison) -> Option<String> {
    let file = comparison.footprint.finding.tests.iter().take(TESTS_SEARCHED).find_map(|test| {
        let path = test.file.as_ref().unwrap_or(&test.name);
        let suite = test.short_name.as_ref().unwrap_or(&test.name).split('.').next().unwrap_or("");
        let declares_it = |file: &ChangedFile| {
            let is_test_code = |line: &str| line.to_ascii_lowercase().contains("test");
            suite.len() > COMMON_NAME_BYTES && file.code().any(|line| has_word(line, suite) && is_test_code(line))
        };
        let is_script = |file: &ChangedFile| matches!(extension(&file.path), "sh" | "py" | "test");
        comparison.files().find(|file| {
            path_ends_with(&file.path, path)
                || (is_code(&file.path) || is_script(file))
                    && (stem(&file.path) == file_name(suite) || declares_it(file))
        })
    })?;
    Some(format!("it touched the failing test, {}", file.path))
}
