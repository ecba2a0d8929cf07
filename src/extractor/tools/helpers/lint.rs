//! What linters share: an entry of their list, and whether the build survived that list.

use super::formatter::Formatter;
use crate::parser::prelude::*;

/// A build that prints so many lines after a linter's list, and reports no failure, has survived it.
const LINES_UNTIL_SURVIVED: u64 = 30;
/// A count belongs to a list that ended no more than so many lines above it.
const LINES_UNTIL_COUNT: u64 = 100;

#[derive(Default)]
struct List {
    /// The position of the last entry.
    end: Option<u64>,
    /// The linter may have been told not to fail.
    is_advice: bool,
}

/// One entry of a linter's list, as it was printed.
#[derive(Clone, Copy, Default)]
pub struct Entry<'t> {
    pub file: &'t str,
    pub line: &'t str,
    pub column: &'t str,
    pub message: &'t str,
}

impl<'t> Entry<'t> {
    /// Splits `file:line[:column][:] message`, with no regex.
    pub fn split(text: &'t str) -> Option<Self> {
        let (place, message) = text.split_once(' ')?;
        let (front, last) = strip_number(place.strip_suffix(':').unwrap_or(place))?;
        let (file, line, column) = strip_number(front).map_or((front, last, ""), |(file, line)| (file, line, last));
        let is_file = file.contains(char::is_alphabetic) && !file.contains(['"', '\'', '`', '=']);
        is_file.then(|| Self { file, line, column, message: message.trim_ascii_start() })
    }

    pub fn of_file(file: &'t str, message: &'t str) -> Self {
        Self { file, message, ..Self::default() }
    }

    pub fn finding(self, line: Line) -> Finding {
        stated_by(line, Kind::LintError, self.message).located(self.file, self.line, self.column)
    }

    /// With the command that runs `program` on the file, if there is a program.
    pub fn checked_by(self, program: &'static [&'static str], line: Line) -> Finding {
        self.finding(line).rerun_on(Program::on_file(program), Some(self.file).filter(|_| !program.is_empty()))
    }

    pub fn formatted_by(self, formatter: &Formatter, line: Line) -> Finding {
        formatter.advise(self.finding(line), self.file)
    }
}

fn strip_number(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(':').filter(|(_, number)| split_digits(number).is_some_and(|(_, rest)| rest.is_empty()))
}

/// An entry on which the linter fails.
pub fn error(at: Cursor, finding: Finding, notes: &mut Notes) -> Option<Role> {
    notes.state::<List>().end = Some(at.position());
    notes.error(finding)
}

/// An entry of a linter that many builds run only for its advice, and that does not say whether it failed.
pub fn offence(at: Cursor, finding: Finding, notes: &mut Notes) -> Option<Role> {
    if !notes.is_followed_by::<List>() {
        let command = at.before().find(|line| contains_any(line.text(), &["flake8 ", "pylint ", "ruff "]));
        notes.state::<List>().is_advice = command.is_some_and(|line| line.text().contains("--exit-zero"));
        notes.follow::<List>(watch_for_survival);
    }
    let list = notes.state::<List>();
    list.end = Some(at.position());
    let strength = if list.is_advice { Strength::Specific } else { Strength::Known };
    notes.problem(finding, strength)
}

fn watch_for_survival(at: Cursor, notes: &mut Notes) -> Follow {
    let distance = at.position() - notes.state::<List>().end.unwrap_or_default();
    // Progress would cast doubt on another tool's error too.
    let follows_other_error = distance > 1 && at.before().next().is_some_and(|line| line.role() == Role::Diagnostic);
    if follows_other_error {
        return Follow::Stop;
    }
    if distance <= LINES_UNTIL_SURVIVED {
        return Follow::Pass;
    }
    notes.progress();
    Follow::Stop
}

/// For a line that counts errors, which is a linter's only if its list ended just above.
pub fn count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let list = notes.state::<List>();
    if at.position() - list.end? > LINES_UNTIL_COUNT {
        return None;
    }
    if list.is_advice { Some(Role::Context) } else { notes.failure() }
}
