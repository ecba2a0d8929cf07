//! What a generator leaves at the top of a build folder: its marks and the user's settings.

use crate::input::read_text;
use crate::support::pattern::pattern;
use crate::support::text::file_name;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    CMake,
    Gn,
    Meson,
    Autoconf,
}

const CMAKE_CACHE: &str = "CMakeCache.txt";
/// Of one build. A report is no place for a whole cache.
const MOST_SETTINGS: usize = 40;

impl Generator {
    /// Each leaves its mark even if it fails.
    pub fn of(folder: &Path) -> Option<Self> {
        let marks = [
            (CMAKE_CACHE, Self::CMake),
            ("args.gn", Self::Gn),
            ("meson-logs", Self::Meson),
            ("config.log", Self::Autoconf),
        ];
        marks.into_iter().find(|(mark, _)| folder.join(mark).exists()).map(|(_, generator)| generator)
    }

    /// The file from which it takes a folder's settings when it runs there again.
    pub fn settings_file(self) -> Option<&'static str> {
        match self {
            Self::CMake => Some(CMAKE_CACHE),
            Self::Gn => Some("args.gn"),
            Self::Meson | Self::Autoconf => None,
        }
    }

    /// What comes before the folder in the command that sets it up from that file.
    pub fn command(self) -> Option<&'static str> {
        match self {
            Self::CMake => Some("cmake"),
            Self::Gn => Some("gn gen"),
            Self::Meson => Some("meson setup"),
            Self::Autoconf => None,
        }
    }

    /// A file that the build tool sets the folder up again for, once it is newer than the build files.
    pub fn trigger(self) -> Option<&'static str> {
        if self == Self::Meson { Some("meson-private/coredata.dat") } else { self.settings_file() }
    }

    /// Its build files make an object again after any change to a header or a flag.
    pub fn tracks_all_inputs(self) -> bool {
        self != Self::Autoconf
    }

    /// The setting whose default a line of its build files states.
    pub fn setting_declared_in(self, line: &str) -> Option<&str> {
        let declaration = pattern!(r"(?i:option)\s*\(\s*(\w+)|(?i:set)\s*\(\s*(\w+)\s.*\bCACHE\b");
        let [option, variable] = declaration.groups(line).filter(|_| self == Self::CMake)?;
        Some(if option.is_empty() { variable } else { option })
    }

    /// The text of its settings file, less these settings.
    pub fn without_settings(self, text: &str, names: &[&str]) -> String {
        let is_kept = |entry: &&str| {
            let mut keys = entry.lines().filter_map(|line| line.split_once(':'));
            !keys.any(|(key, _)| names.contains(&key))
        };
        // An entry stands with its comment between two blank lines.
        text.split_inclusive("\n\n").filter(is_kept).collect()
    }

    /// The folder of sources that a build folder was set up for.
    pub fn sources_of(self, folder: &Path) -> Option<PathBuf> {
        let (file, entry) = match self {
            Self::CMake => (CMAKE_CACHE, pattern!(r"(?m)^CMAKE_HOME_DIRECTORY:INTERNAL=([^\r\n]+)")),
            Self::Meson => ("meson-logs/meson-log.txt", pattern!(r"(?m)^Source dir: ([^\r\n]+)")),
            Self::Gn | Self::Autoconf => return None,
        };
        entry.groups(&read_text(&folder.join(file)).ok()?).map(|[sources]| sources.into())
    }

    /// Those that most often tell one builder from another, as `NAME=value`.
    pub fn telling_settings(self, folder: &Path) -> Vec<String> {
        let text = self.settings_file().and_then(|file| read_text(&folder.join(file)).ok()).unwrap_or_default();
        let setting = match self {
            Self::CMake => pattern!(
                r"^(CMAKE_BUILD_TYPE|CMAKE_C(?:XX)?_(?:COMPILER|FLAGS|STANDARD)|BUILD_SHARED_LIBS|\w*(?:SANITIZE|SAN\b|ASSERTIONS|WERROR|_LTO)\w*):\w+=(.+)"
            ),
            _ => pattern!(r"^\s*(\w+)\s*=\s*([^#]+)"),
        };
        let spelled = |[name, value]: [&str; 2]| {
            let value = if name.ends_with("_COMPILER") { file_name(value) } else { value };
            format!("{name}={}", value.trim())
        };
        text.lines().filter_map(|line| setting.groups(line)).map(spelled).take(MOST_SETTINGS).collect()
    }
}
