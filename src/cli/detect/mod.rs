//! What a command can find out by itself in a git checkout.

mod build_dir;
pub mod project;
pub mod remote;
pub mod repository;

use super::args::Flags;
use crate::explain::{Generator, Span};
use std::path::{Path, PathBuf};

/// What the options leave open for `run`: from the project's defaults, or else from git and the command.
pub struct Detection {
    defaults: project::Defaults,
    /// Each option that was filled in, as it would be typed.
    used: Vec<String>,
}

impl Detection {
    /// Fills in the checkout and the change.
    pub fn before_build(flags: &mut Flags, defaults: project::Defaults, command: &[String]) -> Self {
        let mut detection = Self { defaults, used: Vec::new() };
        if flags.no_detect {
            return detection;
        }
        if flags.source.is_none() {
            let folder = flags.build_dir.clone().or_else(|| build_dir::of(command));
            flags.source = detection.defaults.source().or_else(|| checkout_of(folder.as_deref(), command));
            detection.note("--source", flags.source.as_deref().and_then(Path::to_str));
        }
        if let Some(source) = flags.source.as_deref().filter(|_| flags.since.is_none() && flags.diff.is_none()) {
            // A shallow clone, as CI has, may not reach the base. Nobody asked for it, so that is no warning.
            let reachable = || repository::base_branch(source).filter(|base| Span::since(base, source).is_ok());
            flags.since = detection.defaults.since.clone().or_else(reachable);
            detection.note("--since", flags.since.as_deref());
        }
        detection
    }

    /// Fills in the build folder, which the command may have made. Returns all that was filled in.
    pub fn after_build(mut self, flags: &mut Flags, command: &[String]) -> Vec<String> {
        if flags.build_dir.is_none() && !flags.no_detect {
            flags.build_dir = self.defaults.build_dir().or_else(|| build_dir::of(command));
            self.note("--build-dir", flags.build_dir.as_deref().and_then(Path::to_str));
        }
        self.used
    }

    fn note(&mut self, option: &str, value: Option<&str>) {
        self.used.extend(value.and_then(|value| shlex::try_join([option, value]).ok()));
    }
}

/// The one that the build folder was set up for, or else the one in which the command works.
fn checkout_of(build_dir: Option<&Path>, command: &[String]) -> Option<PathBuf> {
    let sources = build_dir.and_then(|folder| Generator::of(folder)?.sources_of(folder));
    let inside = sources.or(build_dir::workplace(command)).unwrap_or(".".into());
    Some(from_here(&repository::root(&inside).ok()?))
}

/// The shortest way to write a path that has no link in it.
pub fn from_here(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    if let Ok(inside) = path.strip_prefix(&here) {
        return if inside.as_os_str().is_empty() { ".".into() } else { inside.to_owned() };
    }
    match here.strip_prefix(path) {
        Ok(below) => below.components().map(|_| "..").collect(),
        Err(_) => path.to_owned(),
    }
}
