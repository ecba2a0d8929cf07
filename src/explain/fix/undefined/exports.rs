//! A symbol that a linker's version script keeps out of a shared library's exports.

use crate::explain::build_files::library_name;
use crate::explain::code::{Look, blanked};
use crate::explain::edit::{Replacement, before_on_line, end_of_line, indentation};
use crate::explain::fix::blame::Trace;
use crate::explain::fix::{Advice, Inquiry};
use crate::explain::signature::Wanted;
use crate::support::pattern::pattern;
use crate::support::text::{extension, file_name, whole_words};
use std::ops::Range;

const EXTENSIONS: &[&str] = &["map", "sym", "syms", "ver", "vers", "version", "ld", "lds", "exp", "exports", "symbols"];
/// With one of these in a build file, a symbol also needs its export macro.
const HIDING_BY_DEFAULT: &[&str] = &["visibility=hidden", "VISIBILITY_PRESET", "gnu_symbol_visibility"];

/// A name or a pattern of the script.
struct Entry {
    /// Without its semicolon.
    range: Range<usize>,
    is_global: bool,
}

fn entries(script: &str) -> Vec<Entry> {
    let code = blanked(script);
    let mut entries = Vec::new();
    let (mut start, mut depth, mut is_global) = (0, 0, true);
    for (at, mark) in code.match_indices(['{', '}', ';', ':', '\n']) {
        let word = code[start..at].trim();
        match mark {
            "{" if depth == 0 => (depth, is_global) = (1, true),
            "{" => depth += 1,
            "}" => depth -= 1,
            ":" if matches!(word, "global" | "local") => is_global = word == "global",
            // What is nested deeper is a name of C++.
            ";" if depth == 1 && !word.is_empty() && !word.starts_with('#') => {
                let end = start + code[start..at].trim_end().len();
                entries.push(Entry { range: end - word.len()..end, is_global });
            }
            _ => {}
        }
        start = at + 1;
    }
    entries
}

/// The one script that the build files name, or of several the one that is named after the library.
fn script_of(inquiry: &Inquiry, library: &str) -> Option<(String, String)> {
    let project = inquiry.project()?;
    let mut scripts = Vec::new();
    for file in inquiry.source()?.files().iter().filter(|file| EXTENSIONS.contains(&extension(file))) {
        let is_named = project.files.iter().any(|build_file| build_file.text.contains(file_name(file)));
        let text = inquiry.text(file).filter(|text| is_named && pattern!(r"\blocal\s*:").matches(text));
        scripts.extend(text.map(|text| (file.clone(), text)));
    }
    if scripts.len() > 1 {
        scripts.retain(|(file, _)| library_name(file) == library_name(library));
    }
    scripts.pop().filter(|_| scripts.is_empty())
}

pub fn advise(inquiry: &Inquiry, symbol: &Wanted, library: &str) -> Option<Advice> {
    let (script, text) = script_of(inquiry, library)?;
    let (name, entries) = (&symbol.identifier, entries(&text));
    let covers = |entry: &&Entry| {
        let listed = &text[entry.range.clone()];
        listed.strip_suffix('*').map_or(listed == name, |prefix| name.starts_with(prefix))
    };
    let hiding = entries.iter().filter(covers).find(|entry| !entry.is_global)?;
    let is_cpp_and_listed = symbol.is_cpp() && whole_words(&text, name).next().is_some();
    if entries.iter().filter(covers).any(|entry| entry.is_global) || is_cpp_and_listed || is_static(inquiry, name) {
        return None;
    }
    if hiding.range.len() > 1 {
        let entry = &text[hiding.range.clone()];
        return Some(Advice::words(format!("{library} keeps {name} to itself: {script} lists {entry} as local")));
    }
    let mut remedy = format!("{library} exports only what its version script lists; add {name} to {script}");
    let mut build_files = inquiry.project()?.files.iter();
    let may_be_hidden = build_files.any(|file| crate::support::text::contains_any(&file.text, HIDING_BY_DEFAULT));
    if may_be_hidden {
        remedy += ", and make sure that it has default visibility";
    }
    let last = entries.iter().rfind(|entry| entry.is_global).filter(|_| !symbol.is_cpp() && !may_be_hidden);
    let edit = last.and_then(|last| after(&script, &text, last, name));
    let deed = format!("removed {name} from {script}");
    let mut advice = Advice::blaming(deed, Trace::Removed(name.clone()), &remedy).in_file(&script);
    advice.blame.take_if(|blame| !blame.is_done_by(inquiry.changed));
    Some(advice.with(edit))
}

fn is_static(inquiry: &Inquiry, name: &str) -> bool {
    inquiry.workspace.declarations(&[name]).concat().iter().any(|found| {
        let text = inquiry.text(&found.file).unwrap_or_default();
        found.look == Look::Definition && text.get(found.lead.clone()).is_some_and(|lead| lead.contains("static"))
    })
}

/// On a line of its own if the entry before it has one.
fn after(script: &str, text: &str, entry: &Entry, name: &str) -> Option<Replacement> {
    let end = entry.range.end + text[entry.range.end..].find(';')? + 1;
    let line_end = end_of_line(text, end);
    if before_on_line(text, entry.range.start).trim().is_empty() && !text[end..line_end].contains([';', '}']) {
        return Some(Replacement::insertion(
            script,
            line_end,
            format!("\n{}{name};", indentation(text, entry.range.start)),
        ));
    }
    Some(Replacement::insertion(script, end, format!(" {name};")))
}
