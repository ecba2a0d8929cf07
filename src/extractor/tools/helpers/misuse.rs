//! Reads a misused name from a compiler's message, by a table of that compiler's forms.

use crate::model::{Finding, Kind, Misuse, Misused};
use crate::support::cxx_name::bare_name;
use crate::support::pattern::Pattern;
use crate::support::text::contains_any;

/// Words of which the message has one, so that few patterns are compiled, and the pattern. Every quote in it is `'`.
pub type Form<'f> = (Shape, &'f [&'f str], &'f Pattern);

/// What a pattern's groups hold.
#[derive(Clone, Copy)]
pub enum Shape {
    MemberThenOwner,
    OwnerThenMember,
    Undeclared,
    BadCall,
}

pub fn read(finding: &mut Finding, forms: &[Form]) {
    if finding.kind != Kind::CompileError || finding.facts.misuse.is_some() {
        return;
    }
    let message = finding.message.replace(['‘', '’', '`', '"'], "'");
    let mut likely = forms.iter().filter(|(_, words, _)| contains_any(&message, words));
    finding.facts.misuse = likely.find_map(|(shape, _, pattern)| {
        let (how, [name, owner]) = match shape {
            Shape::MemberThenOwner => (Misused::NoMember, pattern.groups(&message)?),
            Shape::OwnerThenMember => (Misused::NoMember, pattern.groups(&message).map(|[owner, name]| [name, owner])?),
            Shape::Undeclared => (Misused::Undeclared, pattern.groups(&message).map(|[name]| [name, ""])?),
            Shape::BadCall => (Misused::BadCall, pattern.groups(&message).map(|[name]| [name, ""])?),
        };
        Some(Misuse { how, name: bare_name(name), owner: bare_name(owner) })
    });
}
