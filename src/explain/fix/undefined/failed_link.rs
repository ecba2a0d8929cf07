//! The link that failed: what goes into it, and which of its parts needs a symbol.

use crate::explain::fix::Inquiry;
use crate::explain::objects::{Lookup, is_archive, is_library, is_object, source_of_use};
use crate::model::Symbol;
use crate::support::text::{file_name, is_source, stem};

pub struct FailedLink<'c, 'a> {
    pub inquiry: &'c Inquiry<'a>,
    pub lookup: Option<Lookup<'c>>,
    pub target: Option<String>,
    /// The command's words, or else the inputs that the graph gives.
    words: Vec<&'a str>,
}

/// The target that lacks a library or a source.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct User {
    pub target: Option<String>,
    /// Its program or library, if the graph has it.
    pub output: Option<String>,
}

impl<'c, 'a> FailedLink<'c, 'a> {
    pub fn new(inquiry: &'c Inquiry<'a>, lookup: Option<Lookup<'c>>) -> Self {
        let from_log = inquiry.command().and_then(|command| command.split(" |").next());
        let from_graph = || inquiry.finding.outputs.first().map(|output| inquiry.workspace.graph().inputs_of(output));
        let words =
            from_log.map(|command| command.split_whitespace().collect()).or_else(from_graph).unwrap_or_default();
        Self { inquiry, lookup, target: inquiry.target(), words }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    pub fn has_file(&self, file: &str) -> bool {
        self.words.iter().any(|word| file_name(word) == file_name(file))
    }

    /// The last place at which the link names the library.
    pub fn position(&self, library: &str) -> Option<usize> {
        if !is_library(library) {
            return None;
        }
        let option = format!("-l{}", stem(library).trim_start_matches("lib"));
        self.words.iter().rposition(|word| file_name(word) == file_name(library) || *word == option)
    }

    pub fn has_objects_after(&self, position: usize) -> bool {
        self.words.iter().skip(position).any(|word| is_object(word) || is_source(word))
    }

    /// A library of the link that needs the symbol; of static ones, only one that comes after `position`.
    pub fn library_that_needs(&self, symbol: usize, position: Option<usize>) -> Option<&'a str> {
        let lookup = self.lookup.as_ref()?;
        let files = self.inquiry.workspace.build()?.files().iter().map(String::as_str);
        let mut linked =
            files.filter(|file| self.position(file) > position && (position.is_none() || is_archive(file)));
        linked.find(|file| lookup.is_needed_by(file, symbol))
    }

    /// The failed target, unless only one of its libraries needs the symbol.
    pub fn user_of(&self, symbol: usize) -> User {
        let workspace = self.inquiry.workspace;
        let output = self.inquiry.finding.outputs.first().filter(|output| workspace.graph().has_output(output));
        let own = User { target: self.target.clone(), output: output.cloned() };
        let (Some(output), Some(lookup)) = (output, &self.lookup) else { return own };
        let mut objects = workspace.graph().inputs_of(output).into_iter().filter(|input| is_object(input));
        if objects.any(|object| lookup.is_needed_by(object, symbol)) {
            return own;
        }
        match self.library_that_needs(symbol, None) {
            Some(library) => User { target: Some(workspace.target_of(library)), output: Some(library.to_owned()) },
            None => own,
        }
    }

    /// The file of the checkout that the linker names as using the symbol.
    pub fn source_that_uses(&self, symbol: &Symbol, candidates: &[String]) -> Option<String> {
        symbol.uses().find_map(|(site, _)| source_of_use(site, candidates).cloned())
    }
}
