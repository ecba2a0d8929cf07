//! The kernel test robot's mail, in which `>>` marks what a patch has brought.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "notification/kernel-robot",
    fit: Fit::Markup,
    literals: &["(new ones prefixed by", "smatch warnings:"],
    examples: &[
        gives(
            "All errors (new ones prefixed by >>):\n   fs/a.c:1:2: error: old\n>> fs/b.c:3:4: error: new",
            Kind::CompileError,
            "new",
        )
        .at("fs/b.c:3:4"),
        gives(
            "All warnings (new ones prefixed by >>):\n>> fs/b.c:3:4: warning: unused",
            Kind::CompileError,
            "warning: unused",
        )
        .at("fs/b.c:3:4"),
        gives(
            "All errors (new ones prefixed by >>):\n   LLVM ERROR: out of memory\n>> sh: line 1: 9 Aborted ld.lld",
            Kind::OutOfMemory,
            "LLVM ERROR: out of memory",
        ),
        gives("smatch warnings:\nfs/b.c:3 put() warn: no lock", Kind::LintError, "put() warn: no lock").at("fs/b.c:3"),
    ],
    read: Reading::With(read_heading),
}]);

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Ended,
    Build,
    /// Of sparse, Coccinelle or the like.
    Checker,
    /// smatch's, which has no marks.
    AllNew,
}

#[derive(Default)]
struct Mail {
    list: List,
    has_begun: bool,
    quote_depth: u16,
    /// The lines belong to a diagnostic that was there before the patch.
    is_in_old: bool,
    /// The list has no mark, as when a page shows it as a quotation, so nothing is known to be old.
    has_lost_marks: bool,
}

fn is_marked(line: Line) -> bool {
    line.relay() == ">> "
}

fn read_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let list = match at.text() {
        "smatch warnings:" | "New smatch warnings:" => List::AllNew,
        text if !pattern!(r"\(new ones prefixed by >>(?:, old ones prefixed by <<)?\):?$").matches(text) => {
            return None;
        }
        text if text.starts_with("All ") => List::Build,
        _ => List::Checker,
    };
    if !notes.state::<Mail>().has_begun {
        notes.open(Scope::Job, Ending::Unknown);
        read_setting(at, notes);
    }
    let is_in_sight =
        at.after().nth(90).is_none() || at.after().any(|line| starts_with_any(line.trimmed(), &["vim +", "0-DAY "]));
    let has_lost_marks = is_in_sight && !at.after().any(is_marked);
    *notes.state::<Mail>() =
        Mail { list, has_begun: true, quote_depth: at.line().quote_depth(), is_in_old: false, has_lost_marks };
    notes.close(ScopeKind::Prose, Ending::Unknown);
    notes.close(ScopeKind::Job, Ending::Failed);
    notes.follow::<Mail>(follow);
    Some(Role::Frame)
}

/// The configuration and the compiler are what sets this build apart from the author's.
fn read_setting(at: Cursor, notes: &mut Notes) {
    let field = |name: &str| {
        let value = at.before().find_map(|line| line.trimmed().strip_prefix(name))?;
        Some(head(value.split(" (").next()?.trim(), 100))
    };
    let build = &mut notes.facts.build;
    build.builder = field("config:").map(|config| match field("compiler:") {
        Some(compiler) => format!("{config} with {compiler}"),
        None => config.to_owned(),
    });
    build.revision = field("commit:").and_then(|commit| commit.split(' ').next()).and_then(non_empty);
    at.before().for_each(|line| line.set_role(Role::Frame));
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    if let Some(role) = read_heading(at, notes) {
        return Follow::Claim(role);
    }
    let (line, text) = (at.line(), at.text());
    let mail = notes.state::<Mail>();
    if mail.list == List::Ended || line.quote_depth() < mail.quote_depth {
        return Follow::Claim(Role::Frame);
    }
    if text == "---" || starts_with_any(text, &["vim +", "0-DAY ", "Old smatch warnings"]) {
        mail.list = List::Ended;
        notes.failure();
        notes.last_events.push(Event::Open(Scope::Prose, Ending::Unknown));
        return Follow::Claim(Role::Frame);
    }
    if text == "--" || starts_with_any(text, &["Kconfig warnings:", "<< "]) {
        mail.is_in_old = false;
        return Follow::Claim(Role::Frame);
    }
    let role = match mail.list {
        List::Checker if is_marked(line) && !text.contains(" note: ") => report_warning(at, Kind::LintError, notes),
        List::AllNew if place_and_message(text).is_some() => report_warning(at, Kind::LintError, notes),
        List::Build => read_build_line(at, notes),
        _ => Some(Role::Frame),
    };
    role.map_or(Follow::Pass, Follow::Claim)
}

/// New errors are left to their tools' rules.
fn read_build_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let mail = notes.state::<Mail>();
    if is_diagnostic(text) {
        mail.is_in_old = !is_new(at);
    } else if is_marked(at.line()) {
        mail.is_in_old = false;
    } else if is_introduction(text) {
        let introduced = at.downwards().find(|below| is_diagnostic(below.text()) || is_marked(below.line()));
        mail.is_in_old = introduced.is_some_and(|below| !is_new(below));
    }
    if mail.is_in_old && !mail.has_lost_marks {
        return Some(Role::Frame);
    }
    if !is_diagnostic(text) || contains_any(text, ERRORS) || text.starts_with("ERROR: ") {
        return None;
    }
    report_warning(at, if text.contains("modpost: ") { Kind::LinkError } else { Kind::CompileError }, notes)
}

const ERRORS: &[&str] =
    &[": error: ", ": fatal error: ", ": Error: ", "undefined reference to", "multiple definition of"];

fn is_diagnostic(text: &str) -> bool {
    contains_any(text, ERRORS)
        || contains_any(text, &[": warning: ", ": Warning", ": sparse: sparse: "])
        || starts_with_any(text, &["ERROR: ", "WARNING: ", "Warning: "])
}

/// It tells where the next diagnostic is.
fn is_introduction(text: &str) -> bool {
    starts_with_any(text, &["In file included from", "In function "])
        || contains_any(text, &[": In function ", ": in function ", ": At top level"])
}

/// The mark may be on the line that names the function, or on a note that leads into the patch's own file.
fn is_new(at: Cursor) -> bool {
    let mut notes = at.after().take_while(|line| !is_diagnostic(line.trimmed()) && line.trimmed() != "--");
    is_marked(at.line())
        || at.before().next().is_some_and(|line| is_marked(line) && is_introduction(line.trimmed()))
        || notes.any(|line| is_marked(line) && contains_any(line.text(), &["note: ", "referenced by"]))
}

fn place_and_message(text: &str) -> Option<[&str; 4]> {
    pattern!(r"^(?:Warning: )?([^\s:]+):(\d+)(?::(\d+))?[-.\d]*:? (?:sparse: )*(.*)").groups(text)
}

fn report_warning(at: Cursor, kind: Kind, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let [file, line, column, message] = place_and_message(text).unwrap_or(["", "", "", text]);
    let below = at.after().take_while(|below| {
        let text = below.trimmed();
        let is_another = is_marked(*below) && kind == Kind::LintError || is_diagnostic(text) || is_introduction(text);
        !below.follows_blank() && !is_another && !contains_any(text, &["in included file", ".dtb: "]) && text != "--"
    });
    // A checker quotes no source, but the robot does, and points at the line with `>` or `@`.
    let is_source = |below: &Line| match split_digits(below.trimmed()) {
        Some((number, _)) if below.quote_depth() > at.line().quote_depth() => number == line,
        _ => !line.is_empty() && below.text().split_whitespace().any(|word| word.strip_prefix('@') == Some(line)),
    };
    let source = at.after().find(is_source).filter(|_| kind == Kind::LintError);
    let finding = found(at, kind, message).located(file, line, column).quoting(below.take(4).chain(source));
    notes.state_problem(Problem { is_reported_warning: true, ..Problem::new(finding, Strength::Known) })
}
