//! Where a missing header is, and why the compiler did not find it.

use super::alterations::{dropped_wiring, is_typo, restoring};
use super::{Advice, Inquiry, Trace, moves};
use crate::explain::build_files::{IncludeFolder, Language, bazel, library_name};
use crate::explain::code::{includes, is_code};
use crate::explain::edit::{Replacement, folder_of, joined, shared_folders};
use crate::support::text::{file_name, is_absolute, listed, normal_path, path_ends_with};

/// Further headers of the same name that a hint has room for.
const OTHERS_LISTED: usize = 2;

struct Missing<'c, 'a> {
    inquiry: &'c Inquiry<'a>,
    header: String,
    includer: &'a str,
    target: Option<String>,
}

pub fn advise(inquiry: &Inquiry) -> Option<Advice> {
    let header = normal_path(inquiry.finding.header.as_deref()?);
    if inquiry.workspace.is_empty() || is_absolute(&header) {
        return None;
    }
    let includer = inquiry.finding.location.as_ref().map_or("", |place| &place.file);
    let beside = joined(folder_of(includer), &header);
    let moved = moves::advise(inquiry, |former| path_ends_with(former, &header) || former == beside);
    if let Some(advice) = moved.or_else(|| moves::left_behind(inquiry, includer, &header)) {
        return Some(advice);
    }
    let missing = Missing { inquiry, header, includer, target: inquiry.target() };
    missing
        .not_generated_yet()
        .or_else(|| missing.in_checkout())
        .or_else(|| missing.in_build_tree())
        .or_else(|| missing.misspelt())
        .or_else(|| missing.unwired(""))
}

impl Missing<'_, '_> {
    /// The folder that the include path needs in order to find `file`.
    fn root_of<'f>(&self, file: &'f str) -> &'f str {
        file[..file.len() - self.header.len()].trim_end_matches('/')
    }

    fn user(&self) -> &str {
        self.target.as_deref().unwrap_or("the target")
    }

    fn unwired(&self, reason: &str) -> Option<Advice> {
        restoring(self.inquiry, &dropped_wiring(self.inquiry, self.target.as_deref()), reason)
    }

    fn not_generated_yet(&self) -> Option<Advice> {
        let graph = self.inquiry.workspace.graph();
        let output = graph.output_ending_with(&self.header)?;
        if graph.depends_on(self.inquiry.finding.outputs.first()?, output)? {
            return None;
        }
        let problem = format!("{output} is generated, but {} does not wait for it", self.user());
        self.unwired(&format!("{problem}: ")).or_else(|| {
            let Some(generator) = graph.generator_of(output) else { return Some(Advice::words(problem)) };
            let edit = self.inquiry.project().zip(self.target.as_ref());
            let edit = edit.and_then(|(project, target)| project.wait_for(target, self.includer, &generator));
            Some(Advice::words(format!("{problem}; make it depend on {generator}")).with(edit))
        })
    }

    fn in_checkout(&self) -> Option<Advice> {
        let mut found = self.inquiry.source()?.ending_with(&self.header);
        // The copy nearest to the file that includes it is the likeliest.
        found.sort_by_cached_key(|file| std::cmp::Reverse(shared_folders(file, self.includer)));
        let (file, others) = found.split_first()?;
        let folder = self.root_of(file);
        let project = self.inquiry.project();
        let exporter = project.and_then(|project| project.exporter_of(folder));
        let exporter =
            exporter.filter(|library| Some(library_name(library)) != self.target.as_deref().map(library_name));

        let reason = format!("{file} came with that: ");
        let mut removed = self.inquiry.removed_words();
        removed.retain(|word| {
            let is_exporter =
                exporter.as_ref().is_some_and(|library| library_name(library) == library_name(word.text()));
            word.is_wiring()
                && !word.mention.is_subject()
                && (is_exporter || word.mention.path().as_deref() == Some(folder))
        });
        if let Some(advice) = restoring(self.inquiry, &removed, &reason).or_else(|| self.unwired(&reason)) {
            return Some(advice);
        }
        if let Some(advice) = self.miswritten_by_change() {
            return Some(advice);
        }
        if let Some(project) = project.filter(|project| project.language == Language::Bazel) {
            let (hint, edit) = bazel::declare_header(project, self.includer, file)?;
            return Some(Advice::words(hint).with(edit.filter(|_| others.is_empty())));
        }
        if !others.is_empty() {
            let places = listed(&found, OTHERS_LISTED + 1);
            return Some(Advice::words(format!(
                "the checkout has {places}; possibly {} needs one of their folders",
                self.user()
            )));
        }
        // A header for one platform is often missing on purpose on the others.
        let is_meant = self.header.contains('/') || self.is_quoted();
        let editable = project.zip(self.target.as_deref()).filter(|_| is_meant);
        if let Some(library) = exporter.filter(|library| !self.would_be_cycle(library)) {
            let edits = editable
                .and_then(|(project, target)| project.link(target, self.includer, std::slice::from_ref(&library)));
            let hint =
                format!("{file} belongs to {library}; link that to {}, which brings its headers too", self.user());
            return Some(Advice::words(hint).with(edits.unwrap_or_default()));
        }
        let edit = editable
            .and_then(|(project, target)| project.include(target, self.includer, IncludeFolder::Source(folder)));
        let shown = if folder.is_empty() { "the checkout's root" } else { folder };
        Some(
            Advice::words(format!("the checkout has {file}; add {shown} to the include path of {}", self.user()))
                .with(edit),
        )
    }

    fn would_be_cycle(&self, library: &str) -> bool {
        let graph = self.inquiry.workspace.graph();
        let outputs =
            graph.output_named(library).zip(self.target.as_deref().and_then(|target| graph.output_named(target)));
        outputs.is_some_and(|(library, user)| graph.depends_on(library, user) == Some(true))
    }

    fn is_quoted(&self) -> bool {
        let text = self.inquiry.text(self.includer).unwrap_or_default();
        includes::in_text(&text).any(|include| include.is_quoted && normal_path(include.spelling) == self.header)
    }

    fn in_build_tree(&self) -> Option<Advice> {
        let workspace = self.inquiry.workspace;
        let built = || workspace.build()?.ending_with(&self.header).first().copied();
        let file = workspace.graph().output_ending_with(&self.header).or_else(built)?;
        self.unwired(&format!("the build tree's {file} came with that: ")).or_else(|| {
            let edit = self.inquiry.project().zip(self.target.as_deref()).and_then(|(project, target)| {
                project.include(target, self.includer, IncludeFolder::Build(self.root_of(file)))
            });
            Some(
                Advice::words(format!(
                    "the build tree has {file}; add its folder to the include path of {}",
                    self.user()
                ))
                .with(edit),
            )
        })
    }

    /// The change respelled an include of a header that is still where it was.
    fn miswritten_by_change(&self) -> Option<Advice> {
        let source = self.inquiry.source()?;
        let spellings = |lines: &[String]| -> Vec<String> {
            lines.iter().filter_map(|line| Some(normal_path(includes::in_line(line)?.spelling))).collect()
        };
        let mut edits = self
            .inquiry
            .code_edits()
            .filter(|(file, edit)| *file == self.includer && spellings(&edit.added).contains(&self.header));
        let former = spellings(&edits.next()?.1.removed).into_iter().find(|former| {
            let is_alike = file_name(former) == file_name(&self.header) || is_typo(former, &self.header);
            is_alike
                && *former != self.header
                && (includes::resolved(source, self.includer, former).is_some() || is_typo(former, &self.header))
        })?;
        let deed = format!("wrote {} for {former}", self.header);
        let trace = Trace::renamed(file_name(&former), file_name(&self.header));
        let advice = Advice::blaming(deed, trace, "no header is found by that name").in_file(self.includer);
        Some(advice.with(self.respelled(&former)))
    }

    fn respelled(&self, spelling: &str) -> Vec<Replacement> {
        let text = self.inquiry.text(self.includer).unwrap_or_default();
        let own = includes::in_text(&text).filter(|include| normal_path(include.spelling) == self.header);
        own.map(|include| Replacement::new(self.includer, include.range, spelling)).collect()
    }

    fn misspelt(&self) -> Option<Advice> {
        if let Some(advice) = self.miswritten_by_change() {
            return Some(advice);
        }
        let (files, header) = (self.inquiry.source()?.files(), &self.header);
        let tail = |file: &'_ str| -> String {
            let parts: Vec<&str> = file.split('/').collect();
            parts[parts.len().saturating_sub(header.split('/').count())..].join("/")
        };
        let headers = || files.iter().filter(|file| is_code(file));
        if let Some(file) = headers().find(|file| tail(file).eq_ignore_ascii_case(header)) {
            let hint = format!("the checkout has {file}, which differs only in letter case");
            return Some(Advice::words(hint).with(self.respelled(&tail(file))));
        }
        let is_own = self.is_quoted();
        if let [file] = headers().filter(|file| is_own && is_typo(&tail(file), header)).collect::<Vec<_>>()[..] {
            let is_new_line = self
                .inquiry
                .code_edits()
                .any(|(path, edit)| path == self.includer && edit.added.iter().any(|line| line.contains(header)));
            let edits = if is_new_line { self.respelled(&tail(file)) } else { Vec::new() };
            return Some(Advice::words(format!("the checkout has no {header}; possibly {file} is meant")).with(edits));
        }
        match self.inquiry.source()?.ending_with(file_name(header))[..] {
            [file] if !header.starts_with("sys/") => {
                Some(Advice::words(format!("the checkout has no {header}, but it has {file}; likely the header moved")))
            }
            _ => None,
        }
    }
}
