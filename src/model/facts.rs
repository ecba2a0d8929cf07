//! What the tools have read from a finding's text, so that no later stage needs their words.

use super::is_default;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FindingFacts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misuse: Option<Misuse>,
    /// A type or a library function that the compiler knows by its name alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_by_name_only: Option<Misuse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complaint: Option<Complaint>,
    /// The names in the code that a compiler's or an interpreter's message is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// The first line of source that is quoted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted_source: Option<String>,
    /// The end of the message, which names the flag that made a warning an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning_flag: Option<String>,
    /// The headers that the compiler proposes to include.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggested_headers: Vec<String>,
    /// The name of the linter's check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// What the messages of one mistake have in common, where each names another section or symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_cause: Option<String>,
    /// Set where the reason of a test or a command could be that of another mistake.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generic_reason: Option<GenericReason>,
    /// The name of a source that the build refuses, since no target lists it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted_source: Option<String>,
    /// The module of Python or Rust that is not found, as `shop.till`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_module: Option<String>,
    /// Only a missing declaration explains the error.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_declaration: bool,
    /// A file could not be opened, since it is not there.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_file: bool,
    /// The name belongs to a later standard of the language.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_later_standard: bool,
    /// It is about comments or white space.
    #[serde(skip_serializing_if = "is_default")]
    pub is_about_layout: bool,
    /// It comes from Microsoft's compiler or linker, or from one that stands in for it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_from_msvc: bool,
}

/// A mistake that shows wherever a name is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Misuse {
    pub how: Misused,
    pub name: String,
    /// The type or namespace that lacks the name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub owner: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Misused {
    NoMember,
    Undeclared,
    BadCall,
}

/// What is wrong with one line, which each compiler says in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Complaint {
    Semicolon,
    Parenthesis,
    Brace,
    Expression,
    Conversion,
    Redefinition,
    StaticAssertion,
    Access,
    Deleted,
    Operands,
    Override,
    Abstract,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum GenericReason {
    /// It says only that something failed, or what kind of check did.
    Vague,
    /// A check of the test's own, whose text means nothing away from its line.
    Assertion,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Test {
    pub name: String,
    /// The name without the project and the suite that the runner puts before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short_name: Option<String>,
    /// The path in its name, which starts where the runner looks for tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// That file holds the commands that the test runs, and its checks, in comments.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_script: bool,
    /// It is a share of a program's tests, whose name changes with their number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_shard: bool,
}

impl Test {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Drops what is not part of its name.
    pub fn keep_named_facts(&mut self) {
        for part in [&mut self.short_name, &mut self.file] {
            part.take_if(|part| !self.name.contains(part.as_str()));
        }
    }
}

impl FindingFacts {
    /// Drops each fact that holds a piece of text for which `is_kept` is false.
    pub fn keep_texts(&mut self, is_kept: impl Fn(&str) -> bool) {
        for misuse in [&mut self.misuse, &mut self.known_by_name_only] {
            misuse.take_if(|misuse| !is_kept(&misuse.name) || !is_kept(&misuse.owner));
        }
        for texts in [&mut self.names, &mut self.suggested_headers] {
            texts.retain(|text| is_kept(text));
        }
        for text in [
            &mut self.quoted_source, &mut self.warning_flag, &mut self.check, &mut self.shared_cause,
            &mut self.unlisted_source, &mut self.missing_module,
        ] {
            text.take_if(|text| !is_kept(text));
        }
    }
}

impl Misused {
    /// Its part in a `cause_id`.
    pub(super) fn id(self) -> &'static str {
        match self {
            Self::NoMember => "no member",
            Self::Undeclared => "undeclared",
            Self::BadCall => "bad call",
        }
    }
}

impl Complaint {
    /// Its part in a `cause_id`.
    pub(super) fn id(self) -> &'static str {
        match self {
            Self::Semicolon => "semicolon",
            Self::Parenthesis => "parenthesis",
            Self::Brace => "brace",
            Self::Expression => "expression",
            Self::Conversion => "conversion",
            Self::Redefinition => "redefinition",
            Self::StaticAssertion => "static assertion",
            Self::Access => "access",
            Self::Deleted => "deleted",
            Self::Operands => "operands",
            Self::Override => "override",
            Self::Abstract => "abstract",
        }
    }
}
