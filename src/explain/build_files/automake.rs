//! Automake's variables: `till_SOURCES`, `till_LDADD` and their like.

use super::{Declaration, Dialect, IncludeFolder, Project, Statement, make};
use crate::explain::edit::{Replacement, relative_path};
use crate::support::text::{extension, file_name, stem};

pub struct Automake;

impl Dialect for Automake {
    fn owns(&self, file: &str) -> bool {
        extension(file) == "am"
    }

    fn parse(&self, text: &str) -> Vec<Statement> {
        make::parse(text)
    }

    fn separators(&self) -> (&'static str, &'static str) {
        (" ", " \\")
    }

    /// Make names a program, a library, or an object: `src/cart.o`, or `src/till-cart.o` if `till` has flags of its own.
    fn declares(&self, _: &Project, declaration: Declaration, target: &str) -> bool {
        let Some(owner) = owner(declaration) else { return false };
        if !matches!(extension(target), "o" | "lo") {
            let tails = std::iter::once(target).chain(target.match_indices('/').map(|(at, _)| &target[at + 1..]));
            return tails.map(canonical).any(|name| name == owner);
        }
        let unit = stem(target).strip_prefix(&format!("{owner}-")).unwrap_or(stem(target));
        declaration.statement.words.iter().any(|word| stem(&word.text) == unit)
    }

    fn link(&self, project: &Project, user: Declaration, _: &str, libraries: &[String]) -> Option<Vec<Replacement>> {
        let spelled = |library: &String| {
            // libtool keeps the real `libtill.so` or `libtill.a` in `.libs`.
            let file = if library.contains(".libs/") {
                format!("{}.la", stem(library))
            } else {
                file_name(library).to_owned()
            };
            let listed = project.mentions().find(|mention| {
                mention.word().list.ends_with("LIBRARIES") && file_name(&mention.word().text) == file
            })?;
            Some(relative_path(user.file.folder(), &listed.path()?))
        };
        Some(vec![add_libraries(user, &libraries.iter().map(spelled).collect::<Option<Vec<_>>>()?)?])
    }

    fn link_system(&self, _: &Project, user: Declaration, _: &str, libraries: &[String]) -> Option<Replacement> {
        add_libraries(user, &libraries.iter().map(|name| format!("-l{name}")).collect::<Vec<_>>())
    }

    fn include(&self, user: Declaration, _: &str, folder: IncludeFolder) -> Option<Replacement> {
        let flag = match folder {
            IncludeFolder::Source(path) => format!("-I$(top_srcdir)/{path}"),
            IncludeFolder::Build(path) => format!("-I$(top_builddir)/{path}"),
        };
        let flags = [flag.trim_end_matches('/').to_owned()];
        let own = format!("{}_CPPFLAGS", owner(user)?);
        let variable = if is_set(user, &own) { &own } else { "AM_CPPFLAGS" };
        add(user, variable, &flags)
    }
}

/// `till` for `till_SOURCES`.
fn owner(declaration: Declaration<'_>) -> Option<&str> {
    declaration.statement.head.strip_suffix("_SOURCES")
}

fn canonical(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '@', "_")
}

fn is_set(user: Declaration, variable: &str) -> bool {
    user.file.statements.iter().any(|statement| statement.head == variable)
}

fn add_libraries(user: Declaration, items: &[String]) -> Option<Replacement> {
    let owner = owner(user)?;
    if owner.ends_with("_la") {
        return add(user, &format!("{owner}_LIBADD"), items);
    }
    let variable = format!("{owner}_LDADD");
    // A program's own variable replaces the general one.
    let general = (is_set(user, "LDADD") && !is_set(user, &variable)).then(|| "$(LDADD)".to_owned());
    add(user, &variable, &general.into_iter().chain(items.iter().cloned()).collect::<Vec<_>>())
}

fn add(user: Declaration, variable: &str, items: &[String]) -> Option<Replacement> {
    let Some(setting) = user.file.declarations().find(|other| other.statement.head == variable) else {
        return Some(user.followed_by(&format!("{variable} = {}", items.join(" "))));
    };
    Some(match setting.last_in(variable) {
        Some(last) => last.followed_by(items),
        None => Replacement::insertion(&user.file.path, setting.statement.range.end, format!(" {}", items.join(" "))),
    })
}
