//! `.buildtriage.toml`. A pull request can edit it, so nothing in it may lead out of the checkout.

use super::from_here;
use crate::cli::args::{Flags, parse_lines};
use crate::extractor::project_rules::{ProjectRules, WrittenDefaults};
use crate::support::folder::is_in_git_folder;
use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Component, Path, PathBuf};

const FILE: &str = ".buildtriage.toml";

#[derive(Default)]
pub struct Defaults {
    root: PathBuf,
    source: Option<PathBuf>,
    build_dir: Option<PathBuf>,
    pub since: Option<String>,
}

/// The checkout that a folder is in. It asks no git, since every start pays for it.
pub fn root_above(folder: &Path) -> Option<PathBuf> {
    folder.canonicalize().ok()?.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// Gives the options the file's rules and budget, where they have none. Returns its other defaults.
pub fn apply(flags: &mut Flags) -> Result<Defaults> {
    let root = root_above(flags.source.as_deref().unwrap_or(Path::new("."))).filter(|_| !flags.no_detect);
    let Some(root) = root.filter(|root| root.join(FILE).symlink_metadata().is_ok()) else {
        return Ok(Defaults::default());
    };
    let file = within(&root, Path::new(FILE)).filter(|file| file.is_file());
    let file = file.with_context(|| format!("{FILE} is no file of the checkout"))?;
    let WrittenDefaults { source, build_dir, since, lines } = ProjectRules::load(&file)?.defaults;
    for path in source.iter().chain(&build_dir) {
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let is_inside = within(&root, path).is_some() || !root.join(path).exists();
        ensure!(is_plain && is_inside, "{FILE}: {} is outside the checkout", path.display());
    }
    let lines = lines.map(|lines| parse_lines(&lines.to_string())).transpose();
    flags.lines = flags.lines.or(lines.map_err(|error| anyhow!("{FILE}: lines: {error}"))?);
    flags.rules.get_or_insert(file);
    Ok(Defaults { root, source, build_dir, since })
}

/// `None` if it is not there, or if a link leads it out of the checkout or into git's own files.
fn within(root: &Path, path: &Path) -> Option<PathBuf> {
    let real = root.join(path).canonicalize().ok()?;
    (!is_in_git_folder(&real.strip_prefix(root).ok()?.to_string_lossy())).then(|| from_here(&real))
}

impl Defaults {
    pub fn source(&self) -> Option<PathBuf> {
        within(&self.root, self.source.as_ref()?)
    }

    /// It is looked at when it is needed, since the build may make it.
    pub fn build_dir(&self) -> Option<PathBuf> {
        within(&self.root, self.build_dir.as_ref()?)
    }
}
