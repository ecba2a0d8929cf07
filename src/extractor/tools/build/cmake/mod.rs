//! CMake, and its package manager Hunter.

pub mod rerun;
mod side_log;

use crate::extractor::tools::helpers::generated_build::BUILD;
use crate::extractor::tools::helpers::port_build::with_port_and_logs;
use crate::model::Location;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::setting;
use crate::support::text::file_name;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    // Visual Studio Code's CMake Tools.
    relays: &["[build] ", "[cmake] "],
    programs: &[rerun::CONFIGURE, BUILD],
    dialect: &DIALECT,
    rules: &[
        Rule {
            name: "cmake/error",
            fit: Fit::Exact,
            literals: &["CMake Error"],
            examples: &[gives(
                "CMake Error at CMakeLists.txt:4 (find_package):\n  Could NOT find ZLIB",
                Kind::ConfigureError,
                ITS_LINE,
            )
            .at("CMakeLists.txt:4")],
            read: Reading::With(read_cmake),
        },
        Rule {
            name: "cmake/status",
            fit: Fit::Status,
            literals: &["^-- "],
            examples: &[
                says_nothing("-- Performing Test HAVE_X - Failed"),
                fails("-- Configuring incomplete, errors occurred!"),
                says_nothing("-- Build files have been written to: /w/build"),
            ],
            read: Reading::With(read_status),
        },
        Rule {
            name: "cmake/probe",
            fit: Fit::Status,
            literals: &["^Change Dir: "],
            examples: &[says_nothing("Change Dir: /w/CMakeFiles/CMakeTmp")],
            read: Reading::With(read_probe),
        },
        Rule {
            name: "cmake/failure",
            fit: Fit::Exact,
            literals: &["^CMake Generate step failed"],
            examples: &[fails("CMake Generate step failed.  Build files cannot be regenerated correctly.")],
            read: Reading::Literal(Meaning::Failure),
        },
        Rule {
            name: "cmake/see-also",
            fit: Fit::Exact,
            literals: &["^See also "],
            examples: &[says_nothing("See also \"/w/CMakeFiles/CMakeError.log\".")],
            read: Reading::Literal(Meaning::Aside),
        },
        Rule {
            name: "hunter/error",
            fit: Fit::Exact,
            literals: &["^[hunter ** "],
            examples: &[gives(
                "[hunter ** FATAL ERROR **] Build step failed",
                Kind::ConfigureError,
                "Build step failed",
            )],
            read: Reading::With(read_hunter),
        },
    ],
};

fn read_status(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("-- ")?;
    notes.close(ScopeKind::Probe, Ending::Passed);
    if message.starts_with("Configuring incomplete") {
        return notes.failure();
    }
    if let Some(folder) = message.strip_prefix("Build files have been written to: ") {
        note_root(folder, notes);
        setting::note_build_folder(folder, notes);
        return notes.start_command();
    }
    // Scripts pass other tools' errors on in this way.
    if contains_any(message, &["error: ", "Testing: "]) { None } else { Some(Role::Context) }
}

/// `cmake -B build` that writes to `/x/build` ran in `/x`.
fn note_root(build_folder: &str, notes: &mut Notes) -> Option<()> {
    let (_, arguments) = notes.facts.build.configure.as_deref()?.split_once(" -B")?;
    let root = build_folder.strip_suffix(arguments.split_whitespace().next()?)?.strip_suffix('/')?;
    notes.facts.note_source_root(root);
    Some(())
}

fn read_probe(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("Change Dir: ")?;
    notes.open(Scope::Probe, Ending::Unknown)
}

fn read_hunter(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = strip_any(at.text(), &["[hunter ** FATAL ERROR **] ", "[hunter ** INTERNAL **] "])?;
    // Every line of its message is marked.
    if at.previous_text().starts_with("[hunter **") {
        return Some(Role::Context);
    }
    notes.problem(found(at, Kind::ConfigureError, message), Strength::Fatal)
}

const USAGE: &str = " --help' for all supported options.";

fn read_cmake(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, in_file, inline] =
        pattern!(r"CMake Error(?: \(dev\))?(?: at (.+?):(\d+)(?: ?\(\w+\))?| in (.+?))?:(?: (.*))?$")
            .groups(at.text())?;
    let is_over = |line: &Line| {
        starts_with_any(
            line.trimmed(),
            &[
                "-- ", "CMake Error", "CMake Warning", "CMake Generate", "Call Stack", "make[", "make:", "gmake",
                "ninja:", "[", "See also", "At line:", "program finished", "| -- ", "ERROR: Task ",
            ],
        )
    };
    let is_indented = at.after().next().is_some_and(Line::is_indented);
    let body: Vec<Line> = at
        .after()
        .take(6)
        .take_while(|line| !is_over(line) && (line.is_indented() || !is_indented && inline.is_empty()))
        .collect();
    let mut message = inline.to_owned();
    for line in &body {
        if message.ends_with('.') && message.len() > 30 {
            break;
        }
        message = format!("{message} {}", without_quote_mark(line.trimmed()));
    }
    // A script that runs during the build is a command like any other.
    let is_script = file_name(file) == "cmake_install.cmake" || file.ends_with(".o.cmake");
    let is_usage = [at.text(), at.next_text()].iter().any(|text| text.ends_with(USAGE));
    let kind = if is_script || is_usage { Kind::CommandError } else { Kind::ConfigureError };
    let mut finding = found(at, kind, if message.is_empty() { at.text() } else { &message }).located(
        if file.is_empty() { in_file } else { file },
        line,
        "",
    );
    let callers = at
        .after()
        .take(30)
        .take_while(|line| !line.trimmed().starts_with("CMake "))
        .skip_while(|line| !line.text().contains("Call Stack"))
        .skip(1);
    let mut callers = callers.map_while(|line| pattern!(r"^(.+):(\d+) \(\w+\)$").groups(line.trimmed()));
    if is_cmakes_own(file) {
        let own_caller =
            callers.find(|[file, _]| !is_cmakes_own(file)).map(|[file, line]| Location::new(file, line, ""));
        finding.location = own_caller.or(finding.location);
    } else if file.contains("/Modules/") || file.starts_with("/usr/") {
        finding.origin = callers
            .find(|[file, _]| file.ends_with("CMakeLists.txt"))
            .map(|[file, line]| Location::new(file, line, ""));
    }
    if at.text().ends_with(USAGE) || follows_from_an_earlier_error(at, &finding.message) {
        return Some(Role::Context);
    }
    if let Some(end) = finding.message.find(" Tried extensions ") {
        finding.message.truncate(end);
    }
    if kind == Kind::ConfigureError {
        finding = match side_log::FailedProbe::above(at) {
            Some(probe) => finding.rerun_as(probe, None, notes),
            None => finding.rerun_as(rerun::Configuration, None, notes),
        };
    }
    let is_only_consequence = is_consequence(&finding.message);
    let finding = with_port_and_logs(at, finding.quoting(body));
    if is_only_consequence { notes.consequence(finding) } else { notes.error(finding) }
}

/// A module that comes with CMake only reports what its caller asked for.
fn is_cmakes_own(file: &str) -> bool {
    pattern!(r"/share/cmake[-\d.]*/Modules/").matches(file)
}

/// BitBake quotes a task's log with a bar.
fn without_quote_mark(text: &str) -> &str {
    text.strip_prefix('|').unwrap_or(text)
}

/// Says that a command or a sub-build failed, which has said why.
fn is_consequence(message: &str) -> bool {
    pattern!(
        r"failed with (?:(?:return |exit |error )?(?:code|status)|error:? \d+$)|^Command failed: |^\w+ step for \S+ failed",
        r"|^execute_process (?:failed command|last command failed)|^(?i:vcpkg|conan) install failed",
        r"|^Error generating(?: file)? \S+\.o(?:bj)?$|[;,.] [Ss]ee above\.?$|^Stopping after outputting logs"
    )
    .matches(message)
}

/// After an error in `project()`, CMake misses everything that it had yet to look for.
/// A target that misses one source is then said to have none.
fn follows_from_an_earlier_error(at: Cursor, message: &str) -> bool {
    if message.starts_with("No SOURCES given") {
        return at.before().take(30).any(|line| line.text().contains("Cannot find source file"));
    }
    contains_any(message, &["not set, after EnableLanguage", "unable to find a build program"])
        && at.before().take(30).any(|line| line.trimmed().starts_with("CMake Error"))
}

const DIALECT: Dialect = Dialect { read_finding: read_unlisted_source, ..Dialect::PLAIN };

fn read_unlisted_source(finding: &mut Finding) {
    let mut texts = [&finding.message].into_iter().chain(finding.evidence.iter().map(|line| &line.text));
    finding.facts.unlisted_source = texts.find_map(|text| unlisted_source(text)).map(str::to_owned);
}

/// LLVM refuses to configure a folder with a source that its target does not list.
fn unlisted_source(message: &str) -> Option<&str> {
    let phrases = ["Found erroneous configuration for source file ", "Found unknown source file "];
    let rest = phrases.iter().find_map(|phrase| Some(message.split_once(phrase)?.1))?;
    rest.split_whitespace().next().map(crate::support::text::file_name)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_missing_source_is_one_short_finding() {
        let log = "CMake Error at CMakeLists.txt:3 (add_library):\n  Cannot find source file:\n\n    tax.c\n\n  \
            Tried extensions .c .C .c++\n\nCMake Error at CMakeLists.txt:3 (add_library):\n  No SOURCES given to target: a";
        let json = crate::diagnose("log", log.as_bytes()).unwrap();
        let messages: Vec<_> =
            json["reports"][0]["findings"].as_array().unwrap().iter().map(|own| &own["message"]).collect();
        assert_eq!(messages, ["Cannot find source file: tax.c"]);
    }

    #[test]
    fn cmake_gives_its_message_and_the_caller_in_the_project() {
        let log = "CMake Error at /usr/share/cmake/Modules/F.cmake:230 (message):\n  Could NOT find ZLIB \
            (missing:\n  ZLIB_LIBRARY)\nCall Stack (most recent call first):\n  CMakeLists.txt:4 (find_package)";
        let finding = cause(log, ConfigureError, 1);
        assert_eq!(finding.message, "Could NOT find ZLIB (missing: ZLIB_LIBRARY)");
        assert_eq!(place(&finding), "CMakeLists.txt:4");
    }

    #[test]
    fn ctest_and_scripts_that_run_tests_do_not_configure() {
        let usage = "CMake Error: Unknown argument: -Q9\nCMake Error: Run 'ctest --help' for all supported options.";
        cause(usage, CommandError, 1);
        assert_eq!(failed(usage).findings.len(), 1);
        let consequence = "CMake Error at Run.cmake:8 (message):\n  unit tests failed with error: 1";
        cause(&format!("a.c:3:5: runtime error: shift\n{consequence}"), TestFailure, 1);
    }

    #[test]
    fn warnings_and_probes_are_harmless() {
        harmless("CMake Warning at a.cmake:3 (message):\n  This will be a CMake Error soon\n-- Could NOT find Z");
        harmless("Change Dir: /w/tmp\nprobe.c:1:1: error: no z\n-- Looking for z - not found");
    }

    #[test]
    fn a_sub_build_yields_to_its_own_error() {
        cause(
            "fatal: invalid reference: v9\nCMake Error at FetchContent.cmake:1622 (message):\n  Build step for zip failed: 2",
            CommandError,
            1,
        );
    }

    #[test]
    fn an_error_in_cmakes_own_module_is_placed_at_the_projects_call() {
        let log = "CMake Error at /usr/share/cmake-3.25/Modules/Args.cmake:230 (message):\n  Could NOT find Zip\n\
    Call Stack (most recent call first):\n  /usr/share/cmake-3.25/Modules/FindZip.cmake:9 (args)\n  cmake/deps.cmake:4 (find_package)\n  CMakeLists.txt:2 (include)";
        assert_eq!(place(&failed(log).findings[0]), "cmake/deps.cmake:4");
    }
}
