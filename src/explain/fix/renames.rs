//! A name that the change replaced in some places and not in others.

use super::{Advice, Inquiry, Trace};
use crate::explain::code::{Look, Names, Occurrence, has_name, is_name_character, occurrences};
use crate::explain::diff::Edit;
use crate::explain::edit::Replacement;
use crate::support::text::{counted, extension};

/// A longer patch is a job for a refactoring tool.
const MOST_PLACES: usize = 100;
/// The lines of a larger edit are compared only in their order.
const MOST_LINE_PAIRS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rename<'e> {
    pub old: &'e str,
    pub new: &'e str,
}

/// The pairs of words in which an edit's lines differ, where one such pair is all that differs.
pub fn in_edit<'e>(edit: &'e Edit, is_in_word: fn(char) -> bool) -> Vec<Rename<'e>> {
    let words = |lines: &'e [String]| -> Vec<&'e str> {
        lines.iter().flat_map(|line| line.split(|c| !is_in_word(c))).filter(|word| !word.is_empty()).collect()
    };
    // A longer name may have made a formatter wrap the lines anew.
    if let Some(rename) = only_difference(&words(&edit.removed), &words(&edit.added)) {
        return vec![rename];
    }
    let (before, after): (Vec<_>, Vec<_>) =
        (edit.removed.chunks(1).map(words).collect(), edit.added.chunks(1).map(words).collect());
    if before.len() * after.len() > MOST_LINE_PAIRS {
        return before.iter().zip(&after).filter_map(|(old, new)| only_difference(old, new)).collect();
    }
    let changed = before.iter().filter(|old| !after.contains(old));
    changed
        .filter_map(|old| after.iter().filter(|new| !before.contains(new)).find_map(|new| only_difference(old, new)))
        .collect()
}

fn only_difference<'e>(before: &[&'e str], after: &[&'e str]) -> Option<Rename<'e>> {
    let mut differences =
        before.iter().zip(after).filter(|(old, new)| old != new).map(|(old, new)| Rename { old, new });
    let first = differences.next()?;
    (before.len() == after.len() && differences.all(|other| other == first)).then_some(first)
}

/// `missing` is the name that the compiler or the linker does not know: the old one or the new one.
pub fn advise(inquiry: &Inquiry, missing: &str, is_member: bool) -> Option<Advice> {
    let mut renames = inquiry.code_edits().flat_map(|(_, edit)| in_edit(edit, is_name_character));
    let Rename { old, new } = renames.find(|rename| rename.old == missing || rename.new == missing)?;
    let written = written_by_change(inquiry, new);
    let everywhere = Names::new(&[old, new])?.in_tree(inquiry.source()?, |_| true);
    let (left, of_new): (Vec<Occurrence>, Vec<Occurrence>) = everywhere.into_iter().partition(|found| found.name == 0);
    let undoing = || written.iter().map(|found| Replacement::new(&found.file, found.range.clone(), old));

    if written.iter().all(|found| found.look == Look::Use) && missing == new {
        let is_unknown = of_new.iter().all(|found| found.look == Look::Use);
        if !is_unknown || !super::alterations::is_typo(old, new) || written.is_empty() {
            return None;
        }
        let advice = Advice::blaming(
            format!("wrote {new} for {old}"),
            Trace::renamed(old, new),
            "nothing in the checkout declares that name",
        );
        return Some(advice.with(undoing()));
    }
    // A caller that turns to another function has renamed nothing: both are defined, or the new one replaces none.
    let is_defined = |places: &[Occurrence]| places.iter().any(|found| found.look == Look::Definition);
    let is_declared_anew = written.iter().any(|found| found.look != Look::Use && replaces(inquiry, found, old));
    if is_defined(&left) && is_defined(&of_new) && !replaces_a_definition(inquiry, &written, old) {
        return None;
    }
    // An enumerator looks like a use, but then so does every other place of the old name.
    let is_enumerator = written.iter().any(|found| crate::explain::code::is_header(&found.file))
        && left.iter().chain(&of_new).all(|found| found.look == Look::Use);
    if !is_declared_anew && !is_enumerator || left.is_empty() {
        return None;
    }
    // Where the new name is the one that is missing, more uses of it mend nothing.
    if missing == new && left.iter().all(|found| found.look == Look::Use) {
        return None;
    }
    let deed = format!("renamed {old} to {new}");
    // Later commits may have followed the rename in some of its uses.
    let home =
        written.iter().find(|found| found.look != Look::Use && replaces(inquiry, found, old)).or(written.first())?;
    let blaming = |remedy: &str| Advice::blaming(deed, Trace::renamed(old, new), remedy).in_file(&home.file);
    let left = if is_member { without_namesakes(inquiry, left) } else { left };
    if (1..=MOST_PLACES).contains(&left.len()) && is_one_thing(inquiry, old, is_member, &left, &written) {
        let remedy = format!("{old} is left in {}", counted(left.len(), "place"));
        let edits = left.iter().map(|found| Replacement::new(&found.file, found.range.clone(), new));
        return Some(blaming(&remedy).with(edits));
    }
    Some(blaming(&format!("rename its other uses too; there is no patch, as {old} may name other things")))
}

/// The edit that wrote this place took the old name away.
fn replaces(inquiry: &Inquiry, found: &Occurrence, old: &str) -> bool {
    inquiry.code_edits().any(|(file, edit)| {
        let has_old = |line: &String| has_name(line, old);
        file == found.file
            && (edit.line..edit.line + edit.added.len()).contains(&found.line)
            && edit.removed.iter().any(has_old)
    })
}

fn replaces_a_definition(inquiry: &Inquiry, written: &[Occurrence], old: &str) -> bool {
    written.iter().any(|found| found.look == Look::Definition && replaces(inquiry, found, old))
}

/// Where the name stands on the lines that the change added.
fn written_by_change(inquiry: &Inquiry, name: &str) -> Vec<Occurrence> {
    let mut written = Vec::new();
    for file in inquiry.changed.iter().filter(|file| crate::explain::code::is_code(&file.path)) {
        let is_added = |found: &Occurrence| {
            file.edits.iter().any(|edit| {
                let line = found.line.checked_sub(edit.line).and_then(|index| edit.added.get(index));
                line.is_some_and(|line| line.contains(name))
            })
        };
        let text = inquiry.text(&file.path).unwrap_or_default();
        written.extend(occurrences(name, &file.path, &text).into_iter().filter(is_added));
    }
    written
}

/// In C a member is reached only through `.` or `->`, so any other word of that name is a variable.
fn without_namesakes(inquiry: &Inquiry, mut places: Vec<Occurrence>) -> Vec<Occurrence> {
    places.retain(|found| {
        let is_access =
            |text: String| text.get(..found.range.start).is_some_and(|lead| lead.trim_end().ends_with(['.', '>']));
        let is_field = found.look != Look::Use && crate::explain::code::is_header(&found.file);
        extension(&found.file) != "c" || is_field || inquiry.text(&found.file).is_some_and(is_access)
    });
    places
}

/// Whether all that is left of the old name belongs to what was renamed.
fn is_one_thing(inquiry: &Inquiry, old: &str, is_member: bool, left: &[Occurrence], renamed: &[Occurrence]) -> bool {
    // The members of C++'s library, such as `size` and `first`, are declared nowhere in the checkout.
    let is_lowercase = !old.contains(|letter: char| letter.is_uppercase());
    let may_be_librarys = left.iter().any(|found| found.is_function) || matches!(old, "first" | "second");
    let is_failing = |found: &Occurrence| inquiry.place() == Some((&found.file, found.line));
    if is_member && is_lowercase && may_be_librarys && !left.iter().all(is_failing) {
        return false;
    }
    if left.iter().any(|found| found.qualifier == "std") {
        return false;
    }
    let count = |places: &[Occurrence], look| places.iter().filter(|found| found.look == look).count();
    [Look::Definition, Look::Declaration]
        .into_iter()
        .all(|look| count(left, look) == 0 || count(left, look) + count(renamed, look) == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renames(removed: &str, added: &str) -> Vec<String> {
        let lines = |text: &str| text.lines().map(str::to_owned).collect();
        let edit = Edit { line: 1, removed: lines(removed), added: lines(added) };
        in_edit(&edit, is_name_character).iter().map(|rename| format!("{}>{}", rename.old, rename.new)).collect()
    }

    #[test]
    fn a_rename_is_one_word_for_another_and_nothing_else() {
        assert_eq!(renames("int Sum(int a, int b);", "int Sum32(int a,\n  int b);"), ["Sum>Sum32"]);
        assert_eq!(renames("int Sum(int a);", "// Wider.\nint Sum32(int a);"), ["Sum>Sum32"]);
        assert!(renames("int Sum(int a);", "long Total(int a);").is_empty());
        assert!(renames("int Sum(int a);", "int Sum(int a, int b);").is_empty());
    }
}
