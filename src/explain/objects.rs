//! Looks symbols up in the build tree's archives, shared libraries and objects.

use super::signature::{Likeness, Wanted};
use super::tree::Tree;
use crate::support::text::{extension, file_name, is_source, stem};
use aho_corasick::AhoCorasick;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectKind, ObjectSymbol, ReadCache, ReadRef};
use rayon::prelude::*;
use std::collections::HashSet;
use std::io::Read;

/// Of one symbol. An inline function can have a definition in every object.
pub const DEFINITIONS_KEPT: usize = 5;
/// Of a larger file only the tables are read. None is mapped, since a file that shrinks would then kill the process.
const WHOLE_FILE_BYTES: u64 = 8 << 20;
/// All that `gcc -flto` leaves in an object's symbol table.
const LTO_MARK: &[u8] = b"__gnu_lto_slim";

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
    pub file_bytes: u64,
}

pub fn is_archive(file: &str) -> bool {
    matches!(extension(file), "a" | "lib")
}

pub fn is_object(file: &str) -> bool {
    matches!(extension(file), "o" | "obj")
}

/// The one source that a linker means by the site of a use, which is its own name or its object's.
pub fn source_of_use<'f>(site: &str, candidates: &'f [String]) -> Option<&'f String> {
    let unit = file_name(site.trim_end_matches(')').rsplit('(').next()?).split(':').next()?;
    let is_it = |file: &&String| {
        let name = stem(file);
        is_source(file) && (stem(unit) == name || is_object(unit) && stem(unit).ends_with(&format!("-{name}")))
    };
    let mut same_name = candidates.iter().filter(is_it);
    same_name.next().filter(|_| same_name.next().is_none())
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
        let file_bytes = self.build.file(file)?.metadata().ok()?.len();
        let mut definitions = Vec::new();
        let mut seen = HashSet::new();
        let mut consider = |mangled: &[u8], reach: Option<Reach>| {
            let Some(reach) = reach else { return };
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
                    file_bytes,
                }));
            }
        };
        self.each_symbol(file, use_index, &mut consider)?;
        Some(definitions)
    }

    /// Whether the object or library refers to the symbol without defining it.
    pub fn is_needed_by(&self, file: &str, wanted: usize) -> bool {
        let wanted = &self.wanted[wanted];
        let is_it = |name: &str| {
            name.contains(&wanted.identifier)
                && wanted.compare(name).is_some_and(|(likeness, _)| likeness == Likeness::Same)
        };
        let mut is_needed = false;
        self.each_symbol(file, false, &mut |name, reach| {
            is_needed |= reach.is_none() && str::from_utf8(name).is_ok_and(is_it);
        });
        is_needed
    }

    /// `None` if the file cannot be read.
    fn each_symbol(&self, file: &str, use_index: bool, visit: &mut Visit) -> Option<()> {
        let mut file = self.build.open_file(file)?;
        if file.metadata().ok()?.len() > WHOLE_FILE_BYTES {
            return in_archive_or_object(&ReadCache::new(file), use_index, visit);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        in_archive_or_object(&bytes[..], use_index, visit)
    }
}

/// Takes a mangled name, and its reach unless it is undefined.
type Visit<'v> = dyn FnMut(&[u8], Option<Reach>) + 'v;

fn in_archive_or_object<'d>(data: impl ReadRef<'d>, use_index: bool, visit: &mut Visit) -> Option<()> {
    let Ok(archive) = ArchiveFile::parse(data) else { return in_object(data, visit) };
    match archive.symbols().ok()? {
        Some(index) if use_index => {
            for symbol in index.map_while(Result::ok) {
                visit(symbol.name(), Some(Reach::Linkable));
            }
        }
        // A thin archive's members are files of their own, and are searched as such.
        _ => {
            let members = archive.members().map_while(Result::ok).filter(|member| !member.is_thin());
            for member in members.filter_map(|member| member.data(data).ok()) {
                // A member that is no object defines nothing.
                let _ = in_object(member, visit);
            }
        }
    }
    Some(())
}

fn in_object<'d>(data: impl ReadRef<'d>, visit: &mut Visit) -> Option<()> {
    let object = object::File::parse(data).ok()?;
    let is_linked = object.kind() != ObjectKind::Relocatable;
    let symbols = object.dynamic_symbols().chain(object.symbols());
    for symbol in symbols.filter(|symbol| symbol.kind() != object::SymbolKind::File) {
        let name = symbol.name_bytes().unwrap_or_default();
        let reach = match (is_linked, symbol.scope()) {
            _ if name == LTO_MARK => return None,
            _ if symbol.is_undefined() => None,
            (true, object::SymbolScope::Dynamic) => Some(Reach::Linkable),
            (true, _) => Some(Reach::Hidden),
            (false, _) if symbol.is_local() => Some(Reach::Local),
            (false, _) => Some(Reach::Linkable),
        };
        visit(name, reach);
    }
    Some(())
}
