//! Which findings come from one mistake, across files, tests, logs and compilers.

use super::sameness::{FEWEST_SPECIFIC_WORDS, hash, stable_text};
use super::{Finding, GenericReason, Kind, Misuse};
use crate::support::cxx_name::linker_neutral_name;
use crate::support::text::{file_name, is_system_file};

/// Two files may each have an `i` of their own.
const LONGEST_LOCAL_NAME: usize = 2;

/// The identity of the mistake behind a finding. In doubt two findings are two mistakes, since a merge hides one.
pub fn cause_id(finding: &Finding) -> String {
    let mut facts = if finding.kind == Kind::OutOfDisk {
        Vec::new()
    } else if !finding.symbols.is_empty() {
        finding.symbols.iter().map(|symbol| linker_neutral_name(&symbol.name)).collect()
    } else if let Some(header) = &finding.header {
        vec![header.replace('\\', "/")]
    } else if !finding.tests.is_empty() {
        cause_of_test(finding)
    } else if let Some(shared) = finding.facts.check.as_ref().or(finding.facts.shared_cause.as_ref()) {
        vec![shared.to_owned()]
    } else {
        cause_in_message(finding)
    };
    facts.sort();
    facts.dedup();
    hash(finding.kind, &facts)
}

fn cause_of_test(finding: &Finding) -> Vec<String> {
    let reason = finding.reason();
    let is_vague = finding.facts.generic_reason == Some(GenericReason::Vague);
    let has_line = finding.location.as_ref().is_some_and(|place| place.line.is_some());
    // A runner that cannot read its tests names each one's own file.
    let own_file = finding.tests[0].file.as_deref().map(file_name).filter(|name| name.contains('.') && !has_line);
    let words = reason.split(' ').filter(|word| own_file.is_none_or(|name| !word.contains(name)));
    let mut facts = vec![stable_text(&words.collect::<Vec<_>>().join(" "), finding.kind)];
    if has_line && finding.facts.generic_reason.is_some() {
        facts.push(finding.short_place());
    } else if is_vague {
        facts.push(finding.tests[0].name.clone());
    }
    facts
}

fn cause_in_message(finding: &Finding) -> Vec<String> {
    if finding.kind == Kind::CompileError
        && let Some(Misuse { how, name, owner }) = &finding.facts.misuse
    {
        let is_local = owner.is_empty() && name.len() <= LONGEST_LOCAL_NAME;
        let file = finding.location.as_ref().filter(|_| is_local).map_or("", |place| file_name(&place.file));
        return vec![format!("{} {owner}::{name} {file}", how.id())];
    }
    if finding.kind == Kind::CompileError
        && finding.location.as_ref().is_some_and(|place| place.line.is_some())
        && let Some(complaint) = finding.facts.complaint
    {
        return vec![complaint.id().to_owned(), finding.short_place()];
    }
    // Each compiler spells the flag in its own way.
    let without_flag = finding.facts.warning_flag.as_ref().and_then(|flag| finding.message.strip_suffix(flag));
    let mut facts = vec![stable_text(without_flag.unwrap_or(&finding.message), finding.kind)];
    if finding.location.is_some() {
        facts.push(finding.short_place());
    } else if finding.message.split(' ').count() < FEWEST_SPECIFIC_WORDS {
        facts.extend(finding.outputs.first().cloned());
    }
    facts
}

impl Finding {
    /// The folder, file and line, which every machine and compiler agrees on. In a system header, the user's line.
    fn short_place(&self) -> String {
        let Some(place) = &self.location else { return String::new() };
        let mut text = format!("{:?} {} {:?}", self.folder(), file_name(&place.file), place.line);
        if let Some(origin) = self.origin.as_ref().filter(|_| is_system_file(&place.file)) {
            text += &format!(" {} {:?}", file_name(&origin.file), origin.line);
        }
        text
    }
}
