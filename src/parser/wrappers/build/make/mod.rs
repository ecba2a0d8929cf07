//! make and NMAKE: failed recipes, errors in makefiles, and the progress lines of generated ones.

mod automake;
mod rerun;

use crate::model::FailedEdge;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::setting::{rerun, whole_path};
use crate::parser::wrappers::helpers::target::target_of_edge;
use crate::rerun::Rerun;
use crate::support::limits::PATH_BYTES;
use crate::support::object_path::target_of_object;
use rerun::{Failure, Recipe};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "make/message",
        fit: Fit::Status,
        literals: &["^make", "make:", "make[", "make.exe"],
        examples: &[
            fails("make: *** [Makefile:5: a.o] Error 1"),
            gives(
                "gmake[2]: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.",
                Kind::BuildGraphError,
                "No rule to make target 'a.c', needed by 'a.o'.",
            ),
            says_nothing("make[1]: Entering directory '/w'"),
            says_nothing("make: [Makefile:6: tidy] Error 1 (ignored)"),
            gives("mingw32-make.exe[1]: *** [a.o] Killed", Kind::OutOfMemory, ITS_LINE),
        ],
        read: Reading::With(read_message),
    },
    Rule {
        name: "make/makefile",
        fit: Fit::Exact,
        literals: &[": *** "],
        examples: &[gives("Makefile:4: *** missing separator.  Stop.", Kind::BuildGraphError, "missing separator")
            .at("Makefile:4")],
        read: Reading::With(read_makefile_error),
    },
    Rule {
        name: "make/no-rule",
        fit: Fit::Exact,
        literals: &["don't know how to make"],
        examples: &[gives(
            "NMAKE : fatal error U1073: don't know how to make 'a.c'",
            Kind::BuildGraphError,
            "don't know how to make 'a.c'",
        )],
        read: Reading::With(read_no_rule),
    },
    Rule {
        name: "make/failure",
        fit: Fit::Exact,
        literals: &[": recipe for target ", "^NMAKE : fatal error U1077"],
        examples: &[
            fails("Makefile:5: recipe for target 'a.o' failed"),
            fails("NMAKE : fatal error U1077: 'cl.exe' : return code '0x2'"),
        ],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "make/percent",
        fit: Fit::Status,
        literals: &["^[ ", "^[100%] "],
        examples: &[says_nothing("[ 50%] Building C object a.o"), passes("[100%] Built target shop")],
        read: Reading::With(read_percent),
    },
    Rule {
        name: "make/short-link",
        fit: Fit::Status,
        literals: &["^LINK ", "^CCLD ", "^CXXLD "],
        examples: &[says_nothing("  CCLD     shop")],
        read: Reading::With(read_short_link),
    },
    Rule {
        name: "make/short-rule",
        fit: Fit::Quotation,
        literals: &[],
        examples: &[says_nothing("  CC       fatal error .o")],
        read: Reading::With(read_short_rule),
    },
])
.running(&[rerun::MAKE, rerun::DEBIAN_RULES]);

#[derive(Default)]
struct Make {
    /// Where the make of each depth runs.
    directories: Vec<Option<String>>,
    /// The last two different folders that a make has left.
    directories_left: [String; 2],
    /// Where the outermost make runs, if it says.
    top_directory: Option<String>,
    /// The depth of the last make that failed: those around it only repeat its failure.
    failed_depth: Option<u32>,
    /// How many makes have entered a folder and not left it.
    running: u32,
    /// A target is being built, though the count has reached 100%.
    builds_last_target: bool,
}

/// Deeper makes are not followed.
const MOST_DEPTH: u32 = 50;

impl Make {
    fn enter(&mut self, depth: u32, directory: &str) {
        if depth == 0 {
            self.top_directory = whole_path(directory);
        }
        if depth <= MOST_DEPTH
            && let Some(directory) = whole_path(directory)
        {
            self.directories.resize(self.directories.len().max(depth as usize + 1), None);
            self.directories[depth as usize] = Some(directory);
        }
    }

    fn leave(&mut self, depth: u32, directory: &str) {
        if depth == 0 {
            self.top_directory = None;
        }
        // With parallel jobs, another make of this depth may have started since.
        if let Some(entered) = self.directories.get_mut(depth as usize) {
            entered.take_if(|entered| entered == directory);
        }
        if self.directories_left[1] != directory {
            self.directories_left.swap(0, 1);
            directory.clone_into(&mut self.directories_left[1]);
        }
    }
}

/// The depth and the message of `make: …`, `gmake[2]: …` or `mingw32-make.exe[1]: …`.
fn split_prefix(text: &str) -> Option<(u32, &str)> {
    let name_end = memchr::memchr(b' ', head(text, 80).as_bytes())?;
    let name = text[..name_end].strip_suffix(':')?;
    let (name, depth) = name.strip_suffix(']').and_then(split_depth).unwrap_or((name, "0"));
    let name = name.strip_suffix(".exe").unwrap_or(name);
    if !name.ends_with("make") || name.ends_with("cmake") || name.ends_with("automake") {
        return None;
    }
    Some((depth.parse().ok()?, text[name_end..].trim_ascii_start()))
}

fn split_depth(name: &str) -> Option<(&str, &str)> {
    let bracket = name.bytes().rposition(|byte| byte == b'[')?;
    Some((&name[..bracket], &name[bracket + 1..]))
}

fn unquoted(directory: &str) -> &str {
    head(directory.trim_matches(['`', '\'']), PATH_BYTES)
}

fn count_folder(change: i32, notes: &mut Notes) {
    let make = notes.state::<Make>();
    let was_running = make.running > 0;
    make.running = make.running.saturating_add_signed(change);
    let is_running = make.running > 0;
    notes.track("make", was_running, is_running);
}

fn note_last_target(is_building: bool, notes: &mut Notes) {
    let was_building = std::mem::replace(&mut notes.state::<Make>().builds_last_target, is_building);
    notes.track("make", was_building, is_building);
}

fn read_message(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (depth, message) = split_prefix(at.text())?;
    if let Some(directory) = message.strip_prefix("Entering directory ") {
        notes.state::<Make>().enter(depth, unquoted(directory));
        count_folder(1, notes);
        return Some(Role::Context);
    }
    if let Some(directory) = message.strip_prefix("Leaving directory ") {
        notes.state::<Make>().leave(depth, unquoted(directory));
        count_folder(-1, notes);
        return Some(Role::Context);
    }
    if let Some(failure) = message.strip_prefix("*** ") {
        note_last_target(false, notes);
        return read_failure(at, depth, failure, notes);
    }
    if let Some((rule, _)) = message.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        && message.ends_with(')')
    {
        return notes.result(Scope::Edge(Box::new(edge_of(at, rule))), Ending::Forgiven);
    }
    if starts_with_any(message, &["Nothing to be done", "warning", "Warning"]) {
        return Some(Role::Context);
    }
    if !message.contains("not remade because") {
        return None;
    }
    notes.facts.kept_going = true;
    notes.failure()
}

fn read_failure(at: Cursor, depth: u32, failure: &str, notes: &mut Notes) -> Option<Role> {
    // Scripts clean first and do not mind if there is nothing to clean.
    if failure.contains("clean") && pattern!(r"[ \[`'](?:dist|real|maintainer-)?clean['\]]").matches(failure) {
        return notes.close(ScopeKind::Command, Ending::Forgiven);
    }
    const NO_RULE: &[&str] = &[
        "No rule to make", "No targets", "No such file", "Keine Regel", "没有规则", "Aucune règle",
        "No hay ninguna regla", "Нет правила",
    ];
    let Some((rule, outcome)) = failure.strip_prefix('[').and_then(|rest| rest.split_once(']')) else {
        if contains_any(failure, NO_RULE) {
            let mut finding = found(at, Kind::BuildGraphError, failure.trim_end_matches("Stop."));
            finding.rerun = rerun_of(at, depth, None, notes);
            return notes.problem(finding, Strength::Fatal);
        }
        if starts_with_any(failure, &["Waiting", "Deleting", "wait"]) {
            return notes.failure();
        }
        return notes.close_afterwards(ScopeKind::Command, Ending::Failed);
    };
    let make = notes.state::<Make>();
    let inner_depth = make.failed_depth.replace(depth);
    if inner_depth.is_some_and(|inner| depth < inner) {
        notes.close_afterwards(ScopeKind::Command, Ending::Failed);
    } else {
        let mut edge = edge_of(at, rule);
        edge.facts.rerun = rerun_of(at, depth, Some(rule), notes);
        notes.last_events.push(Event::Result(Scope::Edge(Box::new(edge)), Ending::Failed));
    }
    let is_by_signal =
        contains_any(outcome, &["Killed", "Segmentation", "Abort", "Illegal", "Bus error", " 137", " 124"]);
    if is_by_signal { None } else { Some(Role::Context) }
}

/// Parallel makes enter many folders, but the one that failed says which it leaves.
fn directory_left<'a>(at: Cursor<'a>, depth: u32) -> Option<&'a str> {
    let (_, message) = split_prefix(at.next_text()).filter(|(other, _)| *other == depth)?;
    message.strip_prefix("Leaving directory ").map(unquoted)
}

/// `rule` is `Makefile:5: a.o`, or before make 4.2 only the output.
fn edge_of(at: Cursor, rule: &str) -> Edge {
    let output = rule.rsplit_once(": ").or(rule.rsplit_once('：')).map_or(rule, |(_, target)| target);
    let mut facts =
        FailedEdge { outputs: vec![output.to_owned()], log_line: at.line().number(), ..FailedEdge::default() };
    facts.target = target_of_object(rule).or_else(|| target_of_edge(&facts, ""));
    Edge { facts }
}

fn recipe_of(at: Cursor, rule: &str, depth: u32) -> Recipe {
    let (place, goal) = rule.rsplit_once(": ").or(rule.rsplit_once('：')).unwrap_or(("", rule));
    let makefile = place.rsplit_once(':').map_or(place, |(file, _)| file);
    Recipe { makefile: makefile.to_owned(), goal: goal.to_owned(), depth, is_linked: is_written_above(at, goal) }
}

/// Whether a command above has the goal as its output, in full or in Automake's short form.
fn is_written_above(at: Cursor, goal: &str) -> bool {
    at.before().any(|line| {
        let before_goal = line.text().split_whitespace().zip(line.text().split_whitespace().skip(1));
        line.text().contains(goal)
            && before_goal
                .filter(|(_, word)| *word == goal)
                .any(|(word, _)| matches!(word, "-o" | "CCLD" | "CXXLD" | "LD" | "LINK"))
    })
}

/// The failure of the make at `depth`, in the recipe `rule` if it ran one, with those of the makes around it.
fn rerun_of(at: Cursor, depth: u32, rule: Option<&str>, notes: &mut Notes) -> Option<Rerun> {
    let mut recipes = Vec::from_iter(rule.map(|rule| recipe_of(at, rule, depth)));
    let mut inner_depth = depth;
    for (depth, message) in at.after().take_while(|_| depth > 0).filter_map(|line| split_prefix(line.trimmed())) {
        if let Some((rule, _)) = message.strip_prefix("*** [").and_then(|rest| rest.split_once(']'))
            && depth < inner_depth
        {
            recipes.push(recipe_of(at, rule, depth));
            inner_depth = depth;
        }
    }
    let make = notes.state::<Make>();
    let top_folder = make.top_directory.clone();
    let folder = if depth == 0 { top_folder.clone() } else { directory_left(at, depth).and_then(whole_path) };
    let folder = folder.or_else(|| make.directories.get(depth as usize).cloned()?);
    let first_entered = make.directories.iter().flatten().next().cloned();
    rerun(Failure { recipes, top_folder, first_entered }, folder, notes)
}

fn read_makefile_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, message] =
        pattern!(r"^(\S+):(\d+): \*\*\* (.*?)(?:\. +Stop\.|。 *停止。|\. +Schluss\.)$").groups(at.text())?;
    const OWN_COMPLAINTS: &[&str] = &[
        "missing ", "recipe commences", "commands commence", "unterminated", "multiple target", "target ", "Recursive",
        "extraneous", "mixed ",
    ];
    // Any other comes from $(error), which checks the setup.
    let kind = if starts_with_any(message, OWN_COMPLAINTS) { Kind::BuildGraphError } else { Kind::ConfigureError };
    let mut finding = found(at, kind, message).located(file, line, "");
    // The line does not tell how deep its make is.
    finding.rerun = rerun_of(at, MOST_DEPTH + 1, None, notes);
    notes.problem(finding, Strength::Fatal)
}

/// The words of NMAKE and of BSD's make.
fn read_no_rule(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = &at.text()[at.text().find("don't know how to make")?..];
    notes.problem(found(at, Kind::BuildGraphError, message.trim_end_matches("Stop.")), Strength::Fatal)
}

fn read_percent(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (percent, action) = match at.text().strip_prefix("[100") {
        Some(rest) => ("100", rest),
        None => split_digits(at.text().strip_prefix("[ ")?.trim_ascii_start())?,
    };
    let action = action.strip_prefix("%] ")?;
    let is_built = action.starts_with("Built target ");
    note_last_target(percent == "100" && !is_built, notes);
    if is_built {
        return if percent == "100" { notes.success() } else { notes.progress() };
    }
    // Parallel jobs can leave an error on the same line.
    if contains_any(action, &[": error: "]) { None } else { Some(Role::Context) }
}

fn read_short_link(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let file = strip_any(at.text(), &["LINK ", "CCLD ", "CXXLD "])?;
    if file.contains(": ") { None } else { notes.progress() }
}

fn read_short_rule(at: Cursor, _: &mut Notes) -> Option<Role> {
    let file = strip_any(at.text(), &["CC ", "CXX ", "AR ", "AS ", "GEN ", "LD ", "INSTALL "])?;
    if file.contains(": ") { None } else { Some(Role::Quotation) }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn errors_in_the_graph_and_in_makefiles() {
        cause("make[2]: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.", BuildGraphError, 1);
        assert_eq!(place(&cause("Makefile:4: *** missing separator.  Stop.", BuildGraphError, 1)), "Makefile:4");
        cause("Makefile:4: *** CUDA_HOME is not set.  Stop.", ConfigureError, 1);
    }

    #[test]
    fn what_make_shrugs_off() {
        harmless("make: *** No rule to make target 'distclean'.  Stop.");
        harmless("a.c:1:1: error: optional part\nmake: [Makefile:3: extra] Error 1 (ignored)");
    }
}
