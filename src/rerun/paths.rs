//! Turns the paths of a log into the reader's. None leads out of the checkout or of a folder that the user named.

use super::{Invocation, Scene, Word};
use crate::model::Kind;
use crate::support::folder::{below, below_usual_root, is_in_git_folder, joined};
use crate::support::pattern::pattern;
use crate::support::text::{SANDBOX, is_absolute, normal_path, path_ends_with};

/// Whether a path leads no higher than where it starts, and can be read as nothing but a path.
pub(super) fn stays_inside(path: &str) -> bool {
    let normal = normal_path(path);
    let leaves = is_absolute(path) || normal.split('/').next() == Some("..") || is_in_git_folder(path);
    !leaves && !path.is_empty() && !path.starts_with(['-', '@', '~', '+']) && !path.contains("://")
}

impl Scene<'_> {
    /// A path of the log as the user reaches it.
    pub fn local(&self, path: &str) -> Option<Word> {
        // Some programs expand these themselves.
        if path.contains(['*', '`']) || path.contains("$(") || path.contains("${") {
            return None;
        }
        if !is_absolute(path) {
            let is_users = !self.wrapped.is_empty() && path.starts_with("..") && !is_in_git_folder(path);
            return (stays_inside(path) || is_users).then(|| Word(path.to_owned()));
        }
        let path = joined(".", path);
        if is_in_git_folder(&path) {
            return None;
        }
        // A stored command stays as it was written, for the machine that wrote it. A formatter's may write the file.
        if self.report.is_stored && self.finding.kind != Kind::LintError {
            return Some(Word(path));
        }
        if let Some(rest) = self.below_here(&path) {
            return Some(Word(if stays_inside(rest) { rest.to_owned() } else { format!("./{rest}") }));
        }
        if let Some(folder) = self.below_build_dir(&path) {
            return Some(folder);
        }
        let folder = format!("{path}/");
        // A sandbox is gone when its build ends.
        if SANDBOX.matches(&folder) {
            return None;
        }
        let source = self.trees.source_root();
        if !self.wrapped.is_empty() || source.is_some_and(|root| below(root, &path).is_some()) {
            return Some(Word(path));
        }
        let rest = joined(".", self.below_checkout(&folder)?);
        let checkout = source.map_or(".", |root| self.below_here(root).unwrap_or(root));
        stays_inside(&rest).then(|| Word(joined(checkout, &rest)))
    }

    fn below_here<'p>(&self, path: &'p str) -> Option<&'p str> {
        below(self.here, path).filter(|_| self.here.len() > 1)
    }

    /// The way from the other machine's checkout to a folder of it.
    fn below_checkout<'p>(&self, folder: &'p str) -> Option<&'p str> {
        let usual_checkout = pattern!(
            r"^(?:(?:/(?:home|Users)/(?:runner/work|travis/build)|/__w|[A-Z]:/a)/[^/]+/[^/]+",
            r"|(?:/builddir/build|/home/abuild/rpmbuild)/BUILD/(?:[^/]+-build/)?[^/]+",
            r"|/github/workspace|/<<PKGBUILDDIR>>)/"
        );
        let stated_root = self.report.build.source_root.as_deref().filter(|root| root.len() > 1);
        let below_stated = || below(&normal_path(stated_root?), folder);
        usual_checkout.after(folder).or_else(below_stated).or_else(|| below_usual_root(folder))
    }

    /// The longest end of the path that `--source` has, or else the path of the log.
    pub fn source_file(&self, file: &str) -> Option<Word> {
        let mut tails = file.match_indices('/').map(|(slash, _)| &file[slash + 1..]);
        let own = tails.find(|tail| self.trees.source_has(tail)).zip(self.trees.source_root());
        self.local(&own.map_or(file.to_owned(), |(tail, root)| joined(root, tail)))
    }

    /// `--build-dir`, as the user typed it.
    pub fn build_dir(&self) -> Option<Word> {
        Some(Word(joined(".", self.trees.named_build_dir()?))).filter(|folder| !folder.0.starts_with('-'))
    }

    /// A path of the log that lies in `--build-dir`, as the user reaches it.
    pub fn below_build_dir(&self, path: &str) -> Option<Word> {
        self.build_dir()?.join(below(self.trees.build_root()?, path)?)
    }

    /// The top of the build, from the user's own words if possible, else from the log's.
    /// `given` is the folder that the tool's command names, and `stated` the one that the tool says it entered.
    pub fn build_folder(&self, given: Option<(&Invocation, String)>, stated: Option<&str>) -> Option<Word> {
        self.named_folder(&given).or_else(|| self.local(&self.folder_in_log(given, stated)?))
    }

    /// The same for a folder that a generator made. One that lies outside the checkout on another machine has no
    /// counterpart that we know, so the command is one to run in the reader's own build folder.
    pub fn generated_folder(&self, given: Option<(&Invocation, String)>, stated: Option<&str>) -> Option<Word> {
        if let Some(folder) = self.named_folder(&given) {
            return Some(folder);
        }
        let folder = self.folder_in_log(given, stated)?;
        let can_stand_in = || !SANDBOX.matches(&format!("{folder}/")) && !super::stands_in_sources();
        self.local(&folder).or_else(|| can_stand_in().then(|| ".".into()))
    }

    fn named_folder(&self, given: &Option<(&Invocation, String)>) -> Option<Word> {
        let typed = given.as_ref().filter(|(command, _)| command.is_wrapped);
        typed.map(|(_, folder)| Word(folder.clone())).or_else(|| self.build_dir())
    }

    fn folder_in_log(&self, given: Option<(&Invocation, String)>, stated: Option<&str>) -> Option<String> {
        let written = self.setting.build_folder.clone();
        let from_command = given.map(|(_, folder)| folder);
        match stated {
            // Of the two spellings, the relative one holds on any machine.
            Some(stated) if is_absolute(stated) => {
                let is_foreign = self.wrapped.is_empty() && self.below_here(stated).is_none();
                from_command.filter(|folder| is_foreign && path_ends_with(stated, folder)).or(Some(stated.to_owned()))
            }
            // A script may have changed its folder unseen.
            _ if !self.wrapped.is_empty() => written.or(from_command.filter(|folder| is_absolute(folder))),
            Some(stated) => from_command.or(Some(joined(self.setting.directory.as_deref().unwrap_or("."), stated))),
            None => from_command.filter(|folder| folder != ".").or(written).or(Some(".".to_owned())),
        }
    }

    /// A folder of the log that lies in the build, whose top is `top` for the user and `stated_top` in the log.
    pub fn in_build(&self, folder: &str, top: &Word, stated_top: Option<&str>) -> Option<Word> {
        match stated_top.and_then(|stated| below(stated, folder)) {
            Some(rest) => top.join(rest),
            None => self.local(folder),
        }
    }
}

impl Word {
    /// A path below this folder.
    pub fn join(&self, rest: &str) -> Option<Self> {
        stays_inside(rest).then(|| Self(joined(&self.0, rest)))
    }

    /// The folder above one that is known to lie in the build.
    pub fn parent(&self) -> Self {
        Self(joined(&self.0, ".."))
    }
}
