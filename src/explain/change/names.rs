//! Links through the symbol or the name that the failure is about.

use super::Comparison;
use super::footprint::{has_word, is_included_code, is_program_text, source_of, words};
use super::modules::is_module;
use crate::explain::code::{Look, occurrences};
use crate::explain::diff::{ChangedFile, Edit};
use crate::explain::objects::is_library;
use crate::support::text::{is_source, stem};

/// A name as short as `size` is in most changes by chance.
const COMMON_NAME_BYTES: usize = 4;

/// Each name with each file that can declare or define it. A compiler sees no source but the one that it compiles.
fn pairs<'c>(comparison: &Comparison<'c>) -> impl Iterator<Item = (&'c str, &'c ChangedFile)> {
    let is_seen = |file: &ChangedFile| {
        let is_failing =
            || comparison.places.iter().any(|place| comparison.footprint.project.is_same_file(&place.file, &file.path));
        is_program_text(&file.path)
            && (!comparison.footprint.is_compilation() || !is_source(&file.path) || is_failing())
    };
    let names = comparison.footprint.names.iter();
    names.flat_map(move |name| {
        comparison.files().filter(move |file| is_seen(file)).map(move |file| (name.as_str(), file))
    })
}

/// By its look, since a diff has too little around the line to be sure.
fn declares(file: &ChangedFile, line: &str, name: &str) -> bool {
    const KEYWORDS: &[&str] = &["def", "class", "import", "fn", "struct", "enum", "trait", "type", "const", "mod"];
    if !has_word(line, name) {
        return false;
    }
    // An enumerator, a field and a variable of Python stand first on their lines.
    let stands_first = words(line).find(|word| *word != "pub") == Some(name);
    if is_module(&file.path) {
        let before = words(line).take_while(|word| *word != name).last();
        return before.is_some_and(|word| KEYWORDS.contains(&word)) || stands_first && !line.contains('(');
    }
    let head = line.split('{').next().unwrap_or(line);
    let is_head = !line.starts_with(char::is_whitespace) && has_word(head, name) && !line.starts_with("#if");
    let unclosed = line.matches('(').count().saturating_sub(line.matches(')').count());
    let statement = format!("{line}{};", ")".repeat(unclosed));
    is_head
        || stands_first && is_included_code(&file.path)
        || occurrences(name, "", &statement).iter().any(|found| found.look != Look::Use)
}

pub fn lost_name(comparison: &Comparison) -> Option<String> {
    pairs(comparison).find_map(|(name, file)| {
        let declares_it = |lines: &[String]| lines.iter().any(|line| declares(file, line, name));
        let edit = file.code_edits.iter().find(|edit| declares_it(&edit.removed))?;
        if file.code_edits.iter().any(|edit| declares_it(&edit.added)) {
            return None;
        }
        Some(match new_name(edit, name) {
            Some(new) => format!("it renamed {name} to {new} in {}", file.path),
            None => format!("it removed a line with {name} in {}", file.path),
        })
    })
}

/// What stands in the name's place in a line that is otherwise the same.
fn new_name<'e>(edit: &'e Edit, name: &str) -> Option<&'e str> {
    let (old, new) = edit.removed.iter().zip(&edit.added).find(|(old, _)| has_word(old, name))?;
    let mut differences = words(old).zip(words(new)).filter(|(old, new)| old != new);
    let (old_word, new_word) = differences.next()?;
    let is_only_one = differences.next().is_none() && words(old).count() == words(new).count();
    (old_word == name && is_only_one).then_some(new_word)
}

fn line_with_name(comparison: &Comparison, counts: impl Fn(&ChangedFile, &str, &str) -> bool) -> Option<String> {
    pairs(comparison).find_map(|(name, file)| {
        let is_telling = name.len() > COMMON_NAME_BYTES || !comparison.footprint.is_compilation();
        let call = format!("{name}(");
        let is_it =
            |line: &str| has_word(line, name) && (is_telling || line.contains(&call)) && counts(file, line, name);
        file.code().any(is_it).then(|| format!("it changed a line with {name} in {}", file.path))
    })
}

pub fn changed_declaration(comparison: &Comparison) -> Option<String> {
    line_with_name(comparison, declares)
}

/// A linker misses a symbol only once something asks for it.
pub fn new_use_of_symbol(comparison: &Comparison) -> Option<String> {
    let symbols = &comparison.footprint.finding.symbols;
    line_with_name(comparison, |file, _, name| {
        let mut sites = symbols.iter().flat_map(|symbol| symbol.uses()).map(|(site, _)| site).peekable();
        // A library does not say which of its files asks.
        let is_user = sites.peek().is_none() || sites.any(|site| site.contains(stem(&file.path)) || is_library(site));
        let was_used = file.code_edits.iter().flat_map(|edit| &edit.removed).any(|line| has_word(line, name));
        comparison.footprint.is_link() && is_user && !was_used
    })
}

pub fn mention(comparison: &Comparison) -> Option<String> {
    line_with_name(comparison, |_, _, _| true)
}

pub fn user_of_symbol(comparison: &Comparison) -> Option<String> {
    comparison.footprint.finding.symbols.iter().zip(&comparison.footprint.names).find_map(|(symbol, name)| {
        let definitions = symbol.defined_in.iter().map(|site| site.split(':').next().unwrap_or(site));
        let file = symbol.uses().map(|(file, _)| file).chain(definitions).find_map(|site| {
            let has_object = |file: &&ChangedFile| is_source(&file.path) && source_of(site) == stem(&file.path);
            comparison.changed(&source_of(site)).or_else(|| comparison.files().find(has_object))
        })?;
        Some(format!("it touched {}, which uses or defines {name}", file.path))
    })
}
