//! Which findings come from one mistake, across files, tests, logs and compilers.

use super::sameness::{FEWEST_SPECIFIC_WORDS, hash, stable_text};
use super::{Finding, Kind, Symbol, wording};
use crate::support::text::{file_name, is_system_file};
use std::borrow::Cow;

/// Two files may each have an `i` of their own.
const LONGEST_LOCAL_NAME: usize = 2;

/// The identity of the mistake behind a finding. In doubt two findings are two mistakes, since a merge hides one.
pub fn cause_id(finding: &Finding) -> String {
    let mut facts = if finding.kind == Kind::OutOfDisk {
        Vec::new()
    } else if !finding.symbols.is_empty() {
        finding.symbols.iter().map(Symbol::linker_neutral_name).collect()
    } else if let Some(header) = &finding.header {
        vec![header.replace('\\', "/")]
    } else if !finding.tests.is_empty() {
        cause_of_test(finding)
    } else if let Some(check) = finding.check_name() {
        vec![check.to_owned()]
    } else {
        cause_in_message(finding)
    };
    facts.sort();
    facts.dedup();
    hash(finding.kind, &facts)
}

fn cause_of_test(finding: &Finding) -> Vec<String> {
    let reason = finding.reason();
    let is_vague = wording::is_vague(reason);
    let has_line = finding.location.as_ref().is_some_and(|place| place.line.is_some());
    let mut facts = vec![stable_text(reason, finding.kind)];
    if has_line && (is_vague || wording::is_assertion(reason)) {
        facts.push(finding.short_place());
    } else if is_vague {
        facts.push(finding.tests[0].name.clone());
    }
    facts
}

fn cause_in_message(finding: &Finding) -> Vec<String> {
    if finding.kind == Kind::CompileError
        && let Some(wording::Misuse { how, name, owner }) = wording::misuse(&finding.message)
    {
        let is_local = owner.is_empty() && name.len() <= LONGEST_LOCAL_NAME;
        let file = finding.location.as_ref().filter(|_| is_local).map_or("", |place| file_name(&place.file));
        return vec![format!("{how} {owner}::{name} {file}")];
    }
    if finding.kind == Kind::CompileError
        && finding.location.as_ref().is_some_and(|place| place.line.is_some())
        && let Some(complaint) = wording::complaint(&finding.message)
    {
        return vec![complaint.to_owned(), finding.short_place()];
    }
    let mut facts = vec![stable_text(wording::without_warning_flag(&finding.message), finding.kind)];
    if finding.location.is_some() {
        facts.push(finding.short_place());
    } else if finding.message.split(' ').count() < FEWEST_SPECIFIC_WORDS {
        facts.extend(finding.outputs.first().cloned());
    }
    facts
}

impl Symbol {
    /// Without parameters, which each platform spells its own way, and without the `_` that some put first.
    fn linker_neutral_name(&self) -> String {
        // These have no one name to pick out.
        if self.name.contains("operator") || self.name.contains(" for ") {
            return self.name.replace(' ', "");
        }
        wording::qualified_name(&self.name).trim_start_matches("__imp_").trim_start_matches('_').to_owned()
    }
}

impl Finding {
    /// The `cause_id`. A report that was stored before there was one has none, and is given none.
    pub fn cause(&self) -> Cow<'_, str> {
        if self.cause_id.is_empty() { cause_id(self).into() } else { self.cause_id.as_str().into() }
    }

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
