//! Looks symbols up in the build tree's archives, shared libraries and objects.

use super::signature::{Likeness, Wanted};
use super::tree::Tree;
use crate::text::{extension, file_name};
use aho_corasick::AhoCorasick;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectKind, ObjectSymbol};
use rayon::prelude::*;
use std::collections::HashSet;

/// Of one symbol. An inline function can have a definition in every object.
pub const DEFINITIONS_KEPT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Linkable,
    /// In a shared library that does not export it.
    Hidden,
    /// `static`, or in an anonymous namespace.
    Local,
}

#[derive(Debug)]
pub struct Definition {
    /// Index of the wanted symbol.
    pub wanted: usize,
    pub likeness: Likeness,
    pub reach: Reach,
    pub name: String,
    pub file: String,
    pub file_bytes: usize,
}

pub fn is_archive(file: &str) -> bool {
    matches!(extension(file), "a" | "lib")
}

pub fn is_object(file: &str) -> bool {
    matches!(extension(file), "o" | "obj")
}

pub fn is_library(file: &str) -> bool {
    is_archive(file)
        || matches!(extension(file), "so" | "dylib" | "dll")
        || file_name(file).contains(".so.") && !file.ends_with(".TOC")
}

pub struct Lookup<'a> {
    build: &'a Tree,
    wanted: &'a [Wanted],
    identifiers: AhoCorasick,
}

/// What a search found, and how many files it could not read.
#[derive(Default)]
pub struct Found {
    pub definitions: Vec<Definition>,
    pub readable: usize,
    pub unreadable: usize,
}

impl<'a> Lookup<'a> {
    pub fn new(build: &'a Tree, wanted: &'a [Wanted]) -> Option<Self> {
        Some(Self {
            build,
            wanted,
            identifiers: AhoCorasick::new(wanted.iter().map(|wanted| &wanted.identifier)).ok()?,
        })
    }

    /// Reads only the index of each archive, which lists what it can link.
    pub fn in_libraries(&self) -> Found {
        self.search(is_library, true)
    }

    /// Also finds local symbols, at the price of reading every object.
    pub fn in_objects(&self) -> Found {
        self.search(|file| is_object(file) || is_archive(file), false)
    }

    fn search(&self, is_wanted: fn(&str) -> bool, use_index: bool) -> Found {
        let files: Vec<&String> =
            self.build.files().iter().filter(|file| is_wanted(file) && !file.contains("/CompilerId")).collect();
        let results: Vec<Option<Vec<Definition>>> =
            files.par_iter().map(|file| self.in_file(file, use_index)).collect();
        let readable = results.iter().flatten().count();
        Found {
            readable,
            unreadable: files.len() - readable,
            definitions: results.into_iter().flatten().flatten().collect(),
        }
    }

    fn in_file(&self, file: &str, use_index: bool) -> Option<Vec<Definition>> {
        let bytes = self.build.map(file)?;
        let mut definitions = Vec::new();
        let mut seen = HashSet::new();
        let mut consider = |mangled: &[u8], reach: Reach| {
            if !self.identifiers.is_match(mangled) || !seen.insert((mangled.to_vec(), reach as u8)) {
                return;
            }
            let mut indexes: Vec<usize> =
                self.identifiers.find_overlapping_iter(mangled).map(|hit| hit.pattern().as_usize()).collect();
            indexes.sort_unstable();
            indexes.dedup();
            for wanted in indexes {
                let compared = self.wanted[wanted].compare(&String::from_utf8_lossy(mangled));
                definitions.extend(compared.map(|(likeness, name)| Definition {
                    wanted,
                    likeness,
                    reach,
                    name,
                    file: file.to_owned(),
                    file_bytes: bytes.len(),
                }));
            }
        };
        let Ok(archive) = ArchiveFile::parse(&bytes[..]) else {
            return each_definition(&bytes, &mut consider).map(|()| definitions);
        };
        match archive.symbols().ok()? {
            Some(index) if use_index => {
                for symbol in index.map_while(Result::ok) {
                    consider(symbol.name(), Reach::Linkable);
                }
            }
            // A thin archive's members are files of their own, and are searched as such.
            _ => {
                for member in members(&archive, &bytes) {
                    // A member that is no object defines nothing.
                    let _ = each_definition(member, &mut consider);
                }
            }
        }
        Some(definitions)
    }

    /// Whether a member of the archive refers to the symbol without defining it.
    pub fn is_needed_by(&self, file: &str, wanted: usize) -> bool {
        let Some(bytes) = self.build.map(file) else { return false };
        let Ok(archive) = ArchiveFile::parse(&bytes[..]) else { return false };
        let wanted = &self.wanted[wanted];
        let is_it = |name: &str| {
            name.contains(&wanted.identifier)
                && wanted.compare(name).is_some_and(|(likeness, _)| likeness == Likeness::Same)
        };
        let mut objects = members(&archive, &bytes).filter_map(|member| object::File::parse(member).ok());
        objects.any(|object| object.symbols().any(|symbol| symbol.is_undefined() && symbol.name().is_ok_and(is_it)))
    }
}

fn members<'d>(archive: &ArchiveFile<'d>, bytes: &'d [u8]) -> impl Iterator<Item = &'d [u8]> {
    archive
        .members()
        .map_while(Result::ok)
        .filter(|member| !member.is_thin())
        .filter_map(move |member| member.data(bytes).ok())
}

fn each_definition(bytes: &[u8], consider: &mut impl FnMut(&[u8], Reach)) -> Option<()> {
    let object = object::File::parse(bytes).ok()?;
    let is_linked = object.kind() != ObjectKind::Relocatable;
    for symbol in object
        .dynamic_symbols()
        .chain(object.symbols())
        .filter(|symbol| !symbol.is_undefined() && symbol.kind() != object::SymbolKind::File)
    {
        let reach = match (is_linked, symbol.scope()) {
            (true, object::SymbolScope::Dynamic) => Reach::Linkable,
            (true, _) => Reach::Hidden,
            (false, _) if symbol.is_local() => Reach::Local,
            (false, _) => Reach::Linkable,
        };
        consider(symbol.name_bytes().unwrap_or_default(), reach);
    }
    Some(())
}
