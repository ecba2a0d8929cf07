//! What the messages of gcc, clang and MSVC mean.

use crate::extractor::tools::helpers::misuse::{self, Form, Shape};
use crate::model::{Complaint, Misuse, Misused};
use crate::parser::prelude::*;
use crate::support::cxx_name::{bare_name, qualified_name};
use crate::support::text::push_new;

pub const DIALECT: Dialect = Dialect { read_finding, ..Dialect::PLAIN };

/// In a message that only a missing declaration explains, though it may not name what is missing.
const LACKS_DECLARATION: &[&str] = &["incomplete", "undefined template", "does not name a", "storage size of"];

/// What each compiler says in its own way of one line.
const COMPLAINTS: &[(Complaint, &[&str])] = &[
    (Complaint::Semicolon, &["expected ';'", "expected ',' or ';'", "missing ';'"]),
    (Complaint::Parenthesis, &["expected ')'", "missing ')'"]),
    (Complaint::Brace, &["expected '}'", "missing '}'"]),
    (Complaint::Expression, &["expected expression", "expected primary-expression"]),
    (
        Complaint::Conversion,
        &[
            "cannot convert", "could not convert", "invalid conversion", "no viable conversion", "cannot initialize",
            "conversion from '", "incompatible type",
        ],
    ),
    (Complaint::Redefinition, &["redefinition", "redeclaration", "conflicting declaration", "conflicting types"]),
    (Complaint::StaticAssertion, &["static assertion failed", "static_assert failed"]),
    (Complaint::Access, &["within this context", "is a private member", "is a protected member", "cannot access pr"]),
    (
        Complaint::Deleted,
        &["deleted function", "deleted constructor", "deleted copy constructor", "deleted member function"],
    ),
    (Complaint::Operands, &["no match for 'operator", "invalid operands", "binary '"]),
    (Complaint::Override, &["marked 'override'", "override specifier 'override'"]),
    (Complaint::Abstract, &["abstract class", "abstract type"]),
];

fn read_finding(finding: &mut Finding) {
    finding.facts.warning_flag = finding.message.rfind(" [-W").map(|space| finding.message[space + 1..].to_owned());
    if finding.kind == Kind::MissingHeader {
        finding.facts.is_from_msvc = is_from_msvc(finding);
    }
    if finding.kind != Kind::CompileError {
        return;
    }
    read_misuse(finding);
    let message = finding.message.replace(['‘', '’'], "'");
    let facts = &mut finding.facts;
    facts.known_by_name_only = known_by_name_only(&message);
    facts.complaint = COMPLAINTS.iter().find(|(_, phrases)| contains_any(&message, phrases)).map(|(what, _)| *what);
    facts.lacks_declaration = contains_any(&message, LACKS_DECLARATION);
    for text in finding.evidence.iter().map(|line| &line.text).chain([&message]) {
        facts.needs_later_standard |= text.contains("only available from");
        if contains_any(text, &["header", "include"])
            && let Some([header]) = pattern!(r"(?:header|include) (?:'|‘)?<([\w./]+)>").groups(text)
        {
            push_new(&mut facts.suggested_headers, header.to_owned());
        }
    }
}

fn read_misuse(finding: &mut Finding) {
    let forms: [Form; 8] = [
        (
            Shape::MemberThenOwner,
            &[" named "],
            pattern!(r"no (?:member|type|template) named '([^']+)' in (?:namespace )?'([^']+)'"),
        ),
        (Shape::MemberThenOwner, &["not a member"], pattern!(r"'([^']+)':? is not a member of '([^']+)'")),
        (
            Shape::MemberThenOwner,
            &["does not name"],
            pattern!(r"'([^']+)' in (?:namespace )?'([^']+)' does not name a"),
        ),
        (
            Shape::OwnerThenMember,
            &["no member"],
            pattern!(r"'([^']+)'(?: \{aka '[^']+'\})? has no member named '([^']+)'"),
        ),
        (
            Shape::Undeclared,
            &["declared", " not ", "undefined"],
            pattern!(
                r"'([^']+)'(?::? undeclared| was not declared in this scope| has not been declared| does not name a type",
                r"|: identifier not found| undefined; assuming extern)"
            ),
        ),
        (
            Shape::Undeclared,
            &["declar", " name"],
            pattern!(
                r"(?:undeclared (?:identifier|function)|unknown type name|implicit declaration of function",
                r"|no template named) '([^']+)'"
            ),
        ),
        (
            Shape::BadCall,
            &["function"],
            pattern!(
                r"(?:no matching (?:member )?function for call to|too (?:few|many) arguments to function) '([^']+)'"
            ),
        ),
        (
            Shape::BadCall,
            &["': "],
            pattern!(r"'([^']+)': (?:function does not take|no overloaded function takes|too (?:few|many) arguments)"),
        ),
    ];
    misuse::read(finding, &forms);
    if finding.facts.misuse.is_none() && finding.message.contains(" arguments to function call") {
        finding.facts.misuse = called_function(finding);
    }
}

/// clang names the function only in its note.
fn called_function(finding: &Finding) -> Option<Misuse> {
    let note = pattern!(r"note: '([^']+)' declared here");
    let [name] = finding.evidence.iter().find_map(|line| note.groups(&line.text))?;
    Some(Misuse { how: Misused::BadCall, name: bare_name(name), owner: String::new() })
}

fn known_by_name_only(message: &str) -> Option<Misuse> {
    if !contains_any(message, &["incomplete type", "undefined t", "library function"]) {
        return None;
    }
    let named = pattern!(r"(?:incomplete type|undefined (?:template|type)|library function) '([^']+)'");
    let of_variable = pattern!(r"(?:variable|aggregate) '([^']+) \w+' has");
    let [spelling] = named.groups(message).or_else(|| of_variable.groups(message))?;
    let owner = if qualified_name(spelling).starts_with("std::") { "std" } else { "" };
    Some(Misuse { how: Misused::Undeclared, name: bare_name(spelling), owner: owner.to_owned() })
}

/// Intel's compiler and nvcc write a place as MSVC does, on any system.
fn is_from_msvc(finding: &Finding) -> bool {
    let has_its_position = finding.location.as_ref().and_then(|place| place.line).is_some_and(|line| {
        finding.evidence.iter().any(|quoted| {
            contains_any(&quoted.text, &[&format!("({line},"), &format!("({line})")]) && !quoted.text.contains(".cu(")
        })
    });
    finding.message.starts_with("C1083") || has_its_position && !finding.message.contains("cannot open source")
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn the_callers_of_one_function_share_a_cause() {
        let cause_of = |caller: &str, function: &str| {
            let log = format!(
                "{caller}.c:4:9: error: too few arguments to function call, expected 2, have 1\n    4 | {function}(1);\n      |      ^\n\
    till.h:2:5: note: '{function}' declared here"
            );
            crate::model::cause_id(&failed(&log).findings[0])
        };
        assert_eq!(cause_of("cart", "add"), cause_of("shelf", "add"));
        assert_ne!(cause_of("cart", "add"), cause_of("shelf", "weigh"));
    }
}
