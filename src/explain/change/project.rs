//! What the findings of one report need to know of the checkout. Each thing is read once, and only if it is asked for.

use super::programs::Manifest;
use crate::explain::workspace::Workspace;
use crate::support::text::{extension, file_name, is_absolute, is_source, normal_path, path_ends_with, stem};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Files whose `#include` lines are followed from one start.
const MOST_FILES_FOLLOWED: usize = 20_000;

pub struct Project<'w> {
    pub workspace: &'w Workspace,
    /// Positions in the checkout's list of files, in the order of the files' names.
    by_name: OnceCell<Vec<usize>>,
    includes: RefCell<HashMap<String, Rc<[String]>>>,
    compiled: OnceCell<Vec<String>>,
    manifest: OnceCell<Manifest>,
}

impl<'w> Project<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self {
            workspace,
            by_name: OnceCell::new(),
            includes: RefCell::default(),
            compiled: OnceCell::new(),
            manifest: OnceCell::new(),
        }
    }

    pub(super) fn manifest(&self) -> &Manifest {
        self.manifest.get_or_init(|| self.workspace.build().map(Manifest::read).unwrap_or_default())
    }

    pub(super) fn text(&self, path: &str) -> Option<String> {
        self.workspace.source()?.text(path)
    }

    fn has(&self, path: &str) -> bool {
        self.workspace.source().is_some_and(|source| source.file(path).is_some())
    }

    /// A relative path in a log may start in any folder, and an absolute one has the checkout before it.
    pub(super) fn is_same_file(&self, logged: &str, changed: &str) -> bool {
        if file_name(logged) != file_name(changed) {
            return false;
        }
        let logged = normal_path(logged);
        if is_absolute(&logged) {
            return path_ends_with(&logged, changed);
        }
        let logged = logged.trim_start_matches("../");
        logged == changed || path_ends_with(changed, logged) && !(self.has(logged) && self.has(changed))
    }

    /// The checkout's files whose paths end so.
    pub(super) fn ending_with(&self, tail: &str) -> Vec<&'w str> {
        let tail = normal_path(tail);
        self.named(file_name(&tail)).filter(|path| path_ends_with(path, tail.trim_start_matches("../"))).collect()
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'w str> {
        let files = self.workspace.source().map_or(&[][..], |source| source.files());
        let by_name = self.by_name.get_or_init(|| {
            let mut positions: Vec<usize> = (0..files.len()).collect();
            positions.sort_by_cached_key(|position| file_name(&files[*position]));
            positions
        });
        let first = by_name.partition_point(|position| file_name(&files[*position]) < name);
        let paths = by_name[first..].iter().map(|position| files[*position].as_str());
        paths.take_while(move |path| file_name(path) == name)
    }

    /// The checkout's path for one that a log or a build file spells; that spelling if it has none.
    pub(super) fn resolve(&self, spelled: &str) -> String {
        let path = normal_path(spelled);
        let whole = self.named(file_name(&path)).filter(|file| path_ends_with(&path, file));
        let longest = whole.max_by_key(|file| file.len());
        let only = || <[&str; 1]>::try_from(self.ending_with(&path)).ok().map(|[file]| file);
        longest.or_else(only).unwrap_or(&path).to_owned()
    }

    /// The files, and all that they include at any depth. A header that the checkout lacks stays as it is spelled.
    pub(super) fn with_includes(&self, files: &[String]) -> HashSet<String> {
        let mut found: HashSet<String> = files.iter().cloned().collect();
        let mut pending: Vec<String> = files.iter().rev().cloned().collect();
        for _ in 0..MOST_FILES_FOLLOWED {
            let Some(file) = pending.pop() else { break };
            let headers = self.includes_of(&file);
            pending.extend(headers.iter().filter(|header| found.insert((*header).clone())).cloned());
        }
        found
    }

    fn includes_of(&self, file: &str) -> Rc<[String]> {
        let read = || {
            let text = self.text(file).unwrap_or_default();
            text.lines().filter_map(included_name).flat_map(|name| self.headers_for(name, file)).collect()
        };
        self.includes.borrow_mut().entry(file.to_owned()).or_insert_with(read).clone()
    }

    /// The include path is not known, so every file of that name counts, unless one is beside the includer.
    fn headers_for(&self, name: &str, includer: &str) -> Vec<String> {
        let candidates = self.ending_with(name);
        let beside = normal_path(&format!("{includer}/../{name}"));
        if candidates.contains(&beside.as_str()) {
            vec![beside]
        } else if candidates.is_empty() {
            vec![name.to_owned()]
        } else {
            candidates.into_iter().map(str::to_owned).collect()
        }
    }

    /// The sources that this build compiles: by its graph, or else by the objects that it has left.
    pub(super) fn compiled(&self) -> &[String] {
        self.compiled.get_or_init(|| {
            let graph = self.workspace.graph();
            if !graph.is_empty() {
                return graph.compilations().map(|(source, _)| self.resolve(source)).collect();
            }
            let trees = self.workspace.build().into_iter().chain(self.workspace.source());
            let objects = trees.flat_map(|tree| tree.files()).filter(|file| matches!(extension(file), "o" | "obj"));
            // Automake puts the program's name and a dash before the source's.
            let stems: HashSet<&str> = objects.map(|object| stem(object)).flat_map(after_each_dash).collect();
            let files = self.workspace.source().map_or(&[][..], |source| source.files());
            files.iter().filter(|file| is_source(file) && stems.contains(stem(file))).cloned().collect()
        })
    }
}

/// The name, and what follows each dash in it.
pub(super) fn after_each_dash(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.match_indices('-').map(|(dash, _)| &name[dash + 1..]))
}

fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start().trim_start_matches('#').trim_start();
    let rest = crate::support::text::strip_any(directive, &["include", "import"])?.trim_start();
    rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}
