//! Files that the change moved or deleted, and the lists and includes that still have their old paths.

use super::{Advice, Inquiry, Trace};
use crate::explain::build_files::{Declaration, Mention};
use crate::explain::code::{Look, Names, includes, is_code, is_header, is_name_character, occurrences};
use crate::explain::diff::ChangedFile;
use crate::explain::edit::{Replacement, folder_of, joined, relative_path};
use crate::explain::tree::Tree;
use crate::support::text::{file_name, path_ends_with};
use rayon::prelude::*;

/// Functions of a deleted file whose uses are looked for.
const MOST_FUNCTIONS: usize = 200;

/// `is_missed` says whether the finding asks for a path.
pub fn advise(inquiry: &Inquiry, is_missed: impl Fn(&str) -> bool) -> Option<Advice> {
    let (former, file) = departed(inquiry).find(|(former, _)| is_missed(former))?;
    if !inquiry.has_file(&file.path) {
        return Some(deleted(inquiry, former, file));
    }
    let advice =
        Advice::blaming(format!("moved {former} to {}", file.path), departure(former), "the old path is still in use");
    Some(advice.with(following_all(inquiry).unwrap_or_default()))
}

/// A file that moved no longer finds what stood beside it.
pub fn left_behind(inquiry: &Inquiry, includer: &str, header: &str) -> Option<Advice> {
    let (former, _) = departed(inquiry).find(|(_, file)| file.path == includer)?;
    let beside = joined(folder_of(former), header);
    let advice = Advice::blaming(
        format!("moved {former} to {includer}"),
        departure(former),
        &format!("{header} is no longer beside it"),
    );
    inquiry.has_file(&beside).then(|| advice.with(following_all(inquiry).unwrap_or_default()))
}

fn departure(former: &str) -> Trace {
    Trace::Departed(former.to_owned())
}

fn departed<'a>(inquiry: &Inquiry<'a>) -> impl Iterator<Item = (&'a str, &'a ChangedFile)> {
    let files = inquiry.changed.iter().filter_map(|file| Some((file.former_path.as_deref()?, file)));
    files.filter(|(former, _)| !inquiry.has_file(former))
}

fn listings<'a>(inquiry: &Inquiry<'a>, former: &str) -> Vec<Mention<'a>> {
    let mentions = inquiry.project().into_iter().flat_map(|project| project.mentions());
    mentions
        .filter(|mention| {
            mention.names(former) && !mention.path().is_some_and(|path| inquiry.has_file(&path) && !mention.is_object())
        })
        .collect()
}

/// The build stops at the first of them, so all the moves are followed at once.
fn following_all(inquiry: &Inquiry) -> Option<Vec<Replacement>> {
    let moves: Vec<(&str, &str)> = departed(inquiry)
        .filter(|(_, file)| inquiry.has_file(&file.path))
        .map(|(former, file)| (former, &*file.path))
        .collect();
    let mut edits = Vec::new();
    for (former, path) in &moves {
        for mention in listings(inquiry, former) {
            edits.push(mention.replaced_by(&mention.spelling_of(former, path)?));
        }
    }
    let source = inquiry.source()?;
    let has_headers = moves.iter().any(|(former, _)| is_header(former));
    let may_include = |file: &&String| is_code(file) && (has_headers || moves.iter().any(|(_, path)| path == file));
    let in_code: Vec<Replacement> = source
        .files()
        .par_iter()
        .filter(may_include)
        .flat_map_iter(|file| respelled_includes(source, file, &moves))
        .collect();
    Some([edits, in_code].concat())
}

fn respelled_includes(source: &Tree, file: &str, moves: &[(&str, &str)]) -> Vec<Replacement> {
    let text = source.text(file).unwrap_or_default();
    let former_folder = folder_of(moves.iter().find(|(_, path)| *path == file).map_or(file, |(former, _)| former));
    let respelled = |include: &includes::Include| {
        let spelling = include.spelling;
        let was_beside = joined(former_folder, spelling);
        let has_moved = former_folder != folder_of(file);
        if source.file(&joined(folder_of(file), spelling)).is_some() {
            return None;
        }
        if include.is_quoted && has_moved && source.file(&was_beside).is_some() {
            return Some(relative_path(folder_of(file), &was_beside));
        }
        if let Some((_, path)) = moves.iter().find(|(former, _)| include.is_quoted && *former == was_beside) {
            return Some(relative_path(folder_of(file), path));
        }
        let (former, path) = moves.iter().find(|(former, _)| path_ends_with(former, spelling))?;
        let is_other_header = source.ending_with(spelling).iter().any(|other| other != path);
        (!is_other_header).then(|| relative_path(&former[..former.len() - spelling.len()], path))
    };
    includes::in_text(&text)
        .filter_map(|include| Some(Replacement::new(file, include.range.clone(), respelled(&include)?)))
        .collect()
}

fn deleted(inquiry: &Inquiry, former: &str, file: &ChangedFile) -> Advice {
    let deed = format!("deleted {former}");
    if let Some(name) = still_used(inquiry, file) {
        return Advice::blaming(
            deed,
            departure(former),
            &format!("{name} from it is still in use, so bring the file back"),
        );
    }
    let listed = listings(inquiry, former);
    if listed.is_empty() || is_header(former) && is_included(inquiry, former) {
        return Advice::blaming(
            deed,
            departure(former),
            "it is still asked for: bring it back, or remove what names it",
        );
    }
    let owner = Declaration::subject(listed[0].declaration);
    let edits: Option<Vec<Replacement>> = listed.iter().map(|mention| mention.removed()).collect();
    let is_known = !file.edits.is_empty();
    Advice::blaming(deed, departure(former), &format!("{owner} still lists it"))
        .with(edits.filter(|_| is_known).unwrap_or_default())
}

fn is_included(inquiry: &Inquiry, header: &str) -> bool {
    let includes_it =
        |text: String| includes::in_text(&text).any(|include| file_name(include.spelling) == file_name(header));
    inquiry.source().is_some_and(|source| {
        source.files().par_iter().filter(|file| is_code(file)).any(|file| source.text(file).is_some_and(includes_it))
    })
}

/// A function that the file defined, that other code calls, and that nothing defines now.
fn still_used(inquiry: &Inquiry, file: &ChangedFile) -> Option<String> {
    let text: String = file.edits.iter().flat_map(|edit| &edit.removed).map(|line| format!("{line}\n")).collect();
    let at_margin = text.lines().filter(|line| line.starts_with(is_name_character) && !line.starts_with("static"));
    let mut names: Vec<&str> = at_margin
        .filter_map(|line| line.split_once('(')?.0.trim_end().rsplit(|c| !is_name_character(c)).next())
        .take(MOST_FUNCTIONS)
        .collect();
    names.retain(|name| occurrences(name, "", &text).iter().any(|found| found.look == Look::Definition));
    let found = Names::new(&names)?.in_tree(inquiry.source()?, |found| found.is_function);
    let has = |index, look| found.iter().any(|found| found.name == index && found.look == look);
    (0..names.len())
        .find(|index| has(*index, Look::Use) && !has(*index, Look::Definition))
        .map(|index| names[index].to_owned())
}
