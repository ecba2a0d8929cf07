//! Tells which language a build is written in. Many projects have files of several.

use super::{Dialect, automake, bazel, cmake, gn, make, meson};
use crate::explain::tree::Tree;
use crate::model::Finding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    CMake,
    Gn,
    Meson,
    Automake,
    Make,
    Bazel,
}

impl Language {
    pub const ALL: [Self; 6] = [Self::CMake, Self::Gn, Self::Meson, Self::Automake, Self::Make, Self::Bazel];

    pub(super) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::CMake => &cmake::CMake,
            Self::Gn => &gn::Gn,
            Self::Meson => &meson::Meson,
            Self::Automake => &automake::Automake,
            Self::Make => &make::Make,
            Self::Bazel => &bazel::Bazel,
        }
    }

    /// A file at the top of the checkout, and one that configuring leaves at the top of the build folder.
    fn marks(self) -> (&'static str, &'static str) {
        match self {
            Self::CMake => ("CMakeLists.txt", "CMakeCache.txt"),
            Self::Gn => ("BUILD.gn", "build.ninja.d"),
            Self::Meson => ("meson.build", "meson-logs/meson-log.txt"),
            Self::Automake => ("Makefile.am", "config.status"),
            Self::Make => ("Makefile", "Makefile"),
            // Its files often stand beside those of another system, so only the log tells that it ran.
            Self::Bazel => ("", ""),
        }
    }

    /// Make and Automake leave no graph that can be read without running them.
    pub fn is_makefile(self) -> bool {
        matches!(self, Self::Make | Self::Automake)
    }

    pub fn of(finding: &Finding, source: &Tree, build: Option<&Tree>) -> Option<Self> {
        let is_in_source = |language: &Self| source.file(language.marks().0).is_some();
        let configured = |tree: &Tree| {
            let has_mark = |language: &Self| tree.file(language.marks().1).is_some();
            Self::ALL
                .into_iter()
                .filter(has_mark)
                .find(|language| *language != Self::Automake || is_in_source(language))
        };
        let only_one = || {
            let mut present = Self::ALL.into_iter().filter(is_in_source);
            present.next().filter(|_| present.next().is_none())
        };
        // A hand-written Makefile often only starts the real build, so it comes last.
        let generated = |tree: &Tree| configured(tree).filter(|language| *language != Self::Make);
        let by_tree = || build.and_then(generated);
        let by_source = || generated(source).or_else(only_one).or_else(|| configured(source));
        let has_makefiles = || source.files().iter().any(|file| make::Make.owns(file)).then_some(Self::Make);
        by_tree().or_else(|| Self::shown_by(finding)).or_else(by_source).or_else(has_makefiles)
    }

    fn shown_by(finding: &Finding) -> Option<Self> {
        let place = finding.location.as_ref().map_or("", |place| &place.file);
        let output = finding.outputs.first().map_or("", String::as_str);
        let generators = [Self::CMake, Self::Gn, Self::Meson, Self::Automake];
        generators.into_iter().find(|language| language.dialect().owns(place)).or(match output {
            _ if output.contains("CMakeFiles") => Some(Self::CMake),
            _ if output.contains(".p/") => Some(Self::Meson),
            _ if output.ends_with(".lo") || output.ends_with(".la") => Some(Self::Automake),
            _ => None,
        })
    }
}
