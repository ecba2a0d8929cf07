//! CMake's commands, and the edits of a target.

use super::tokens::{Shape, closing, tokens};
use super::{Declaration, Dialect, IncludeFolder, Project, Statement, llvm};
use crate::explain::edit::{Replacement, relative_path};
use crate::support::text::{contains_any, file_name};

const SCOPES: [&str; 3] = ["PRIVATE", "PUBLIC", "INTERFACE"];
/// Any other keyword has an underscore, which tells it from a name such as LLVM's component `MC`.
const SHORT_KEYWORDS: [&str; 9] =
    ["ALIAS", "DEPENDS", "DEPS", "IMPORTED", "OBJECT", "SHARED", "SOURCES", "SRCS", "STATIC"];

pub struct CMake;

impl Dialect for CMake {
    fn owns(&self, file: &str) -> bool {
        file_name(file) == "CMakeLists.txt" || file.ends_with(".cmake")
    }

    fn parse(&self, text: &str) -> Vec<Statement> {
        let tokens = tokens(text, b'"', b"()");
        let mut statements = Vec::new();
        let mut next = 0;
        while let [name, bracket, ..] = &tokens[next..] {
            next += 1;
            if name.shape != Shape::Bare || !bracket.is(b'(') {
                continue;
            }
            let end = closing(&tokens, next);
            let head = name.text(text).to_ascii_lowercase();
            let mut statement =
                Statement { head, range: name.range.start..tokens[end].range.end, ..Statement::default() };
            let mut list = "";
            for token in tokens[next..end].iter().filter(|token| token.nesting() == 0) {
                if starts_list(&statement, list, token.text(text)) {
                    list = token.text(text);
                }
                statement.words.push(token.word(text, list));
            }
            statements.push(statement);
            next = end + 1;
        }
        statements
    }

    fn separators(&self) -> (&'static str, &'static str) {
        (" ", "")
    }

    fn declares(&self, project: &Project, declaration: Declaration, target: &str) -> bool {
        let statement = declaration.statement;
        let kinds = ["library", "executable", "tool", "test", "target", "module", "utility", "example", "benchmark"];
        let is_declaring = statement.head.contains("add_") && contains_any(&statement.head, &kinds);
        is_declaring && statement.head != "add_test" && is_named(project, declaration, target)
    }

    fn link(&self, project: &Project, user: Declaration, name: &str, libraries: &[String]) -> Option<Vec<Replacement>> {
        let (mut edits, rest) = llvm::link(user, libraries);
        if !rest.is_empty() {
            edits.push(link_libraries(project, user, name, &rest));
        }
        Some(edits)
    }

    fn link_system(
        &self,
        project: &Project,
        user: Declaration,
        name: &str,
        libraries: &[String],
    ) -> Option<Replacement> {
        let spelled = |library: &String| if library == "dl" { "${CMAKE_DL_LIBS}".to_owned() } else { library.clone() };
        Some(link_libraries(project, user, name, &libraries.iter().map(spelled).collect::<Vec<_>>()))
    }

    fn include(&self, user: Declaration, name: &str, folder: IncludeFolder) -> Option<Replacement> {
        let path = match folder {
            IncludeFolder::Source(path) if !user.file.path.ends_with(".cmake") => {
                relative_path(user.file.folder(), path)
            }
            IncludeFolder::Source(path) => format!("${{PROJECT_SOURCE_DIR}}/{path}"),
            IncludeFolder::Build(path) => format!("${{CMAKE_BINARY_DIR}}/{path}"),
        };
        let command = format!("target_include_directories({name} PRIVATE {})", path.trim_end_matches('/'));
        Some(last_declaration(user).followed_by(&command))
    }

    fn wait_for(&self, user: Declaration, name: &str, generator: &str) -> Option<Replacement> {
        Some(match user.last_in("DEPENDS") {
            Some(last) => last.followed_by(&[generator.to_owned()]),
            None => last_declaration(user).followed_by(&format!("add_dependencies({name} {generator})")),
        })
    }

    fn exporter_of(&self, project: &Project, folder: &str) -> Option<String> {
        let calls = project.declarations().filter(|call| call.statement.head == "target_include_directories");
        let mut exported = calls.flat_map(Declaration::mentions).filter(|folder| {
            matches!(folder.word().list.as_str(), "PUBLIC" | "INTERFACE") && folder.word().text != folder.word().list
        });
        let call = exported.find(|mention| mention.path().as_deref() == Some(folder))?.declaration;
        Some(first_word_expanded(project, call).to_owned()).filter(|name| !name.contains('$'))
    }
}

fn starts_list(statement: &Statement, list: &str, word: &str) -> bool {
    let is_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    match statement.head.as_str() {
        "set" => statement.words.is_empty(),
        "list" => statement.words.len() == 1,
        _ if statement.words.is_empty() => false,
        // `LINK_LIBS PUBLIC` is still the list `LINK_LIBS`.
        _ if SCOPES.contains(&word) => list.is_empty() || SCOPES.contains(&list),
        _ => SHORT_KEYWORDS.contains(&word) || is_capitals && word.contains('_'),
    }
}

fn is_named(project: &Project, call: Declaration, target: &str) -> bool {
    first_word_expanded(project, call) == target || llvm::is_prefixed_name(call.statement, target)
}

/// Knows `${PROJECT_NAME}`, and a variable that the same file sets to one word.
fn first_word_expanded<'p>(project: &'p Project, call: Declaration<'p>) -> &'p str {
    let word = call.statement.first_word();
    let Some(variable) = word.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) else { return word };
    let earlier = call.file.declarations().rev().filter(|other| other.statement.range.end < call.statement.range.start);
    let top = project.file("CMakeLists.txt").into_iter().flat_map(|file| file.declarations());
    let value =
        earlier.chain(top).find_map(|other| match (other.statement.head.as_str(), &other.statement.words[..]) {
            ("project", [name, ..]) if variable == "PROJECT_NAME" => Some(name.text.as_str()),
            ("set", [name, value]) if name.text == variable => Some(value.text.as_str()),
            _ => None,
        });
    value.unwrap_or(word)
}

/// A target that is declared in both branches of an `if` exists for sure only after the `endif`.
fn last_declaration(user: Declaration) -> Declaration {
    let is_twin = |other: &Declaration| {
        other.statement.head == user.statement.head && other.statement.first_word() == user.statement.first_word()
    };
    let last = user.file.declarations().rfind(is_twin).filter(|last| last.statement.range != user.statement.range);
    let Some(last) = last else { return user };
    let mut later = user.file.declarations().filter(|other| other.statement.range.start > last.statement.range.start);
    later.find(|other| other.statement.head == "endif").unwrap_or(last)
}

fn link_libraries(project: &Project, user: Declaration, name: &str, libraries: &[String]) -> Replacement {
    if let Some(last) = user.last_in("LINK_LIBS") {
        return last.followed_by(libraries);
    }
    let is_link = |call: &Declaration| call.statement.head == "target_link_libraries";
    let calls: Vec<Declaration> =
        user.file.declarations().filter(is_link).filter(|call| is_named(project, *call, name)).collect();
    // A call that is indented further stands under a condition.
    let unconditional = calls.iter().filter(|call| call.indentation() == user.indentation());
    let mut ends = unconditional.filter_map(|call| call.mentions().next_back());
    if let Some(last) = ends.find(|last| last.word().list != "INTERFACE") {
        return last.followed_by(libraries);
    }
    // CMake forbids mixing the forms with and without a keyword on one target.
    let defines_macro = |call: Declaration| {
        matches!(call.statement.head.as_str(), "function" | "macro")
            && call.statement.first_word().eq_ignore_ascii_case(&user.statement.head)
    };
    let macro_file = project.files.iter().find(|file| file.declarations().any(defines_macro));
    let in_macro = macro_file.into_iter().flat_map(|file| file.declarations()).filter(is_link);
    // A loop may link the target by a variable.
    let own_line = user.statement.range.start;
    let later = user.file.declarations().filter(is_link).filter(|call| call.statement.range.start > own_line);
    let by_variable = in_macro.chain(later).filter(|call| call.statement.first_word().contains('$'));
    let example = calls.iter().copied().chain(by_variable).next();
    let is_plain = example.and_then(|call| call.statement.words.get(1)).is_some_and(|word| word.list.is_empty());
    let scope = if is_plain && !llvm::is_llvm_macro(user.statement) { "" } else { " PRIVATE" };
    last_declaration(user).followed_by(&format!("target_link_libraries({name}{scope} {})", libraries.join(" ")))
}
