//! Links through the modules of Python and Rust.

use super::Comparison;
use super::footprint::Footprint;
use super::project::Project;
use crate::explain::edit::{folder_of, joined};
use crate::support::pattern::pattern;
use crate::support::text::{extension, path_ends_with, push_new};

/// Modules that are followed from one failure.
const MOST_MODULES: usize = 2000;

pub fn is_module(path: &str) -> bool {
    matches!(extension(path), "py" | "rs")
}

pub fn function_named_in(line: &str) -> Option<&str> {
    pattern!(r"\b(?:def|fn) (\w+)[(<\[]").groups(line).map(|[name]| name)
}

/// The ends of the paths at which a module such as `shop.till` may lie.
fn paths_of(module: &str) -> [String; 4] {
    let path = module.replace('.', "/");
    [".py", "/__init__.py", ".rs", "/mod.rs"].map(|ending| format!("{path}{ending}"))
}

pub fn lost(comparison: &Comparison) -> Option<String> {
    let module = comparison.footprint.finding.facts.missing_module.as_ref()?;
    comparison.files().find_map(|file| {
        let former = file.former_path.as_ref()?;
        if !paths_of(module).iter().any(|path| path_ends_with(former, path)) {
            return None;
        }
        Some(if *former == file.path {
            format!("it deleted {former}, the missing module")
        } else {
            format!("it moved {former}, the missing module, to {}", file.path)
        })
    })
}

/// A traceback's frames are seldom the key lines of its passage.
pub fn frame(comparison: &Comparison) -> Option<String> {
    let lines = comparison.footprint.finding.evidence.iter();
    let mut paths = lines.flat_map(|line| line.text.split([' ', '"', ':', '(', ')'])).filter(|word| is_module(word));
    let file = paths.find_map(|path| comparison.changed(path))?;
    Some(format!("it touched {}, which has a frame of the failure", file.path))
}

pub fn imported(comparison: &Comparison) -> Option<String> {
    let modules = comparison.footprint.modules();
    let file = comparison.files().find(|file| modules.contains(&file.path))?;
    Some(format!("it touched {}, a module that {} can reach", file.path, modules.first()?))
}

/// The failing files, and then the modules of the checkout that they can use.
pub fn reached(footprint: &Footprint) -> Vec<String> {
    let project = footprint.project;
    let tests = footprint.finding.tests.iter().filter_map(|test| test.file.as_deref());
    let in_names = footprint.finding.tests.iter().filter_map(|test| test.name.split("::").next());
    let mut modules = Vec::new();
    for file in footprint.places.iter().map(|place| place.file.as_str()).chain(tests).chain(in_names) {
        if is_module(file) {
            push_new(&mut modules, project.resolve(file));
        }
    }
    if let Some(first) = modules.first().filter(|first| extension(first) == "rs") {
        let of_package = of_package(project, first);
        modules.extend(of_package.into_iter().take(MOST_MODULES));
        return modules;
    }
    let mut next = 0;
    while next < modules.len().min(MOST_MODULES) {
        imports_of(project, &modules[next]).into_iter().for_each(|module| push_new(&mut modules, module));
        next += 1;
    }
    modules
}

/// A test of a Cargo package links all of that package's library.
fn of_package(project: &Project, file: &str) -> Vec<String> {
    let mut package = folder_of(file);
    while !package.is_empty() && project.text(&joined(package, "Cargo.toml")).is_none() {
        package = folder_of(package);
    }
    let library = joined(package, "src") + "/";
    let files = project.workspace.source().map_or(&[][..], |source| source.files());
    files.iter().filter(|own| own.starts_with(&library) && extension(own) == "rs").cloned().collect()
}

fn imports_of(project: &Project, file: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for line in project.text(file).unwrap_or_default().lines() {
        let Some([parent, items]) = pattern!(r"^\s*(?:from\s+([\w.]+)\s+)?import\s+(.+)").groups(line) else {
            continue;
        };
        let dots = parent.len() - parent.trim_start_matches('.').len();
        for item in items.split(',').filter_map(|item| item.trim_start_matches([' ', '(']).split(' ').next()) {
            // Importing a module runs each package above it too.
            let mut module = if dots > 0 { joined(file, &"../".repeat(dots)) } else { String::new() };
            for part in parent.split('.').chain(item.split(['.', ')'])).filter(|part| !part.is_empty()) {
                module = joined(&module, part);
                let files = [".py", "/__init__.py"].map(|ending| project.ending_with(&format!("{module}{ending}")));
                modules.extend(files.concat().into_iter().map(str::to_owned));
            }
        }
    }
    modules
}
