//! A declaration or a definition that the change deleted or altered.

use super::{Advice, Inquiry, Trace};
use crate::explain::code::{Look, Occurrence, has_name, occurrences};
use crate::explain::diff::Edit;
use crate::explain::edit::Replacement;
use crate::support::text::{clipped, flattened};

const SIGNATURE_BYTES: usize = 120;

/// The name where the lines declare or define it.
fn declared_in(lines: &[String], name: &str) -> Option<(Occurrence, String)> {
    if !lines.iter().any(|line| has_name(line, name)) {
        return None;
    }
    let text = lines.join("\n");
    let found = occurrences(name, "", &text).into_iter().find(|found| found.look != Look::Use)?;
    Some((found, text))
}

/// `needed` is the least that is missing: the linker wants a definition, the compiler only a declaration.
pub fn deleted(inquiry: &Inquiry, name: &str, needed: Look) -> Option<Advice> {
    let is_enough = |found: &Occurrence| needed != Look::Definition || found.look == Look::Definition;
    let deletions: Vec<(&str, &Edit, Occurrence)> = inquiry
        .code_edits()
        .filter(|(_, edit)| declared_in(&edit.added, name).is_none())
        .filter_map(|(file, edit)| Some((file, edit, declared_in(&edit.removed, name)?.0)))
        .collect();
    let (file, _, found) = deletions.iter().find(|(_, _, found)| is_enough(found))?;
    let has_moved = inquiry
        .code_edits()
        .filter_map(|(_, edit)| declared_in(&edit.added, name))
        .any(|(new, _)| new.look == found.look);
    if has_moved {
        return None;
    }
    let what = if found.look == Look::Definition { "definition" } else { "declaration" };
    let deed = format!("removed the {what} of {name} from {file}");
    // One line may have gone by mistake. More went on purpose, and what to do about the uses is their author's choice.
    let undone = match &deletions[..] {
        [(file, edit, _)] if edit.added.is_empty() && is_one_line(&edit.removed) => inquiry.undoing(file, edit),
        _ => None,
    };
    let remedy = "it is still in use: put it back, or remove its uses";
    Some(Advice::blaming(deed, Trace::Removed(name.to_owned()), remedy).in_file(file).with(undone))
}

fn is_one_line(lines: &[String]) -> bool {
    lines.iter().filter(|line| !line.trim().is_empty()).count() == 1
}

/// The lines of an edit up to the name, and from it on.
fn split_at_name(lines: &[String], name: &str) -> Option<(String, String)> {
    let text = lines.join("\n");
    let found = occurrences(name, "", &text).into_iter().next()?;
    let (lead, rest) = text.split_at(found.range.start);
    Some((flattened(lead), flattened(rest)))
}

/// What stands before a name, and what after it.
type AroundName = (String, String);

/// Each edit that touches a line on which the name is now declared or defined, with its text before and after.
fn rewritten<'a>(inquiry: &Inquiry<'a>, name: &str) -> Vec<(&'a str, &'a Edit, [AroundName; 2])> {
    let mut found = Vec::new();
    for (file, edit) in inquiry.code_edits() {
        let (Some(before), Some(after)) = (split_at_name(&edit.removed, name), split_at_name(&edit.added, name)) else {
            continue;
        };
        let lines = edit.line..edit.line + edit.added.len();
        let now = occurrences(name, file, &inquiry.text(file).unwrap_or_default());
        if now.iter().any(|found| found.look != Look::Use && lines.contains(&found.line)) {
            found.push((file, edit, [before, after]));
        }
    }
    found
}

/// The line of the edit that tells its commit: the new one with the name, or else the first new one.
fn new_head(edit: &Edit, name: &str) -> Option<Trace> {
    let new = || edit.added.iter().filter(|line| !edit.removed.contains(line));
    new().find(|line| has_name(line, name)).or(new().next()).cloned().map(Trace::Line)
}

/// Only what stands before the name differs: `static`, `inline`, `extern` or an export macro.
pub fn respecified(inquiry: &Inquiry, name: &str, effect: &str) -> Option<Advice> {
    let mut edits = rewritten(inquiry, name);
    edits.retain(|(_, _, [before, after])| before.0 != after.0 && before.1 == after.1);
    let (file, edit, [(before, _), (after, _)]) = edits.first()?;
    let only_in = |one: &str, other: &str| {
        one.split(' ').find(|word| !other.split(' ').any(|own| own == *word)).map(str::to_owned)
    };
    let (deed, is_slip) = match (only_in(before, after), only_in(after, before)) {
        (Some(word), None) => (format!("removed {word} from {name} in {file}"), true),
        (None, Some(word)) => (format!("made {name} {word} in {file}"), false),
        _ => return None,
    };
    let undone: Option<Vec<Replacement>> = edits.iter().map(|(file, edit, _)| inquiry.undoing(file, edit)).collect();
    let advice = Advice::blaming(deed, new_head(edit, name)?, effect).in_file(file);
    Some(advice.with(undone.filter(|_| is_slip).unwrap_or_default()))
}

/// What the callers should pass is their author's choice, so there is no patch.
pub fn with_other_signature(inquiry: &Inquiry, name: &str) -> Option<Advice> {
    let signature = |rest: &str| clipped(rest.split(['{', ';']).next().unwrap_or(rest).trim(), SIGNATURE_BYTES);
    let edits = rewritten(inquiry, name);
    let mut signatures =
        edits.iter().map(|(file, edit, [before, after])| (file, edit, signature(&before.1), signature(&after.1)));
    let (file, edit, before, after) = signatures.find(|(_, _, before, after)| before != after)?;
    let remedy = format!("its declaration, its definition and each call must agree:\nwas {before}\nnow {after}");
    let trace = new_head(edit, name)?;
    Some(Advice::blaming(format!("altered the signature of {name} in {file}"), trace, &remedy).in_file(file))
}
