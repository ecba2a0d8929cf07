//! Why a symbol is undefined, and the edit that fixes it if linking more will.

use super::build_files::Target;
use super::definitions::DefinitionPattern;
use super::objects::{DEFINITIONS_KEPT, Definition, Found, Lookup, Reach, is_archive, is_library, is_object};
use super::signature::{Likeness, Wanted};
use super::workspace::Workspace;
use crate::model::{FailedEdge, Finding, Symbol};
use crate::text::{clipped, counted, file_name, is_source, listed, push_new, stem};
use std::collections::HashMap;

const SYMBOLS_LOOKED_UP: usize = 200;
/// Each search of the source reads all of it.
const SOURCE_SEARCHES: usize = 3;
/// What a hint names, so that it stays a few lines long.
const LIBRARIES_LISTED: usize = 4;
const SYMBOLS_LISTED: usize = 3;
const NAME_BYTES: usize = 200;

pub fn explain(workspace: &Workspace, finding: &mut Finding, edge: Option<&FailedEdge>) -> Vec<String> {
    let wanted: Vec<Wanted> = finding.symbols.iter().take(SYMBOLS_LOOKED_UP).map(Wanted::new).collect();
    let lookup = workspace.build().and_then(|build| Lookup::new(build, &wanted));
    let found = lookup.as_ref().map(|lookup| search(lookup, wanted.len())).unwrap_or_default();
    let from_log = edge.filter(|edge| !edge.command_is_partial).and_then(|edge| edge.command.as_deref());
    let from_graph = finding.outputs.first().map(|output| workspace.graph().inputs_of(output).join(" "));
    let link_line = from_log.or(from_graph.as_deref()).unwrap_or("");
    let mut link = Link {
        workspace,
        lookup,
        link_line,
        target: workspace.failed_target(finding),
        advice: Advice::default(),
        targets: HashMap::new(),
    };
    for (index, symbol) in finding.symbols.iter_mut().take(SYMBOLS_LOOKED_UP).enumerate() {
        let mut definitions: Vec<&Definition> =
            found.definitions.iter().filter(|definition| definition.wanted == index).collect();
        // An umbrella library holds many others, so the smallest is the one that owns the symbol.
        definitions.sort_by_key(|found| {
            (
                found.likeness,
                found.reach,
                is_object(&found.file),
                workspace.graph().target_of(&found.file).is_none(),
                found.file_bytes,
            )
        });
        let same = definitions.iter().filter(|found| found.likeness == Likeness::Same);
        for found in same.take(DEFINITIONS_KEPT) {
            push_new(&mut symbol.defined_in, found.file.clone());
        }
        match definitions.first() {
            Some(best) => link.defined(symbol, best),
            None => link.not_built(symbol),
        }
    }
    link.hints(&found)
}

fn search(lookup: &Lookup, count: usize) -> Found {
    let mut found = lookup.in_libraries();
    let is_missing = |index| found.definitions.iter().all(|definition| definition.wanted != index);
    let missing: Vec<usize> = (0..count).filter(|index| is_missing(*index)).collect();
    if !missing.is_empty() {
        let more = lookup.in_objects();
        found
            .definitions
            .extend(more.definitions.into_iter().filter(|definition| missing.contains(&definition.wanted)));
        found.readable += more.readable;
        found.unreadable = found.unreadable.max(more.unreadable);
    }
    found
}

#[derive(Default)]
struct Advice {
    /// Each library to link, with the number of symbols that it defines.
    libraries: Vec<(String, usize)>,
    others: Vec<String>,
    nowhere: Vec<String>,
    source_searches: usize,
}

struct Link<'a> {
    workspace: &'a Workspace,
    lookup: Option<Lookup<'a>>,
    link_line: &'a str,
    target: Option<Target>,
    advice: Advice,
    targets: HashMap<String, (String, bool)>,
}

impl Link<'_> {
    /// The name of the target that makes the file, and whether it is an executable.
    fn owner(&mut self, file: &str) -> (String, bool) {
        let describe = |target: Target| (target.name.clone(), target.is_executable());
        self.targets.entry(file.to_owned()).or_insert_with(|| describe(self.workspace.target_of(file))).clone()
    }

    fn defined(&mut self, symbol: &Symbol, best: &Definition) {
        let (owner, is_executable) = self.owner(&best.file);
        let name = short(&symbol.name);
        let both = format!("wanted  {}\ndefined {}", symbol.name, best.name);
        let hint = match (best.likeness, best.reach) {
            (Likeness::Same, Reach::Hidden) => format!(
                "{owner} defines {name}, but it is hidden: {} does not export it; give it default visibility, and \
                    make sure that it is not static",
                file_name(&best.file)
            ),
            (Likeness::Same, Reach::Local) => {
                format!("{name} is not exported: {} defines it as static or in an anonymous namespace", best.file)
            }
            (Likeness::Same, _) if is_executable => {
                format!("{name} is compiled only into the executable {owner}; move it to a library that both link")
            }
            (Likeness::Same, _) if self.position(&best.file).is_some() => self.already_linked(best, &owner, &name),
            (Likeness::Same, _) if self.target.as_ref().is_some_and(|target| target.name == owner) => {
                format!("{} now defines {name}, so the tree is likely newer than the log", best.file)
            }
            (Likeness::Same, _) => return self.link_to(owner),
            (Likeness::HasCLinkage, _) => {
                format!("{owner} defines {} with C linkage, but the caller declares it without extern \"C\"", best.name)
            }
            (Likeness::HasCppLinkage, _) => format!(
                "{owner} defines {} with C++ linkage, but the caller wants the C name; define it as extern \"C\"",
                best.name
            ),
            (Likeness::OtherAbiTag, _) => format!(
                "{owner} has {name} with another ABI tag; build both with the same standard library and \
                    _GLIBCXX_USE_CXX11_ABI:\n{both}"
            ),
            (Likeness::OtherSignature, _) => format!(
                "{owner} has {name} with another signature, so linking it helps only if this tree is of another \
                    revision:\n{both}"
            ),
        };
        push_new(&mut self.advice.others, hint);
    }

    fn link_to(&mut self, library: String) {
        match self.advice.libraries.iter_mut().find(|(known, _)| *known == library) {
            Some((_, count)) => *count += 1,
            None => self.advice.libraries.push((library, 1)),
        }
    }

    /// The last place at which the link command names the library.
    fn position(&self, library: &str) -> Option<usize> {
        if !is_library(library) {
            return None;
        }
        let option = format!("-l{}", stem(library).trim_start_matches("lib"));
        let words: Vec<&str> = self.link_line.split(" |").next()?.split_whitespace().collect();
        words.iter().rposition(|word| file_name(word) == file_name(library) || *word == option)
    }

    /// GNU ld takes from an archive only what is undefined when it gets there.
    fn already_linked(&self, provider: &Definition, owner: &str, name: &str) -> String {
        let position = self.position(&provider.file);
        let mut archives = self
            .workspace
            .build()
            .into_iter()
            .flat_map(|build| build.files())
            .filter(|file| is_archive(file) && self.position(file) > position);
        let user = match &self.lookup {
            Some(lookup) if is_archive(&provider.file) => {
                archives.find(|file| lookup.is_needed_by(file, provider.wanted))
            }
            _ => None,
        };
        let first = file_name(&provider.file);
        let problem = "static libraries are in the wrong order";
        match user.map(|file| (file_name(file), self.workspace.target_of(file))) {
            Some((second, user)) if self.target.is_some() => {
                format!("{problem}: {first} comes before {second}, which needs it; {}", user.link(&[owner.to_owned()]))
            }
            Some((second, _)) => format!("{problem}: {first} comes before {second}, which needs it; name it after"),
            None if is_archive(first)
                && self
                    .link_line
                    .split_whitespace()
                    .skip(position.unwrap_or(0))
                    .any(|word| is_object(word) || is_source(word)) =>
            {
                format!("{problem}: {first} comes before the objects that need it; name it after them")
            }
            None => {
                format!("{first} defines {name} and is in the link already, so the tree is likely newer than the log")
            }
        }
    }

    fn not_built(&mut self, symbol: &Symbol) {
        self.advice.source_searches += 1;
        let source = if self.advice.source_searches <= SOURCE_SEARCHES { self.workspace.source() } else { None };
        let places = source
            .and_then(|source| Some(DefinitionPattern::of(symbol)?.search(source, is_source)))
            .unwrap_or_default();
        let name = short(&symbol.name);
        let hint = match places.iter().find(|(file, _)| !self.is_compiled(file)) {
            Some((file, line)) if self.workspace.build().is_none() => {
                format!("{file}:{line} likely defines {name}; --build-dir would show which library has it")
            }
            Some((file, line)) => {
                let edit = self.target.as_ref().map(|target| format!("; {}", target.compile(file))).unwrap_or_default();
                format!("{file}:{line} likely defines {name}, but no target compiles that file{edit}")
            }
            None if !places.is_empty() => format!(
                "{}:{} likely defines {name}, but no object in the tree has it: the file is not built yet, or an \
                    #if leaves it out",
                places[0].0, places[0].1
            ),
            None if symbol.name.starts_with("vtable for") => return,
            None => return self.advice.nowhere.push(name),
        };
        self.advice.others.push(hint);
    }

    fn is_compiled(&self, source: &str) -> bool {
        let is_its_object =
            |file: &String| is_object(file) && file_name(file).split('.').any(|part| part == stem(source));
        self.workspace.graph().compilations().any(|(file, _)| crate::text::path_ends_with(file, source))
            || self.workspace.build().into_iter().flat_map(|build| build.files()).any(is_its_object)
    }

    fn hints(self, found: &Found) -> Vec<String> {
        let Advice { mut libraries, others, nowhere, .. } = self.advice;
        let mut hints = Vec::new();
        if !libraries.is_empty() {
            libraries.sort();
            let sources: Vec<String> = libraries
                .iter()
                .map(|(library, count)| format!("{library} defines {}", counted(*count, "symbol")))
                .collect();
            let names: Vec<String> = libraries.into_iter().map(|(library, _)| library).collect();
            let action = self.target.map_or(format!("link {}", names.join(" and ")), |target| target.link(&names));
            hints.push(format!("{}; {action}", listed(&sources, LIBRARIES_LISTED)));
        }
        hints.extend(others);
        if !nowhere.is_empty() && found.readable > 0 {
            let unread = if found.unreadable > 0 {
                format!(" ({} could not be read)", counted(found.unreadable, "file"))
            } else {
                String::new()
            };
            hints.push(format!(
                "defined nowhere in the build tree{unread}: {}; the definition is missing, or is in \
                a library from outside",
                listed(&nowhere, SYMBOLS_LISTED)
            ));
        }
        hints
    }
}

/// Without its parameters.
fn short(name: &str) -> String {
    clipped(name.split_once('(').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(name), NAME_BYTES)
}
