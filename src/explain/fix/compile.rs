//! A name that the compiler does not know, and the declaration or the `#include` that it lacks.

use super::standard_headers::{self, StandardHeader};
use super::{Advice, Inquiry, Trace, declarations, renames};
use crate::explain::code::{Look, has_name, includes, is_code, is_header, is_name_character, occurrences};
use crate::explain::diff::Edit;
use crate::explain::edit::{Replacement, folder_of};
use crate::model::{Misuse, Misused};
use crate::support::pattern::pattern;
use crate::support::text::{file_name, listed, push_new};

const HEADERS_LISTED: usize = 3;

pub fn advise(inquiry: &Inquiry) -> Option<Advice> {
    let (file, _) = inquiry.place().filter(|(file, _)| is_code(file))?;
    let facts = &inquiry.finding.facts;
    let Some(Misuse { how, name, owner }) = facts.known_by_name_only.clone().or_else(|| facts.misuse.clone()) else {
        if facts.lacks_declaration {
            return removed_includes(inquiry, None, Need::Presumed);
        }
        let Some(name) = facts.names.first() else { return missing_macro(inquiry) };
        return declarations::with_other_signature(inquiry, name)
            .or_else(|| removed_includes(inquiry, Some((name, None)), Need::Shown))
            .or_else(|| missing_macro(inquiry))
            .or_else(|| declarations::respecified(inquiry, name, "its other declarations disagree"));
    };
    if how == Misused::BadCall {
        return declarations::with_other_signature(inquiry, &name);
    }
    let is_in_std = owner == "std";
    let is_member = how == Misused::NoMember && !is_in_std;
    let standard = if is_member { None } else { standard_headers::declaring(&name, is_in_std) };
    let shown = if is_in_std { format!("std::{name}") } else { name.clone() };
    let from_change = || {
        renames::advise(inquiry, &name, is_member).or_else(|| declarations::deleted(inquiry, &name, Look::Declaration))
    };
    match standard {
        Some(header) => removed_includes(inquiry, Some((&name, Some(&header))), Need::Presumed)
            .or_else(|| standard_header(inquiry, &shown, &header)),
        None if is_in_std => removed_includes(inquiry, None, Need::Presumed),
        None => from_change()
            .or_else(|| removed_includes(inquiry, Some((&name, None)), Need::Presumed))
            .or_else(|| if is_member { None } else { project_header(inquiry, file, &name) }),
    }
}

/// The files that the compiler was reading, as far as the finding names them.
fn open_files(inquiry: &Inquiry) -> Vec<String> {
    let finding = inquiry.finding;
    let places = finding.location.iter().chain(&finding.origin).chain(&finding.include_chain);
    places.map(|place| place.file.clone()).collect()
}

/// A macro that is missing shows as a slip of syntax.
fn missing_macro(inquiry: &Inquiry) -> Option<Advice> {
    let (file, line) = inquiry.place()?;
    let text = inquiry.text(file)?;
    let words = text.lines().nth(line.checked_sub(1)?)?.split(|character| !is_name_character(character));
    let mut macros = words.filter(|word| pattern!(r"^[A-Z][A-Z0-9]*_[A-Z0-9_]+$").matches(word));
    removed_includes(inquiry, Some((macros.next()?, None)), Need::Shown)
}

/// How it must be known that the failing line needs a removed header.
#[derive(PartialEq)]
enum Need {
    /// The header has the name.
    Shown,
    /// Only a missing declaration explains the error, so any header that went will do.
    Presumed,
}

fn removed_includes(inquiry: &Inquiry, wanted: Option<(&str, Option<&StandardHeader>)>, need: Need) -> Option<Advice> {
    let source = inquiry.source()?;
    let mut removed: Vec<(&str, &Edit, &str, &str)> = Vec::new();
    for (file, edit) in inquiry.code_edits() {
        for (line, include) in edit.removed.iter().filter_map(|line| Some((line, includes::in_line(line)?))) {
            removed.push((file, edit, line, include.spelling));
        }
    }
    if removed.is_empty() {
        return None;
    }
    let reached = includes::reached_from(source, &open_files(inquiry));
    removed.retain(|(file, _, _, header)| {
        let is_still_there =
            || includes::in_text(&inquiry.text(file).unwrap_or_default()).any(|kept| kept.spelling == *header);
        let has_moved =
            inquiry.changed.iter().any(|other| other.former_path.as_ref().is_some_and(|path| path.ends_with(header)));
        reached.iter().any(|other| other == file) && !has_moved && !is_still_there()
    });
    let declares = |file: &str, header: &str| {
        let Some((name, standard)) = wanted else { return false };
        let own = includes::resolved(source, file, header);
        let mut texts =
            includes::reached_from(source, own.as_slice()).into_iter().filter_map(|file| source.text(&file));
        match standard {
            Some(standard) => {
                let is_it = |header: &str| standard_headers::is_same(header, &standard.name);
                is_it(header) || texts.any(|text| includes::in_text(&text).any(|include| is_it(include.spelling)))
            }
            None => texts.any(|text| has_name(&text, name)),
        }
    };
    let sure: Vec<_> = removed.iter().copied().filter(|(file, _, _, header)| declares(file, header)).collect();
    // A header from outside cannot be read. It is to blame if the line compiled before.
    let (place, line) = inquiry.place()?;
    let is_new_line = inquiry
        .code_edits()
        .any(|(file, edit)| file == place && (edit.line..edit.line + edit.added.len()).contains(&line));
    if sure.is_empty() && (is_new_line || need == Need::Shown) {
        return None;
    }
    let is_guess = sure.is_empty();
    let needed = if is_guess { removed } else { sure };
    let (mut headers, mut edits) = (Vec::new(), Vec::new());
    for (file, edit, line, header) in &needed {
        push_new(&mut headers, *header);
        let at = inquiry.undoing(file, edit)?.range.start;
        push_new(&mut edits, Replacement::insertion(file, at, format!("{}\n", line.trim_end())));
    }
    let (file, _, _, header) = needed.first()?;
    // Of several includes that cannot be read, any may be the one, and they may be of different commits.
    if is_guess && needed.iter().any(|(other, ..)| other != file) {
        return None;
    }
    let deed = format!("removed the include of {} from {file}", listed(&headers, HEADERS_LISTED));
    let remedy = format!("{} needs it", file_name(place));
    Some(Advice::blaming(deed, Trace::Removed((*header).to_owned()), &remedy).in_file(file).with(edits))
}

fn standard_header(inquiry: &Inquiry, name: &str, header: &StandardHeader) -> Option<Advice> {
    let (file, line) = inquiry.place()?;
    let (argument, year) = (format!("<{}>", header.name), header.year);
    let standard = inquiry.command().and_then(standard_headers::standard_of);
    if standard.is_some_and(|standard| standard < year) || inquiry.finding.facts.needs_later_standard {
        return Some(Advice::words(format!("{name} needs {argument} and C++{} or later", year % 100)));
    }
    let Some(text) = inquiry.text(file) else {
        return Some(Advice::words(format!("{name} is declared in {argument}; include it")));
    };
    let is_used_there =
        name.rsplit("::").next().is_some_and(|word| has_name(&text, word) || word.starts_with("basic_"));
    // The compiler knows whether an include that the file has stands under a false condition.
    let suggested =
        inquiry.finding.facts.suggested_headers.iter().find(|own| standard_headers::is_same(own, &header.name));
    let is_included = suggested.is_none() && includes::in_text(&text).any(|include| include.spelling == header.name);
    if is_included || !is_used_there {
        return None;
    }
    let advice = Advice::words(format!("{name} is declared in {argument}, which {} does not include", file_name(file)));
    let is_available = year == 2011 || standard.is_some() || suggested.is_some();
    Some(advice.with(is_available.then(|| includes::addition(file, &text, line, &argument))))
}

/// Only where one header declares the name, and the file does not reach it yet.
fn project_header(inquiry: &Inquiry, file: &str, name: &str) -> Option<Advice> {
    let source = inquiry.source()?;
    let text = source.text(file).filter(|text| !occurrences(name, file, text).is_empty())?;
    let mut headers = Vec::new();
    for found in inquiry.workspace.declarations(&[name]).concat().into_iter().filter(|found| is_header(&found.file)) {
        push_new(&mut headers, found.file);
    }
    let [header] = &headers[..] else { return None };
    if includes::reached_from(source, &open_files(inquiry)).contains(header) {
        return None;
    }
    // A file of the same folder most likely has the same include path.
    let mut neighbours = source.files().iter().filter(|other| folder_of(other) == folder_of(file) && is_code(other));
    let by_neighbour = neighbours.find_map(|other| {
        let text = source.text(other)?;
        let mut same_name = includes::in_text(&text).filter(|include| file_name(include.spelling) == file_name(header));
        let include =
            same_name.find(|include| includes::resolved(source, other, include.spelling).as_ref() == Some(header))?;
        Some(text[include.range.start - 1..=include.range.end].to_owned())
    });
    let beside = (folder_of(header) == folder_of(file)).then(|| format!("\"{}\"", file_name(header)));
    let edit = by_neighbour
        .or(beside)
        .zip(inquiry.place())
        .map(|(argument, (_, line))| includes::addition(file, &text, line, &argument));
    Some(Advice::words(format!("{header} declares {name}, but {} does not include it", file_name(file))).with(edit))
}
