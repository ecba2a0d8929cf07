//! Turns the causes of a link's undefined symbols into advice, with one edit for each library or file.

use super::failed_link::{FailedLink, User};
use super::gap::Gap;
use crate::explain::build_files::{library_name, link_flag};
use crate::explain::code::has_name;
use crate::explain::edit::folder_of;
use crate::explain::fix::alterations::{dropped_wiring, restoring};
use crate::explain::fix::blame::{Blame, Trace};
use crate::explain::fix::{Advice, sources};
use crate::support::text::{counted, file_name, listed, path_ends_with, push_new};

/// What a hint names, so that it stays a few lines long.
const LIBRARIES_LISTED: usize = 4;

/// The symbols that one user needs from one library or file.
struct Need<'c> {
    user: User,
    provider: &'c str,
    symbols: Vec<usize>,
}

fn needs<'c>(link: &FailedLink, gaps: &'c [Gap], provider_of: fn(&'c Gap) -> Option<&'c str>) -> Vec<Need<'c>> {
    let mut needs: Vec<Need> = Vec::new();
    for (index, gap) in gaps.iter().enumerate() {
        let Some(provider) = provider_of(gap) else { continue };
        // Finding the user reads objects, so a provider's first symbol stands for all.
        match needs.iter_mut().find(|need| need.provider == provider) {
            Some(need) => need.symbols.push(index),
            None => needs.push(Need { user: link.user_of(index), provider, symbols: vec![index] }),
        }
    }
    needs.sort_by_cached_key(|need| (need.user.target.clone(), need.provider));
    needs
}

/// An advice without edits leaves its symbols unmended.
pub fn all(link: &FailedLink, gaps: &[Gap]) -> Vec<Advice> {
    let libraries = needs(link, gaps, |gap| if let Gap::Library(file) = gap { Some(file) } else { None });
    let system = needs(link, gaps, |gap| if let Gap::System(name) = gap { Some(name) } else { None });
    let files = needs(link, gaps, |gap| if let Gap::Source(file) = gap { Some(file) } else { None });
    let same_user = |one: &Need, other: &Need| one.user == other.user;
    let mut advice: Vec<Advice> = libraries.chunk_by(same_user).map(|needs| link_libraries(link, needs)).collect();
    advice.extend(system.chunk_by(same_user).map(|needs| link_system(link, needs)));
    advice.extend(files.iter().map(|need| compile(link, need)));
    let mut orders = Vec::new();
    for gap in gaps {
        if let Gap::Order { provider, user } = gap {
            push_new(&mut orders, (provider, user));
        }
    }
    advice.extend(orders.into_iter().map(|(provider, user)| reorder(link, provider, user)));
    advice
}

/// The links that the change took away, if they may be what is missing. Of several, those that are named in `wanted`.
pub fn restored_links(link: &FailedLink, target: Option<&str>, wanted: &[String], reason: &str) -> Option<Advice> {
    let is_wanted = |word: &str| wanted.iter().any(|name| library_name(name) == library_name(word));
    let mut named = link.inquiry.removed_words();
    named.retain(|word| word.is_wiring() && !word.mention.is_subject() && is_wanted(word.text()));
    let is_all_named =
        wanted.iter().all(|name| named.iter().any(|word| library_name(word.text()) == library_name(name)));
    if is_all_named && !named.is_empty() {
        return restoring(link.inquiry, &named, reason);
    }
    let mut dropped = dropped_wiring(link.inquiry, target);
    dropped.retain(|word| !word.mention.is_include_folder());
    restoring(link.inquiry, &dropped, reason)
}

/// A file near the target's declaration, which tells it from others of its name.
fn near(link: &FailedLink, need: &Need) -> String {
    let files = link.inquiry.source().map_or(&[][..], |source| source.files());
    let by_use = || link.source_that_uses(&link.inquiry.finding.symbols[need.symbols[0]], files);
    by_use().or(need.user.output.clone()).unwrap_or_default()
}

fn link_libraries(link: &FailedLink, needs: &[Need]) -> Advice {
    let (workspace, user) = (link.inquiry.workspace, &needs[0].user);
    let names: Vec<String> = needs.iter().map(|need| workspace.target_of(need.provider)).collect();
    let counts: Vec<String> = names
        .iter()
        .zip(needs)
        .map(|(name, need)| format!("{name} defines {}", counted(need.symbols.len(), "symbol")))
        .collect();
    let found = listed(&counts, LIBRARIES_LISTED);
    if let Some(advice) = restored_links(link, user.target.as_deref(), &names, &format!("{found}: ")) {
        return advice;
    }
    let Some(target) = &user.target else { return Advice::words(format!("{found}; link {}", names.join(" and "))) };
    let depends_on_user = |need: &&Need| {
        user.output.as_ref().is_some_and(|output| workspace.graph().depends_on(need.provider, output) == Some(true))
    };
    if let Some(need) = needs.iter().find(depends_on_user) {
        let library = workspace.target_of(need.provider);
        return Advice::words(format!(
            "{found}, but {library} itself depends on {target}; move that code to a library that both link"
        ));
    }
    let edits = link.inquiry.project().and_then(|project| {
        let files: Vec<String> = needs.iter().map(|need| need.provider.to_owned()).collect();
        project.link(target, &near(link, &needs[0]), if project.language.is_makefile() { &files } else { &names })
    });
    Advice::words(format!("{found}; link {} to {target}", names.join(" and "))).with(edits.unwrap_or_default())
}

fn link_system(link: &FailedLink, needs: &[Need]) -> Advice {
    let names: Vec<String> = needs.iter().map(|need| need.provider.to_owned()).collect();
    let flags = names.iter().map(|name| link_flag(name)).collect::<Vec<_>>().join(" ");
    let reason = format!("{} needs {flags}", link.inquiry.finding.symbols[needs[0].symbols[0]].name);
    let target = needs[0].user.target.as_deref();
    if let Some(advice) = restored_links(link, target, &names, &format!("{reason}: ")) {
        return advice;
    }
    if names.iter().all(|name| link.has_word(&link_flag(name))) {
        return Advice::words(format!(
            "{flags} is in the link, but possibly too early: name it after all objects and libraries"
        ));
    }
    let edits = link.inquiry.project().zip(target).and_then(|(project, target)| {
        let mut targets = vec![target.to_owned()];
        targets_with_new_use(link, &needs[0]).into_iter().for_each(|other| push_new(&mut targets, other));
        let near = near(link, &needs[0]);
        targets.iter().map(|target| project.link_system(target, &near, &names)).collect::<Option<Vec<_>>>()
    });
    Advice::words(format!("{reason} at the end of the link")).with(edits.unwrap_or_default())
}

/// A source may be compiled into several targets, of which only the first has failed yet.
fn targets_with_new_use(link: &FailedLink, need: &Need) -> Vec<String> {
    let (graph, name) = (link.inquiry.workspace.graph(), &link.inquiry.finding.symbols[need.symbols[0]].name);
    let edits = link.inquiry.code_edits().filter(|(_, edit)| edit.added.iter().any(|line| has_name(line, name)));
    let users: Vec<&str> = edits.map(|(file, _)| file).collect();
    let compilations = graph.compilations().filter(|(source, _)| users.iter().any(|user| path_ends_with(source, user)));
    compilations.filter_map(|(_, object)| graph.target_of(object)).collect()
}

fn compile(link: &FailedLink, need: &Need) -> Advice {
    let (inquiry, file) = (link.inquiry, need.provider);
    let symbol = &inquiry.finding.symbols[need.symbols[0]];
    let all_files = inquiry.source().map_or(&[][..], |source| source.files());
    let mut siblings =
        need.user.output.as_ref().map(|output| inquiry.workspace.sources_in_checkout(output)).unwrap_or_default();
    let user = link.source_that_uses(symbol, if siblings.is_empty() { all_files } else { &siblings });
    let name = crate::explain::signature::Wanted::new(symbol).short_name();
    if siblings.is_empty() {
        let mut mentions = inquiry.project().into_iter().flat_map(|project| project.mentions());
        if let Some(listed) = mentions.find(|mention| mention.is_in_list_of_files() && mention.names(file)) {
            let list = listed.declaration.subject();
            return Advice::words(format!("{file} defines {name}, and is in {list}; possibly this link lacks that"));
        }
        // Without a graph, the user is the only file known to be in the link, or a library in the new file's folder.
        let is_library = user.as_ref().is_some_and(|user| folder_of(user) != folder_of(file));
        siblings.extend(all_files.iter().filter(|other| is_library && folder_of(other) == folder_of(file)).cloned());
        siblings.extend(user.clone());
    }
    let (list, edit) = sources::listed_beside(inquiry, file, &siblings, user.as_deref()).unzip();
    let remedy = list.map_or("possibly it belongs in a list of sources".to_owned(), |list| format!("add it to {list}"));
    let advice = Advice::words(format!("{file} defines {name}, but is no part of this link; {remedy}"));
    let deed = format!("defines {name} in {file}, which is no part of this link");
    let trace = Trace::Added(name.rsplit("::").next().unwrap_or(&name).to_owned());
    let blame =
        Some(Blame { deed, trace, file: Some(file.to_owned()) }).filter(|blame| blame.is_done_by(inquiry.changed));
    Advice { blame, ..advice }.with(edit)
}

fn reorder(link: &FailedLink, provider: &str, user: &str) -> Advice {
    let workspace = link.inquiry.workspace;
    let problem = format!(
        "static libraries are in the wrong order: {} comes before {}, which needs it",
        file_name(provider),
        file_name(user)
    );
    let (library, target) = (workspace.target_of(provider), workspace.target_of(user));
    let libraries = std::slice::from_ref(&library);
    if let Some(advice) = restored_links(link, Some(&target), libraries, &format!("{problem}: ")) {
        return advice;
    }
    let project = link.inquiry.project().filter(|project| !project.language.is_makefile());
    match project.and_then(|project| project.link(&target, user, libraries)) {
        Some(edits) => Advice::words(format!("{problem}; link {library} to {target}")).with(edits),
        None => Advice::words(format!("{problem}; name it after")),
    }
}
