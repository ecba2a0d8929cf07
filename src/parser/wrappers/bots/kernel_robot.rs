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
        gives("All warnings (new ones prefixed by >>):\n>> fs/b.c:3:4: warning: unused", Kind::CompileError, "unused")
            .at("fs/b.c:3:4"),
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
}

fn is_marked(line: Line) -> bool {
    line.relay() == ">> "
}

fn read_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let list = match at.text() {
        "smatch warnings:" | "New smatch warnings:" => List::AllNew,
        text if !text.trim_end_matches(':').ends_with("(new ones prefixed by >>)") => return None,
        text if text.starts_with("All ") => List::Build,
        _ => List::Checker,
    };
    if !notes.state::<Mail>().has_begun {
        notes.open(Scope::Job, Ending::Unknown);
        read_setting(at, notes);
    }
    *notes.state::<Mail>() = Mail { list, has_begun: true, quote_depth: at.line().quote_depth(), is_in_old: false };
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
    if text == "--" || text.starts_with("Kconfig warnings:") {
        mail.is_in_old = false;
        return Follow::Claim(Role::Frame);
    }
    let list = mail.list;
    let is_head = is_diagnostic(text);
    if is_head {
        mail.is_in_old = list != List::AllNew && !is_new(at);
    } else if is_marked(line) {
        mail.is_in_old = false;
    } else if is_introduction(text) {
        let introduced = at.downwards().find(|below| is_diagnostic(below.text()) || is_marked(below.line()));
        mail.is_in_old = introduced.is_some_and(|below| !is_new(below));
    }
    if mail.is_in_old {
        return Follow::Claim(Role::Frame);
    }
    let is_reported = match list {
        List::Build => {
            is_head && !contains_any(text, &["error: ", "Error: ", "ERROR: ", "undefined reference", "multiple def"])
        }
        List::Checker => is_head || is_marked(line),
        _ => place_and_message(text).is_some(),
    };
    if is_reported { report_warning(at, list, notes).map_or(Follow::Pass, Follow::Claim) } else { Follow::Pass }
}

fn is_diagnostic(text: &str) -> bool {
    let words = [
        ": error: ", " fatal error: ", ": warning: ", ": Error: ", ": Warning", "undefined reference to",
        "multiple definition of",
    ];
    let is_of_sparse = text.contains(": sparse: ") && !text.contains(": sparse:  ");
    is_of_sparse || contains_any(text, &words) || starts_with_any(text, &["ERROR: ", "WARNING: ", "Warning: "])
}

/// It tells where the next diagnostic is.
fn is_introduction(text: &str) -> bool {
    starts_with_any(text, &["In file included from", "In function "])
        || contains_any(text, &[": In function ", ": in function ", ": At top level"])
}

/// The mark may be on a note that leads into the patch's own file.
fn is_new(at: Cursor) -> bool {
    let mut notes = at.after().take_while(|line| !is_diagnostic(line.trimmed()) && line.trimmed() != "--");
    is_marked(at.line()) || notes.any(|line| is_marked(line) && contains_any(line.text(), &["note: ", "sparse: "]))
}

fn place_and_message(text: &str) -> Option<[&str; 4]> {
    pattern!(r"^(?:Warning: )?([^\s:]+):(\d+)(?::(\d+))?[-.\d]*:? (?:warning: |(?:sparse: )+)?(.*)").groups(text)
}

fn report_warning(at: Cursor, list: List, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let [file, line, column, message] = place_and_message(text).unwrap_or(["", "", "", text]);
    let kind = match list {
        List::Build if text.contains("modpost: ") => Kind::LinkError,
        List::Build => Kind::CompileError,
        _ => Kind::LintError,
    };
    let below = at.after().take_while(|below| {
        let text = below.trimmed();
        !below.follows_blank() && !is_diagnostic(text) && !is_introduction(text) && text != "--"
    });
    // A checker quotes no source, but the robot does, and points at the line.
    let is_source = |below: &Line| {
        below.quote_depth() > at.line().quote_depth()
            && split_digits(below.trimmed()).is_some_and(|(number, _)| number == line)
    };
    let source = at.after().find(is_source).filter(|_| list != List::Build);
    let finding = found(at, kind, message).located(file, line, column).quoting(below.take(4).chain(source));
    notes.state_problem(Problem { is_reported_warning: true, ..Problem::new(finding, Strength::Known) })
}
