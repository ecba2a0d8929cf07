//! A file, a library or a variable that a build file names, and that is not there.

use super::alterations::{is_typo, restoring};
use super::renames::{Rename, in_edit};
use super::{Advice, Inquiry, Trace, moves, sources};
use crate::explain::build_files::{Mention, library_name};
use crate::explain::code::is_code;
use crate::explain::edit::{Replacement, folder_of, start_of_line};
use crate::support::text::{counted, extension, file_name, path_ends_with, stem};
use std::collections::HashSet;

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_-+./:".contains(character)
}

/// The words of the error, without the lines that quote a command or the build file.
struct Named<'a>(HashSet<&'a str>);

impl<'a> Named<'a> {
    fn in_output(inquiry: &Inquiry<'a>) -> Self {
        let words = inquiry.output().flat_map(|line| line.split(|character| !is_in_word(character)));
        Self(words.map(|word| word.trim_end_matches(['.', ':'])).filter(|word| !word.is_empty()).collect())
    }

    fn has_file(&self, path: &str) -> bool {
        let is_its_object = |word: &str| matches!(extension(word), "o" | "lo") && stem(word) == stem(path);
        self.0.iter().any(|word| file_name(word) == file_name(path) || is_its_object(word))
    }

    fn has(&self, name: &str) -> bool {
        let is_it = |word: &str| {
            path_ends_with(word, name) || word.starts_with("-l") && library_name(word) == library_name(name)
        };
        self.0.iter().any(|word| is_it(word))
    }
}

pub fn advise(inquiry: &Inquiry) -> Option<Advice> {
    inquiry.project()?;
    let named = Named::in_output(inquiry);
    moves::advise(inquiry, |path| named.has_file(path))
        .or_else(|| unlisted_source(inquiry))
        .or_else(|| replaced_word(inquiry, &named))
        .or_else(|| misspelt_file(inquiry, &named))
        .or_else(|| misspelt_library(inquiry, &named))
        .or_else(|| removed_statement(inquiry, &named))
}

fn unlisted_source(inquiry: &Inquiry) -> Option<Advice> {
    let name = inquiry.finding.facts.unlisted_source.as_deref()?;
    let (source, project) = (inquiry.source()?, inquiry.project()?);
    let mut files = source.ending_with(name);
    files.retain(|file| !project.mentions().any(|mention| mention.names(file)));
    let dropped = sources::dropped(inquiry);
    if files.iter().any(|file| dropped.iter().any(|other| other == file)) {
        return sources::restored(inquiry, &dropped, "");
    }
    let is_new = |file: &&str| inquiry.changed.iter().any(|changed| changed.path == *file);
    let file = files.iter().copied().find(is_new).or(files.first().copied().filter(|_| files.len() == 1))?;
    let siblings: Vec<String> =
        source.files().iter().filter(|other| folder_of(other) == folder_of(file)).cloned().collect();
    let (list, edit) = sources::listed_beside(inquiry, file, &siblings, None)?;
    let advice = if is_new(&file) {
        Advice::blaming(format!("added {file}"), Trace::Written, &format!("list it in {list}")).in_file(file)
    } else {
        Advice::words(format!("no target lists {file}; list it in {list}"))
    };
    Some(advice.with([edit]))
}

/// The change wrote one word for another, and the error names one of the two.
fn replaced_word(inquiry: &Inquiry, named: &Named) -> Option<Advice> {
    let project = inquiry.project()?;
    for changed in inquiry.changed {
        let Some(file) = project.file(&changed.path) else { continue };
        for edit in &changed.edits {
            let renames = in_edit(edit, is_in_word);
            let Some(Rename { old, new }) =
                renames.into_iter().find(|rename| named.has(rename.new) || named.has(rename.old))
            else {
                continue;
            };
            let lines = inquiry.undoing(&file.path, edit)?.range;
            let at = lines.start + file.text[lines].find(new)?;
            let undo = Replacement::new(&file.path, at..at + new.len(), old);
            if named.has(new) && !named.has(old) {
                let is_gone =
                    is_code(old) && inquiry.source()?.ending_with(old.trim_start_matches(['.', '/'])).is_empty();
                let deed = format!("wrote {new} for {old} in {}", file.path);
                let advice =
                    Advice::blaming(deed, Trace::renamed(old, new), "that name is not found").in_file(&file.path);
                return (!is_gone).then(|| advice.with([undo]));
            }
            return renamed_target(inquiry, old, new, &file.path);
        }
    }
    None
}

fn renamed_target(inquiry: &Inquiry, old: &str, new: &str, file: &str) -> Option<Advice> {
    let deed = format!("renamed {old} to {new} in {file}");
    let left: Vec<Mention> =
        inquiry.project()?.mentions().filter(|mention| mention.word().text.contains(old)).collect();
    let is_reference = |mention: &Mention| {
        let statement = mention.declaration.statement;
        mention.word().text == old
            && statement.head != "project"
            && (statement.is_wiring(mention.word()) || mention.is_subject())
    };
    let is_other_word = |mention: &Mention| !mention.word().text.split(|c| !is_in_word(c)).any(|word| word == old);
    let references: Vec<&Mention> = left.iter().filter(|mention| is_reference(mention)).collect();
    if !references.is_empty() && left.iter().all(|mention| is_reference(mention) || is_other_word(mention)) {
        let remedy = format!("{old} is left in {}", counted(references.len(), "place"));
        let edits = references.iter().map(|mention| mention.replaced_by(new));
        return Some(Advice::blaming(deed, Trace::renamed(old, new), &remedy).with(edits));
    }
    Some(Advice::blaming(deed, Trace::renamed(old, new), &format!("{old} is still in use, so rename it everywhere")))
}

/// A listed file is missing, and one that no list has is named almost the same, or the same in another folder.
fn misspelt_file(inquiry: &Inquiry, named: &Named) -> Option<Advice> {
    let (source, project) = (inquiry.source()?, inquiry.project()?);
    let is_generated = |path: &str| inquiry.workspace.graph().output_ending_with(file_name(path)).is_some();
    let mut listed = project.mentions().filter(|mention| is_code(&mention.word().text) || mention.is_object());
    listed.find_map(|mention| {
        let path = mention
            .path()
            .filter(|path| named.has(file_name(path)) && !inquiry.has_file(path) && !is_generated(path))?;
        let is_like = |file: &&String| {
            let is_same_kind = mention.is_object() && crate::support::text::is_source(file) || is_code(file);
            let is_near = is_typo(stem(file), stem(&path))
                && (mention.is_object() || extension(file) == extension(&path))
                || stem(file) == stem(&path)
                    && crate::support::text::is_source(file) == crate::support::text::is_source(&path);
            is_same_kind && (file_name(file) == file_name(&path) || folder_of(file) == folder_of(&path) && is_near)
        };
        let mut unlisted =
            source.files().iter().filter(is_like).filter(|file| !project.mentions().any(|other| other.names(file)));
        let file = unlisted.next().filter(|_| unlisted.next().is_none())?;
        let hint = format!("{} lists {path}, but the checkout has {file}, which no list has", mention.file().path);
        Some(Advice::words(hint).with([mention.replaced_by(&mention.spelling_of(&path, file)?)]))
    })
}

fn misspelt_library(inquiry: &Inquiry, named: &Named) -> Option<Advice> {
    let project = inquiry.project()?;
    let wanted: Vec<String> = named
        .0
        .iter()
        .filter(|word| word.starts_with("-l") || word.contains("::"))
        .map(|word| library_name(word))
        .collect();
    let is_wanted = |mention: &Mention| {
        mention.declaration.statement.is_wiring(mention.word())
            && !mention.is_subject()
            && wanted.contains(&library_name(&mention.word().text))
    };
    let links: Vec<Mention> = project.mentions().filter(is_wanted).collect();
    let written = &links.first()?.word().text;
    let prefix =
        if named.has(&format!("-lLLVM{written}")) && !named.0.contains(&*format!("-l{written}")) { "LLVM" } else { "" };
    let meant = project.target_names().find(|name| is_typo(name, &format!("{prefix}{written}")))?;
    let meant = meant.strip_prefix(prefix)?;
    let edits =
        links.iter().filter(|mention| mention.word().text == *written).map(|mention| mention.replaced_by(meant));
    Some(Advice::words(format!("nothing is called {written}, but the project has {meant}")).with(edits))
}

/// The change deleted the lines that set what the error names, or a part of the statement that fails.
fn removed_statement(inquiry: &Inquiry, named: &Named) -> Option<Advice> {
    let project = inquiry.project()?;
    let mut declarations = inquiry.removed_words();
    declarations.retain(|word| named.has(word.mention.declaration.subject()) && word.is_of_removed_statement());
    let subject = declarations.first().map(|word| word.mention.declaration.subject().to_owned());
    if let Some(subject) = subject {
        let remedy = "it is still in use: put it back, or remove its uses";
        let advice = Advice::blaming(format!("removed {subject}"), Trace::Removed(subject), remedy);
        return Some(advice.with(restoring(inquiry, &declarations, "")?.edits));
    }
    let (path, line) = inquiry.place()?;
    let file = project.file(path)?;
    let at = start_of_line(&file.text, line + 1)?;
    let failed = file.declarations().rfind(|declaration| declaration.statement.range.start < at)?;
    let mut words = inquiry.removed_words();
    words.retain(|word| word.is_from(failed));
    restoring(inquiry, &words, "")
}
