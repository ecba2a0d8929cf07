//! One word of a build file: the path that it stands for, and the edits of its list that all languages share.

use super::{BuildFile, Declaration, Language, Word, make};
use crate::explain::edit::{Replacement, before_on_line, folder_of, joined, relative_path};
use crate::support::text::{contains_any, extension, file_name, is_source, normal_path, path_ends_with, strip_any};

const OWN_FOLDER: &[&str] =
    &["${CMAKE_CURRENT_SOURCE_DIR}", "${CMAKE_CURRENT_LIST_DIR}", "$(srcdir)", "%D%", "%reldir%"];
const ROOT_FOLDER: &[&str] = &["${CMAKE_SOURCE_DIR}", "${PROJECT_SOURCE_DIR}", "$(top_srcdir)", "//"];

#[derive(Clone, Copy)]
pub struct Mention<'p> {
    pub declaration: Declaration<'p>,
    pub(super) index: usize,
}

impl<'p> Mention<'p> {
    pub fn word(self) -> &'p Word {
        &self.declaration.statement.words[self.index]
    }

    pub fn file(self) -> &'p BuildFile {
        self.declaration.file
    }

    /// The word as a path in the checkout, if no variable of unknown value is in it.
    pub fn path(self) -> Option<String> {
        let text = self.word().text.trim_start_matches("$<BUILD_INTERFACE:").trim_end_matches('>');
        let path = match strip_any(text, ROOT_FOLDER) {
            Some(rest) => joined("", rest),
            None => joined(self.file().folder(), strip_any(text, OWN_FOLDER).unwrap_or(text)),
        };
        (!path.contains('$')).then_some(path)
    }

    /// Whether the word stands for that file of the checkout. In a makefile an object stands for its source.
    pub fn names(self, file: &str) -> bool {
        let text = &self.word().text;
        let wanted = match file.rsplit_once('.') {
            Some((base, _)) if self.is_object() && is_source(file) => format!("{base}.{}", extension(text)),
            _ => file.to_owned(),
        };
        if file_name(text) != file_name(&wanted) {
            return false;
        }
        // A fragment that another file includes has its paths from that file's folder.
        let is_fragment = matches!(extension(&self.file().path), "cmake" | "gni" | "mk" | "inc");
        let tail = normal_path(self.after_variables());
        match self.path() {
            Some(path) if path == wanted || !is_fragment && self.after_variables() == text => path == wanted,
            _ => path_ends_with(&wanted, tail.trim_start_matches("../")),
        }
    }

    /// The name of the target or the variable that its statement is about.
    pub fn is_subject(self) -> bool {
        let takes_any_word =
            matches!(self.declaration.statement.head.as_str(), "include_directories" | "link_libraries");
        self.index < 2 && self.word().text == self.declaration.subject() && !takes_any_word
    }

    pub fn is_include_folder(self) -> bool {
        let (word, head) = (self.word(), &self.declaration.statement.head);
        word.text.starts_with("-I") || head.contains("include_dir") || word.list.contains("include_dir")
    }

    /// Unlike a file that a command, a property or an object's own rule names.
    pub fn is_in_list_of_files(self) -> bool {
        let head = &self.declaration.statement.head;
        match self.file().language {
            Language::CMake => !contains_any(head, &["propert", "source_group", "install", "custom_", "file", "if"]),
            Language::Make => {
                self.word().list != make::TARGETS && self.word().list != make::RECIPE && extension(head) != "o"
            }
            Language::Automake => head != "EXTRA_DIST",
            Language::Gn | Language::Meson | Language::Bazel => true,
        }
    }

    pub fn is_object(self) -> bool {
        self.file().language.is_makefile() && matches!(extension(&self.word().text), "o" | "lo")
    }

    fn after_variables(self) -> &'p str {
        let text = &self.word().text;
        let variables_end = text.rfind(['$', '%']).and_then(|at| Some(at + text[at..].find('/')? + 1));
        variables_end.map_or(text.strip_prefix("//").unwrap_or(text), |end| &text[end..])
    }

    /// How the list would spell the file `other`, given that this word stands for `own`.
    pub fn spelling_of(self, own: &str, other: &str) -> Option<String> {
        let text = &self.word().text;
        let tail = self.after_variables();
        let path = joined(folder_of(tail), &relative_path(folder_of(own), other));
        let path = match path.rsplit_once('.') {
            Some((base, _)) if self.is_object() => format!("{base}.{}", extension(text)),
            _ => path,
        };
        super::is_plain(&path).then(|| format!("{}{path}", &text[..text.len() - tail.len()]))
    }

    /// In the quotes that this word has.
    fn quoted_alike(self, text: &str) -> String {
        let word = self.word();
        let quote = if word.is_quoted { &self.file().text[word.range.start..=word.range.start] } else { "" };
        format!("{quote}{text}{quote}")
    }

    pub fn replaced_by(self, text: &str) -> Replacement {
        Replacement::new(&self.file().path, self.word().range.clone(), self.quoted_alike(text))
    }

    pub fn followed_by(self, items: &[String]) -> Replacement {
        let before = before_on_line(&self.file().text, self.word().range.start);
        let (inline, before_break) = self.file().language.dialect().separators();
        let separator = if before.trim().is_empty() { format!("{before_break}\n{before}") } else { inline.to_owned() };
        let text: String = items.iter().map(|item| format!("{separator}{}", self.quoted_alike(item))).collect();
        Replacement::insertion(&self.file().path, self.word().range.end, text)
    }

    /// With the separator on one side of it.
    pub fn removed(self) -> Option<Replacement> {
        let (words, text) = (&self.declaration.statement.words, &self.file().text);
        let own = &self.word().range;
        let is_separator =
            |gap: &str| gap.chars().all(|character| character.is_whitespace() || ",\\".contains(character));
        let previous = self.index.checked_sub(1).map(|index| words[index].range.end);
        let next = words.get(self.index + 1).map(|word| word.range.start);
        let range = match (previous, next) {
            (Some(end), _) if is_separator(&text[end..own.start]) => end..own.end,
            (_, Some(start)) if is_separator(&text[own.end..start]) => own.start..start,
            _ => return None,
        };
        Some(Replacement::new(&self.file().path, range, ""))
    }
}
