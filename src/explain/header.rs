//! Where a missing header is, and why the compiler did not find it.

use super::build_files::Target;
use super::workspace::Workspace;
use crate::model::Finding;
use crate::text::{file_name, is_absolute, listed, normal_path, path_ends_with};

/// Further headers of the same name that a hint has room for.
const OTHERS_LISTED: usize = 2;

pub fn explain(workspace: &Workspace, finding: &Finding) -> Vec<String> {
    let Some(header) =
        finding.header.as_deref().map(normal_path).filter(|header| !is_absolute(header) && !header.starts_with(".."))
    else {
        return Vec::new();
    };
    let target = workspace.failed_target(finding);
    let edit = |word: &dyn Fn(&Target) -> String, otherwise: &str| target.as_ref().map_or(otherwise.to_owned(), word);
    let folder_of = |file: &str| file[..file.len() - header.len()].trim_end_matches('/').to_owned();
    let graph = workspace.graph();
    let generated = graph.output_ending_with(&header);
    if let Some(output) = generated
        && finding.outputs.first().and_then(|failed| graph.depends_on(failed, output)) == Some(false)
    {
        let action = graph.generator_of(output).map_or("add that dependency".to_owned(), |generator| {
            edit(&|target| target.depend_on(generator.clone()), "add that dependency")
        });
        return vec![format!(
            "{output} is generated, but the failed edge does not depend on the edge that makes it; {action}"
        )];
    }
    let in_source = workspace.source().map_or(&[][..], |source| source.files());
    let mut found: Vec<&String> = in_source.iter().filter(|file| path_ends_with(file, &header)).collect();
    // The copy nearest to the file that includes it is the likeliest.
    let includer = finding.location.as_ref().map_or(String::new(), |place| normal_path(&place.file));
    found.sort_by_key(|file| {
        std::cmp::Reverse(file.split('/').filter(|part| includer.split('/').any(|other| other == *part)).count())
    });
    if let Some(file) = found.first() {
        let folder = folder_of(file);
        let others =
            if found.len() > 1 { format!(" (also {})", listed(&found[1..], OTHERS_LISTED)) } else { String::new() };
        let action = edit(
            &|target| target.include_source_folder(&folder),
            &format!("add -I{} to the compiler's flags", if folder.is_empty() { "." } else { &folder }),
        );
        return vec![format!("the checkout has {file}{others}; {action}")];
    }
    let in_build = workspace
        .build()
        .into_iter()
        .flat_map(|build| build.files())
        .map(String::as_str)
        .find(|file| path_ends_with(file, &header));
    if let Some(file) = generated.or(in_build) {
        let action =
            edit(&|target| target.include_build_folder(&folder_of(file)), "add its folder to the include path");
        return vec![format!("the build tree has {file}; {action}")];
    }
    let lowercase = header.to_lowercase();
    let other_case = in_source.iter().find(|file| path_ends_with(&file.to_lowercase(), &lowercase));
    if let Some(file) = other_case {
        return vec![format!(
            "the checkout has {file}, which differs only in letter case; spell the include as the file is named"
        )];
    }
    if header.starts_with("sys/") {
        return Vec::new();
    }
    let same_name: Vec<_> = in_source.iter().filter(|file| file_name(file) == file_name(&header)).collect();
    match same_name[..] {
        [file] => vec![format!("the checkout has no {header}, but it has {file}; likely the header moved")],
        _ => Vec::new(),
    }
}
