//! Where the two definitions of a symbol come from.

use super::{Advice, Inquiry, Trace, declarations};
use crate::explain::code::{Look, Occurrence, has_name, is_header};
use crate::explain::edit::Replacement;
use crate::explain::objects::{DEFINITIONS_KEPT, Lookup, Reach, is_object};
use crate::explain::signature::{Likeness, Wanted};
use crate::model::Symbol;
use crate::support::text::{extension, file_name, is_source, listed, push_new, stem};

/// What a hint names, so that it stays a few lines long.
const PLACES_LISTED: usize = 3;
const SYMBOLS_LOOKED_UP: usize = 50;

pub fn advise(inquiry: &Inquiry) -> Advice {
    let symbols = &inquiry.finding.symbols;
    let Some(first) = symbols.first() else { return Advice::default() };
    let objects = defining_objects(inquiry, first);
    let sites = if objects.is_empty() { &first.defined_in } else { &objects };
    let wanted: Vec<Wanted> = symbols.iter().take(SYMBOLS_LOOKED_UP).map(Wanted::new).collect();
    let places = inquiry.workspace.definitions(&wanted);

    let mut advice = listed_again(inquiry, &places[0]).unwrap_or_else(|| {
        let each: Vec<Option<Advice>> =
            wanted.iter().zip(&places).map(|(symbol, places)| in_source(inquiry, symbol, places, sites)).collect();
        let is_mended =
            each.len() == symbols.len() && each.iter().all(|own| own.as_ref().is_some_and(|own| !own.edits.is_empty()));
        let mut each = each.into_iter().flatten();
        let mut advice = each.next().unwrap_or_default();
        each.flat_map(|other| other.edits).for_each(|edit| push_new(&mut advice.edits, edit));
        advice.edits.retain(|_| is_mended);
        advice
    });
    advice.definitions = vec![objects];
    advice
}

/// Empty if the linker names both already.
fn defining_objects(inquiry: &Inquiry, symbol: &Symbol) -> Vec<String> {
    let wanted = [Wanted::new(symbol)];
    let build = inquiry.workspace.build().filter(|_| symbol.defined_in.len() < 2);
    let Some(lookup) = build.and_then(|build| Lookup::new(build, &wanted)) else { return Vec::new() };
    let same = lookup.in_objects().definitions.into_iter().filter(|found| {
        let is_live = is_object(&found.file) && !inquiry.workspace.graph().is_left_over(&found.file);
        found.likeness == Likeness::Same && found.reach == Reach::Linkable && is_live
    });
    let files: Vec<String> = same.take(DEFINITIONS_KEPT).map(|found| found.file).collect();
    if files.len() > 1 { files } else { Vec::new() }
}

/// The change listed a file that it did not write, and that brings a second definition.
fn listed_again(inquiry: &Inquiry, places: &[Occurrence]) -> Option<Advice> {
    let is_old = |file: &str| inquiry.changed.iter().all(|changed| changed.path != file);
    let added = inquiry.added_words();
    let word =
        added.iter().find(|word| places.iter().any(|place| is_old(&place.file) && word.mention.names(&place.file)))?;
    let deed = format!("added {} to {}", word.text(), word.owner());
    let advice = Advice::blaming(deed, Trace::Added(word.text().to_owned()), "the link has its definitions already");
    Some(advice.in_file(&word.mention.file().path).with(word.mention.removed()))
}

fn in_source(inquiry: &Inquiry, symbol: &Wanted, places: &[Occurrence], sites: &[String]) -> Option<Advice> {
    if let Some(advice) =
        declarations::respecified(inquiry, &symbol.identifier, "now each object has a definition of its own")
    {
        return Some(advice);
    }
    let is_named = |file: &str| {
        let ends_with_it = |part: &str| part == stem(file) || part.ends_with(&format!("-{}", stem(file)));
        sites.iter().any(|site| file_name(site).split(['.', '(', ':']).any(ends_with_it))
    };
    let in_sources: Vec<String> =
        places.iter().filter(|place| is_source(&place.file) && is_named(&place.file)).map(Occurrence::place).collect();
    if in_sources.len() > 1 {
        let places = listed(&in_sources, PLACES_LISTED);
        return Some(Advice::words(format!(
            "the definitions are separate, at {places}; remove one, rename it or make it static"
        )));
    }
    let definition = places.iter().find(|place| is_header(&place.file))?;
    let header = definition.place();
    if let Some(other) = in_sources.first() {
        return Some(Advice::words(format!("it is defined in the header {header} and again at {other}")));
    }
    let problem = format!("each file that includes {header} defines it");
    if !definition.is_function {
        return Some(Advice::words(format!("{problem}; declare it extern there, and define it in one source file")));
    }
    // In C, `inline` alone leaves no definition for a call that is not inlined.
    let is_c = !symbol.is_cpp() || sites.iter().any(|site| extension(site) == "c");
    let specifier = if is_c { "static inline" } else { "inline" };
    let text = inquiry.text(&definition.file)?;
    let lead = text.get(definition.lead.clone())?;
    let is_declared_too = inquiry
        .workspace
        .declarations(&[&symbol.identifier])
        .concat()
        .iter()
        .any(|found| found.look == Look::Declaration);
    let is_plain = !["template", "extern"].iter().any(|word| has_name(lead, word)) && !lead.contains('[');
    let edit = Replacement::insertion(&definition.file, definition.lead.start, format!("{specifier} "));
    let advice = Advice::words(format!("{problem}; make it {specifier}, or move it to a source file"));
    Some(advice.with((is_plain && !(is_c && is_declared_too)).then_some(edit)))
}
