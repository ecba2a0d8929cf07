//! Undefined symbols. The change is asked first, then the build tree, then the source.

mod exports;
mod failed_link;
mod gap;
mod remedy;
mod system;

use super::{Advice, Inquiry, declarations, renames, sources};
use crate::explain::code::{Look, Names};
use crate::explain::objects::{DEFINITIONS_KEPT, Definition, Found, Lookup, Reach, is_object};
use crate::explain::signature::{Likeness, Wanted};
use crate::support::text::{counted, listed, push_new};
use failed_link::FailedLink;
use gap::Gap;

const SYMBOLS_LOOKED_UP: usize = 200;
/// Each rename that the change may hold costs a search of the source.
const RENAMES_LOOKED_UP: usize = 5;
/// What a hint names, so that it stays a few lines long.
const SYMBOLS_LISTED: usize = 3;

pub fn advise(inquiry: &Inquiry) -> Advice {
    let wanted: Vec<Wanted> = inquiry.finding.symbols.iter().take(SYMBOLS_LOOKED_UP).map(Wanted::new).collect();
    if let Some(advice) = dropped_sources(inquiry, &wanted) {
        return advice;
    }
    let link = FailedLink::new(inquiry, inquiry.workspace.build().and_then(|build| Lookup::new(build, &wanted)));
    let found = search(&link, wanted.len());
    let definitions: Vec<Vec<&Definition>> = (0..wanted.len()).map(|index| ranked(&link, &found, index)).collect();
    let gaps = gaps(&link, &wanted, &definitions);

    let mut parts = remedy::all(&link, &gaps);
    let mut nowhere = Vec::new();
    for (gap, symbol) in gaps.into_iter().zip(&wanted) {
        match gap {
            Gap::Other(advice) => parts.push(advice),
            Gap::Nowhere => nowhere.push(symbol.short_name()),
            _ => {}
        }
    }
    // What puts back a part of the change also covers the symbols that could not be traced.
    let restores = |part: &Advice| part.blame.is_some() && !part.edits.is_empty();
    if parts.iter().all(|part| part.blame.is_none())
        && let Some(restored) = remedy::restored_links(&link, link.target.as_deref(), &[], "")
    {
        parts = vec![restored];
    }
    if parts.iter().any(restores) {
        parts.retain(|part| !part.edits.is_empty() || part.blame.is_some());
    } else if !nowhere.is_empty() {
        parts.push(defined_nowhere(nowhere, &found));
    }
    let mut advice = merged(parts);
    for own in &definitions {
        let same = own.iter().filter(|found| found.likeness == Likeness::Same);
        advice.definitions.push(same.take(DEFINITIONS_KEPT).map(|found| found.file.clone()).collect());
    }
    advice
}

fn merged(parts: Vec<Advice>) -> Advice {
    let is_mended = parts.iter().all(|part| !part.edits.is_empty());
    let mut all = Advice::default();
    for mut part in parts {
        if let Some((first, own)) = all.blame.as_ref().zip(part.blame.as_ref())
            && first.deed != own.deed
        {
            part.hints = vec![format!("the change also {}", own.deed)];
        }
        part.hints.into_iter().for_each(|hint| push_new(&mut all.hints, hint));
        part.edits.into_iter().filter(|_| is_mended).for_each(|edit| push_new(&mut all.edits, edit));
        all.blame = all.blame.or(part.blame);
    }
    all
}

fn dropped_sources(inquiry: &Inquiry, wanted: &[Wanted]) -> Option<Advice> {
    let dropped = sources::dropped(inquiry);
    let names = Names::new(&wanted.iter().map(|symbol| &symbol.identifier).collect::<Vec<_>>())?;
    let defines = |file: &String| {
        let text = inquiry.text(file)?;
        let found =
            names.in_text(file, &text).into_iter().find(|found| wanted[found.name].is_defined_by(found, &text))?;
        Some(wanted[found.name].short_name())
    };
    let name = dropped.iter().find_map(defines)?;
    // One of them may need another, which the linker has not said yet.
    let is_listed_anew =
        |file: &&String| defines(file).is_none() && inquiry.added_words().iter().any(|word| word.mention.names(file));
    let needed: Vec<String> = dropped.iter().filter(|file| !is_listed_anew(file)).cloned().collect();
    sources::restored(inquiry, &needed, &format!("that is where {name} is defined: "))
}

/// A left-over of an earlier build defines nothing.
fn search(link: &FailedLink, count: usize) -> Found {
    let Some(lookup) = &link.lookup else { return Found::default() };
    let is_live = |definition: &Definition| !link.inquiry.workspace.graph().is_left_over(&definition.file);
    let mut found = lookup.in_libraries();
    found.definitions.retain(is_live);
    let is_missing = |index| !found.definitions.iter().any(|own| own.wanted == index && own.likeness == Likeness::Same);
    let missing: Vec<usize> = (0..count).filter(|index| is_missing(*index)).collect();
    if !missing.is_empty() {
        let more = lookup.in_objects();
        found
            .definitions
            .extend(more.definitions.into_iter().filter(|own| missing.contains(&own.wanted) && is_live(own)));
        found.readable += more.readable;
        found.unreadable = found.unreadable.max(more.unreadable);
    }
    found
}

fn ranked<'f>(link: &FailedLink, found: &'f Found, symbol: usize) -> Vec<&'f Definition> {
    let mut definitions: Vec<&Definition> = found.definitions.iter().filter(|own| own.wanted == symbol).collect();
    // An umbrella library holds many others, so the smallest is the one that owns the symbol.
    definitions.sort_by_cached_key(|own| {
        let has_no_target = link.inquiry.workspace.graph().target_of(&own.file).is_none();
        // A library of the link that hides the symbol is the trouble, whatever its static twin has.
        let is_hidden_in_link = own.reach == Reach::Hidden && link.has_file(&own.file);
        (own.likeness, !is_hidden_in_link, own.reach, is_object(&own.file), has_no_target, own.file_bytes)
    });
    definitions.dedup_by(|one, other| one.file == other.file);
    definitions
}

fn gaps(link: &FailedLink, wanted: &[Wanted], definitions: &[Vec<&Definition>]) -> Vec<Gap> {
    let inquiry = link.inquiry;
    let mut known: Vec<Option<Gap>> = Vec::new();
    for (index, symbol) in wanted.iter().enumerate() {
        let by_name = |name: &str| {
            let renamed = || renames::advise(inquiry, name, symbol.scope().is_some());
            let renamed = (index < RENAMES_LOOKED_UP).then(renamed).flatten();
            renamed.or_else(|| declarations::deleted(inquiry, name, Look::Definition))
        };
        let by_change = symbol.spellings().find_map(by_name).map(Gap::Other);
        let built = || gap::built(link, symbol, definitions[index].first()?);
        let system = system::library_of(&symbol.name).filter(|_| !inquiry.finding.facts.is_from_msvc).map(Gap::System);
        known.push(system.or(by_change).or_else(built));
    }
    let untraced: Vec<Wanted> =
        wanted.iter().zip(&known).filter(|(_, gap)| gap.is_none()).map(|(symbol, _)| symbol.clone()).collect();
    let places = inquiry.workspace.definitions(&untraced);
    let mut by_source = untraced.iter().zip(&places).map(|(symbol, places)| match gap::unbuilt(link, symbol, places) {
        Gap::Nowhere => system::by_header(link, symbol).map_or(Gap::Nowhere, Gap::System),
        gap => gap,
    });
    known.into_iter().filter_map(|gap| gap.or_else(|| by_source.next())).collect()
}

fn defined_nowhere(mut names: Vec<String>, found: &Found) -> Advice {
    // The log's own hint says more about a vtable.
    names.retain(|name| !name.starts_with("vtable for"));
    if found.readable == 0 || names.is_empty() {
        return Advice::default();
    }
    let unread = match found.unreadable {
        0 => String::new(),
        count => format!(" ({} could not be read, as with link-time optimisation)", counted(count, "file")),
    };
    Advice::words(format!(
        "defined nowhere in the build tree{unread}: {}; the definition is missing, or is in a library from outside",
        listed(&names, SYMBOLS_LISTED)
    ))
}
