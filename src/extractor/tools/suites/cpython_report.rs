//! What CPython's Buildbot puts into its mails and comments: the failed modules, and every traceback of the log.

use crate::extractor::tools::helpers::traceback::frame;
use crate::parser::prelude::*;
use crate::support::limits::FINDINGS;
use crate::support::text::push_new;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "cpython/report",
    fit: Fit::Markup,
    literals: &["^Summary of the results of the build", " has failed when building commit "],
    examples: &[
        gives(
            "Hi! The buildbot **s390x 3.x** has failed when building commit 0a1b2c3.\nFailed tests:\n- test_zip",
            Kind::TestFailure,
            "test_zip: failed",
        ),
        gives(
            "Summary of the results of the build (if available):\nTraceback (most recent call last):\n\
                File \"/b/Lib/test/test_zip.py\", line 4, in test_add\nKeyError: 1",
            Kind::TestFailure,
            "test_add (test_zip): KeyError: 1",
        )
        .at("Lib/test/test_zip.py:4"),
    ],
    read: Reading::With(read_opening),
}])
.running(&[REGRTEST]);

const REGRTEST: Program = Program::new(&["./python", "-m", "test", "-v"], Value::Passing(is_module));
const TRACEBACK: &str = "Traceback (most recent call last):";

#[derive(Default)]
struct Report {
    /// How the tests of the current list ended, if they failed.
    ending: Option<&'static str>,
    failed: Vec<String>,
    /// The modules that have a traceback.
    explained: Vec<String>,
    /// Without a traceback, the bot gives what a step wrote to stderr.
    is_in_log: bool,
    /// The last line of the traceback that has been read.
    read_until: u64,
}

fn is_module(name: &str) -> bool {
    pattern!(r"^test[_.][\w.]+$").matches(name)
}

fn read_opening(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().starts_with("Summary of the results of the build (if") {
        let [builder, commit] =
            pattern!(r"The buildbot \**(.+?)\** (?:\(\S+\) )?has failed when building commit (\w+)")
                .groups(at.text())?;
        notes.facts.build.builder = non_empty(head(builder, 200));
        notes.facts.build.revision = non_empty(head(commit, 64));
        notes.open(Scope::Job, Ending::Unknown);
        notes.close(ScopeKind::Job, Ending::Failed);
    }
    notes.follow::<Report>(follow);
    Some(Role::Frame)
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    let report = notes.state::<Report>();
    if at.line().number() <= report.read_until {
        return Follow::Claim(Role::Frame);
    }
    if text.ends_with(TRACEBACK) && read_traceback(at, notes).is_some() {
        return Follow::Claim(Role::Frame);
    }
    let report = notes.state::<Report>();
    if text == "Captured traceback" || text.contains("Click to see traceback logs") {
        report.is_in_log = true;
    } else if matches!(text, "Test report" | "</details>" | "Sincerely,") {
        report.is_in_log = false;
    } else if !report.is_in_log {
        read_list(at, notes);
    } else if !starts_with_any(text, &["```", "====="]) {
        return Follow::Pass;
    }
    Follow::Claim(Role::Frame)
}

fn read_list(at: Cursor, notes: &mut Notes) {
    let text = at.text().trim_start_matches(['-', '*', '•', ' ']);
    let report = notes.state::<Report>();
    if text.starts_with("https://") && text.contains("/builds/") && !text.contains(' ') {
        notes.facts.build.url.get_or_insert_with(|| head(text, 300).to_owned());
        return;
    }
    if !text.starts_with("test") {
        report.ending = match text {
            "Failed tests:" => Some("failed"),
            "Test leaking resources:" => Some("leaks"),
            _ if text.ends_with(" failed:") => Some("failed"),
            _ if text.contains(" altered the execution environment") => Some("altered the environment"),
            _ => None,
        };
        return;
    }
    let Some(ending) = report.ending else { return };
    let (modules, resource) = text.split_once(": ").unwrap_or((text, ""));
    for module in modules.split_whitespace().filter(|name| is_module(name)) {
        let failed = &mut notes.state::<Report>().failed;
        if failed.len() < FINDINGS {
            push_new(failed, module.to_owned());
        }
        notes
            .failed_case(failed_test(at, module, format!("{ending} {resource}").trim_end()).rerun_on(REGRTEST, module));
    }
}

/// `test_a.test_b`, for `Lib/test/test_a/test_b.py`.
fn module_of(file: &str) -> Option<String> {
    let path = file.replace('\\', "/");
    let module = path.rsplit_once("/test/")?.1.strip_suffix(".py")?.trim_end_matches("/__init__");
    module.starts_with("test_").then(|| module.replace('/', "."))
}

fn holds(listed: &str, module: &str) -> bool {
    let rest = module.strip_prefix(listed.trim_start_matches("test."));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn read_traceback(at: Cursor, notes: &mut Notes) -> Option<()> {
    let lines: Vec<Line> = at
        .after()
        .take_while(|line| {
            !line.follows_blank() && !line.trimmed().ends_with(TRACEBACK) && !line.trimmed().starts_with("```")
        })
        .collect();
    let last_frame = lines.iter().rposition(|line| frame(*line).is_some())?;
    let is_exception = |line: &Line| pattern!(r"^(?:\w+\.)*[A-Z]\w*[a-z]\w*(?::|$)").matches(line.trimmed());
    let raised = last_frame + lines[last_frame..].iter().position(is_exception)?;
    let frames = lines.iter().filter_map(|line| Some((*line, frame(*line)?)));
    let own = frames.clone().filter(|(_, (file, _))| module_of(file).is_some());
    let module = own.clone().find_map(|(_, (file, _))| module_of(file));
    let report = notes.state::<Report>();
    let is_shown_below = |listed: &String| {
        at.after().filter_map(frame).filter_map(|(file, _)| module_of(file)).any(|module| holds(listed, &module))
    };
    let listed = match (
        report.failed.iter().find(|listed| module.as_ref().is_some_and(|module| holds(listed, module))),
        &report.failed[..],
    ) {
        (Some(listed), _) => listed.clone(),
        (None, []) => module?,
        // A module can run the cases of a shared file.
        (None, [only]) if report.explained.is_empty() && !is_shown_below(only) => only.clone(),
        // Tests that pass print tracebacks too.
        (None, _) => {
            report.read_until = lines.last()?.number();
            return Some(());
        }
    };
    report.read_until = lines.last()?.number();
    let is_first = !report.explained.contains(&listed) && report.explained.len() < FINDINGS;
    report.explained.extend(is_first.then(|| listed.clone()));

    let mut functions = frames.clone().filter_map(|(line, _)| Some((line, line.trimmed().rsplit_once(", in ")?.1)));
    let case = functions.find(|(_, function)| function.starts_with("test"));
    let name = case.map_or(listed.clone(), |(_, case)| format!("{case} ({listed})"));
    let (place_line, (file, number)) = own.clone().next_back().or(frames.clone().next_back())?;
    let file = file.replace('\\', "/");
    let file = file.rfind("/Lib/").map_or(file.as_str(), |start| &file[start + 1..]);
    let source = lines.iter().copied().skip_while(|line| line.number() < place_line.number()).take(2);
    let mut test = stated_by(lines[raised], Kind::TestFailure, lines[raised].trimmed());
    test.tests = failed_test(at, &name, "").tests;
    let test = test.located(file, number, "").quoting(source).quoting(lines[last_frame..].iter().copied().take(12));
    let mut test = Problem::test(test.quoting(case.map(|(line, _)| line)).rerun_on(REGRTEST, listed.as_str()));
    test.alias = is_first.then_some(listed);
    notes.result(Scope::Case(test), Ending::Failed).map(drop)
}
