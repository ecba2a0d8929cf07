//! Finds where CMake or gn declares a target, and words an edit to it.

use super::tree::Tree;
use crate::text::{file_name, path_ends_with};
use regex::Regex;

pub struct Target {
    /// A gn label starts with `//`.
    pub name: String,
    pub declaration: Option<Declaration>,
}

pub struct Declaration {
    pub file: String,
    line: usize,
    /// `add_executable`, `source_set` and the like.
    function: String,
    /// For CMake the rest of the file, for gn the target's block.
    text: String,
}

impl Declaration {
    pub fn find(source: &Tree, target: &str) -> Option<Self> {
        let (pattern, files): (String, Vec<&String>) = match target
            .strip_prefix("//")
            .and_then(|label| label.split_once(':'))
        {
            Some((directory, name)) => {
                // LLVM keeps its gn files in a second tree, so the folder may have more above it.
                let wanted = format!("{directory}/BUILD.gn");
                let mut files: Vec<_> =
                    source.files().iter().filter(|file| path_ends_with(file, wanted.trim_start_matches('/'))).collect();
                files.sort_by_key(|file| file.len());
                (format!(r#"(?m)^[ \t]*(\w+)\("{}"\)"#, regex::escape(name)), files)
            }
            None => {
                let files = source
                    .files()
                    .iter()
                    .filter(|file| file_name(file) == "CMakeLists.txt" || file.ends_with(".cmake"));
                (
                    format!(
                        r#"(?m)^[ \t]*((?i:\w*add_\w*(?:library|executable|tool|unittest|target|module)\w*))\s*\(\s*"?{}["\s)]"#,
                        regex::escape(target)
                    ),
                    files.collect(),
                )
            }
        };
        let regex = Regex::new(&pattern).ok()?;
        files.into_iter().find_map(|file| {
            let text = source.text(file)?;
            let function = regex.captures(&text)?.get(1)?;
            let rest = &text[function.start()..];
            let own = if target.starts_with("//") { block(rest) } else { rest };
            Some(Self {
                file: file.clone(),
                line: 1 + text[..function.start()].matches('\n').count(),
                function: function.as_str().to_owned(),
                text: own.to_owned(),
            })
        })
    }
}

/// Up to the brace that closes the first one.
fn block(text: &str) -> &str {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == '}' && depth == 0
    };
    &text[..text.find(closes).unwrap_or(text.len())]
}

impl Target {
    fn is_gn(&self) -> bool {
        self.name.starts_with("//")
    }

    pub fn is_executable(&self) -> bool {
        self.declaration
            .as_ref()
            .is_some_and(|declaration| declaration.function.to_ascii_lowercase().contains("executable"))
    }

    pub fn link(&self, libraries: &[String]) -> String {
        // CMake forbids mixing the forms with and without a keyword on one target.
        let plain_call =
            Regex::new(&format!(r"(?i:target_link_libraries)\s*\(\s*{}\s+(\w+)", regex::escape(&self.name))).ok();
        let first_word = self
            .declaration
            .as_ref()
            .and_then(|declaration| Some(plain_call?.captures(&declaration.text)?[1].to_owned()));
        let is_plain = first_word.is_some_and(|word| !matches!(word.as_str(), "PRIVATE" | "PUBLIC" | "INTERFACE"));
        self.edit("deps", "target_link_libraries", if is_plain { "" } else { " PRIVATE" }, libraries)
    }

    pub fn depend_on(&self, target: String) -> String {
        self.edit("deps", "add_dependencies", "", &[target])
    }

    /// `path` is relative to the checkout.
    pub fn compile(&self, path: &str) -> String {
        self.edit("sources", "target_sources", " PRIVATE", &[self.source_path(path)])
    }

    pub fn include_source_folder(&self, path: &str) -> String {
        self.edit("include_dirs", "target_include_directories", " PRIVATE", &[self.source_path(path)])
    }

    pub fn include_build_folder(&self, path: &str) -> String {
        let root = if self.is_gn() { "$root_build_dir" } else { "${CMAKE_BINARY_DIR}" };
        self.edit(
            "include_dirs",
            "target_include_directories",
            " PRIVATE",
            &[format!("{root}/{path}").trim_end_matches('/').to_owned()],
        )
    }

    fn source_path(&self, path: &str) -> String {
        if self.is_gn() {
            return format!("//{path}");
        }
        let Some(declaration) = &self.declaration else { return format!("${{CMAKE_SOURCE_DIR}}/{path}") };
        let from: Vec<&str> = declaration.file.split('/').collect();
        let to: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let shared = from[..from.len() - 1].iter().zip(&to).take_while(|(a, b)| a == b).count();
        let parts: Vec<&str> =
            std::iter::repeat_n("..", from.len() - 1 - shared).chain(to[shared..].iter().copied()).collect();
        if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
    }

    /// Says where the line goes, and gives it on a line of its own.
    fn edit(&self, gn_list: &str, cmake_command: &str, scope: &str, items: &[String]) -> String {
        let place = self
            .declaration
            .as_ref()
            .map(|declaration| format!(" ({}:{})", declaration.file, declaration.line))
            .unwrap_or_default();
        if !self.is_gn() {
            let items: Vec<String> = items
                .iter()
                .map(|item| if item.contains([' ', '(', ')', '#']) { format!("\"{item}\"") } else { item.clone() })
                .collect();
            return format!(
                "add after the declaration of {0}{place}:\n{cmake_command}({0}{scope} {1})",
                self.name,
                items.join(" ")
            );
        }
        let has_list = |declaration: &Declaration| {
            declaration.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == gn_list)
        };
        let operator = if self.declaration.as_ref().is_none_or(has_list) { "+=" } else { "=" };
        let items: Vec<String> = items.iter().map(|item| format!("\"{item}\"")).collect();
        format!("add at the end of {}{place}:\n{gn_list} {operator} [ {} ]", self.name, items.join(", "))
    }
}
