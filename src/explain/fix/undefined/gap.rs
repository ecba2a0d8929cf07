//! Why one symbol is undefined: by the build tree's symbol tables, or else by the look of the source.

use super::failed_link::FailedLink;
use crate::explain::code::{Look, Occurrence, occurrences};
use crate::explain::fix::{Advice, declarations};
use crate::explain::objects::{Definition, Reach, is_archive, is_library, is_object};
use crate::explain::signature::{Likeness, Wanted};
use crate::support::text::{file_name, is_source, path_ends_with};

pub enum Gap {
    /// A library of the project has it, and is not linked.
    Library(String),
    /// A library of the system has it.
    System(&'static str),
    /// This file of the checkout has it, and goes into no library.
    Source(String),
    /// A static library comes before the other, which needs it.
    Order {
        provider: String,
        user: String,
    },
    /// Linking more will not help.
    Other(Advice),
    Nowhere,
}

fn words(hint: String) -> Gap {
    Gap::Other(Advice::words(hint))
}

/// `None` where an object has it that belongs to no library, so that its source must be found.
pub fn built(link: &FailedLink, symbol: &Wanted, best: &Definition) -> Option<Gap> {
    let inquiry = link.inquiry;
    let owner = inquiry.workspace.target_of(&best.file);
    let name = symbol.short_name();
    let both = format!("wanted  {}\ndefined {}", symbol.name, best.name);
    let unexported = |hint: String| {
        let names = std::iter::once(symbol.identifier.clone()).chain(symbol.scope());
        let by_change = names
            .into_iter()
            .find_map(|name| declarations::respecified(inquiry, &name, "other files cannot link to it now"));
        Gap::Other(by_change.unwrap_or(Advice::words(hint)))
    };
    let shared = if is_object(&best.file) { inquiry.workspace.shared_library_of(&owner) } else { None };
    Some(match (best.likeness, best.reach) {
        (Likeness::Same, Reach::Local) => unexported(format!(
            "{name} is not exported: {} defines it as static or in an anonymous namespace",
            best.file
        )),
        (Likeness::Same, reach) if reach == Reach::Hidden || shared.is_some() => {
            let library = file_name(shared.unwrap_or(&best.file));
            if let Some(advice) = super::exports::advise(inquiry, symbol, library) {
                return Some(Gap::Other(advice));
            }
            let remedy =
                if library.ends_with(".dll") { "mark it __declspec(dllexport)" } else { "give it default visibility" };
            unexported(format!(
                "{owner} defines {name}, but {library} does not export it; {remedy}, and make sure that it is not static"
            ))
        }
        (Likeness::Same, _) if is_object(&best.file) && !inquiry.workspace.is_of_library(&best.file) => return None,
        (Likeness::Same, _) => in_library(link, best, owner, &name),
        (Likeness::HasCLinkage, _) => words(format!(
            "{owner} defines {} with C linkage, but the caller declares it without extern \"C\"",
            best.name
        )),
        (Likeness::HasCppLinkage, _) => words(format!(
            "{owner} defines {} with C++ linkage, but the caller wants the C name; define it as extern \"C\"",
            best.name
        )),
        (Likeness::OtherAbiTag, _) => words(format!(
            "{owner} has {name} with another ABI tag; build both with the same standard library and \
                _GLIBCXX_USE_CXX11_ABI:\n{both}"
        )),
        (Likeness::OtherSignature, _) => Gap::Other(
            declarations::with_other_signature(inquiry, &symbol.identifier)
                .unwrap_or(Advice::words(format!("{owner} has {name} only with another signature:\n{both}"))),
        ),
    })
}

fn in_library(link: &FailedLink, provider: &Definition, owner: String, name: &str) -> Gap {
    let first = file_name(&provider.file);
    let Some(position) = link.position(&provider.file) else {
        if link.target.as_ref() == Some(&owner) {
            return words(format!("{} now defines {name}, so the tree is likely newer than the log", provider.file));
        }
        return Gap::Library(provider.file.clone());
    };
    // GNU ld takes from an archive only what is undefined when it gets there.
    if is_archive(first) {
        if let Some(user) = link.library_that_needs(provider.wanted, Some(position)) {
            return Gap::Order { provider: provider.file.clone(), user: user.to_owned() };
        }
        if link.has_objects_after(position) {
            return words(format!("{first} comes before the objects that need it; name it after them"));
        }
    }
    words(format!("{first} defines {name} and is in the link already, so the tree is likely newer than the log"))
}

/// `places` have the look of its definition.
pub fn unbuilt(link: &FailedLink, symbol: &Wanted, places: &[Occurrence]) -> Gap {
    let (workspace, name) = (link.inquiry.workspace, symbol.short_name());
    let mut places: Vec<&Occurrence> = places.iter().filter(|place| is_source(&place.file)).collect();
    places.dedup_by(|one, other| one.file == other.file);
    let object_of = |file: &str| {
        workspace.graph().compilations().find(|(source, _)| path_ends_with(source, file)).map(|(_, object)| object)
    };
    let is_changed = |place: &&&Occurrence| link.inquiry.changed.iter().any(|file| file.path == place.file);
    let Some(place) = places
        .iter()
        .find(is_changed)
        .or_else(|| places.iter().find(|place| object_of(&place.file).is_some()))
        .or(places.first())
    else {
        return Gap::Nowhere;
    };
    let at = place.place();
    if workspace.build().is_none() && !link.inquiry.project().is_some_and(|project| project.language.is_makefile()) {
        return words(format!("{at} likely defines {name}; --build-dir would show which library has it"));
    }
    let text = link.inquiry.text(&place.file).unwrap_or_default();
    if text.get(place.lead.clone()).is_some_and(|lead| lead.starts_with("static")) {
        let by_change =
            declarations::respecified(link.inquiry, &symbol.identifier, "other files cannot link to it now");
        return Gap::Other(by_change.unwrap_or(Advice::words(format!("{at} defines {name} as static"))));
    }
    match object_of(&place.file) {
        Some(object) if workspace.is_of_library(object) => {
            let is_built = workspace.build().is_some_and(|build| build.file(object).is_some());
            let library =
                workspace.graph().output_named(&workspace.target_of(object)).filter(|output| is_library(output));
            if is_built || library.is_some_and(|library| link.position(library).is_some()) {
                return words(format!(
                    "{at} likely defines {name}, but its object lacks it; possibly an #if leaves it out"
                ));
            }
            Gap::Library(library.unwrap_or(object).to_owned())
        }
        Some(object) if Some(workspace.target_of(object)) == link.target => {
            words(format!("{at} likely defines {name}, but its object lacks it; possibly an #if leaves it out"))
        }
        _ if occurrences("main", "", &text).iter().any(|found| found.look == Look::Definition) => {
            words(format!("{at} defines {name}, but also a main; move it to a file that both programs can use"))
        }
        None if places.len() > 1 && !is_changed(&place) => words(format!(
            "{at} and other files likely define {name}; possibly the one for this platform is in no list"
        )),
        _ => Gap::Source(place.file.clone()),
    }
}
