//! Maven, with its compiler and Surefire plugins.

use crate::extractor::tools::helpers::stack_frames::frame_of_test;
use crate::extractor::tools::helpers::test_report::{explained_test, recovered};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "maven/error",
        fit: Fit::Exact,
        literals: &["^[ERROR]", " [ERROR] ", "^[FATAL] "],
        examples: &[
            gives("[ERROR] /w/Cart.java:[3,31] cannot find symbol", Kind::CompileError, "cannot find symbol")
                .at("/w/Cart.java:3:31"),
            gives(
                "[ERROR] Failed to execute goal on project till: Could not resolve dependencies for project \
                a:till:jar:1",
                Kind::ConfigureError,
                "Could not resolve dependencies for project a:till:jar:1",
            ),
            says_nothing("[ERROR] Re-run Maven using the -X switch to enable full debug logging."),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "surefire/failure",
        fit: Fit::Status,
        literals: &["<<< FAILURE!", "<<< ERROR!"],
        examples: &[gives(
            "[ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError: no",
            Kind::TestFailure,
            "shop.CartTest.adds: java.lang.AssertionError: no",
        )],
        read: Reading::With(read_test),
    },
    Rule {
        name: "surefire/flakes",
        fit: Fit::Status,
        literals: &["^[WARNING] Flakes:"],
        examples: &[says_nothing(
            "[WARNING] Flakes: \n[WARNING] shop.CartTest.adds\n[ERROR]   Run 1: CartTest.adds:4 no\n\
                [INFO]   Run 2: PASS",
        )],
        read: Reading::With(read_flakes),
    },
])
.running(&[TEST]);

const TEST: Program = Program::new(
    &["mvn", "test", "-Dsurefire.failIfNoSpecifiedTests=false", "-D"],
    Value::Passing(|test| pattern!(r"^test=[\w.$]+#\w+$").matches(test)),
);

/// What follows the level, before which Maven can be told to put the time.
fn error_text(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    strip_any(text, &["[ERROR]", "[FATAL]"]).map(str::trim_ascii_start)
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = error_text(at.text())?;
    let message = text.split(" -> [Help").next()?;
    if let Some(goal) = message.strip_prefix("Failed to execute goal ") {
        return read_goal(at, goal, notes);
    }
    if let Some([file, line, column, message]) =
        pattern!(r"^(.+?\.java):\[(\d+)(?:,(\d+))?\] (?:error: )?(.*)").groups(text)
    {
        // Checkstyle puts its rule's group and name first.
        let kind = if pattern!(r"^\(\w+\) \w+: ").matches(message) { Kind::LintError } else { Kind::CompileError };
        let is_detail =
            |line: &Line| contains_any(line.text(), &["symbol:", "location:", "required:", "found:", "reason:"]);
        let finding =
            found(at, kind, message).located(file, line, column).quoting(at.after().take(3).take_while(is_detail));
        return notes.error(finding);
    }
    let stops_before_building = starting_with!(
        r"Plugin \S+ or one of its dependencies could not be resolved|No plugin found for prefix",
        r"Non-(?:resolvable|parseable|readable) (?:parent |import )?POM|'[\w.]+' (?:for \S+ )?(?:is missing|must be)",
        r"Unknown lifecycle phase|The goal you specified requires a project|Child module .* does not exist",
        r"Could not find the selected project",
    );
    if stops_before_building.matches(message) {
        return notes.error(found(at, Kind::ConfigureError, message));
    }
    let is_boilerplate = starting_with!(
        r"$|To see the full stack trace|Re-run Maven|For more information about the errors|(?:-> )?\[Help \d",
        r"After correcting the problems|mvn <\w+> -rf|COMPILATION ERROR|Please refer to |See .* for the individual",
        r"Tests run: \d|(?:Failures|Errors):$|The build could not read|(?:\[ERROR\] )?Some problems were encountered",
    );
    is_boilerplate.matches(text).then_some(Role::Context)
}

fn read_goal(at: Cursor, goal: &str, notes: &mut Notes) -> Option<Role> {
    let (plugin, rest) = goal.split_once("on project ").unwrap_or(("", goal));
    let reason = rest.split_once(": ").map_or(rest, |(_, reason)| reason);
    let is_check =
        pattern!(r"checkstyle|spotless|spotbugs|findbugs|pmd|apache-rat|license|format|fmt|ktlint|scalastyle");
    let kind = if contains_any(reason, &["ould not resolve dependencies", "could not be resolved"])
        || plugin.contains("enforcer")
    {
        Kind::ConfigureError
    } else if is_check.matches(plugin) {
        Kind::LintError
    } else if plugin.contains("compiler") {
        Kind::CompileError
    } else if contains_any(plugin, &["surefire", "failsafe"]) {
        Kind::TestFailure
    } else {
        Kind::CommandError
    };
    let details = at.after().take(3).take_while(|line| error_text(line.trimmed()).is_some_and(|text| !text.is_empty()));
    let finding = found(at, kind, reason).quoting(details);
    let is_consequence = pattern!(
        r"Compilation fail|test failures|Command execution failed|Failed to run task|Process exited with|returned: \d",
        r"|You have \d+ |failed with \d+ bugs|There (?:are|is) \d+ errors? reported"
    );
    // Surefire may give no reason at all, which leaves only the module's name.
    let is_empty = reason == rest && rest.ends_with(':');
    if is_empty || is_consequence.matches(reason) {
        return notes.consequence(finding);
    }
    notes.error(finding);
    notes.failure()
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = error_text(at.text()).unwrap_or(at.text());
    if !contains_any(text, &["<<< FAILURE!", "<<< ERROR!"]) {
        return None;
    }
    let is_count = |text: &str| text.contains("Tests run: ");
    if is_count(text) {
        return notes.problem(found(at, Kind::TestFailure, text).unsure(), Strength::Exception);
    }
    let name = text.split_once(" Time elapsed: ")?.0.trim_end_matches([' ', '-']);
    let body = at.after().take_while(|line| !contains_any(line.text(), &["Time elapsed: ", "[INFO]"]));
    let test = explained_test(at, name, body.clone())
        .placed(frame_of_test(name, body))
        .rerun_on(TEST, selector(name).as_deref());
    notes.failed_case(test)
}

/// From `shop.CartTest.adds` or `adds(shop.CartTest)`.
fn selector(name: &str) -> Option<String> {
    let [class, method, old_method, old_class] =
        pattern!(r"^((?:[a-z_]\w*\.)*[A-Z][\w$]*)\.(\w+)|^(\w+)(?:\[.*\])?\(((?:\w+\.)+[\w$]+)\)$")
            .groups(head(name, 1000))?;
    Some(format!("test={class}{old_class}#{method}{old_method}"))
}

/// The list quotes the error of each try that failed.
struct Flakes;

fn follow_flakes(at: Cursor, _: &mut Notes) -> Follow {
    let is_entry = pattern!(r"^\[(?:WARNING\] \S+$|\w+\] +Run \d+: |INFO\]$)").matches(at.text());
    if is_entry { Follow::Claim(Role::Context) } else { Follow::Stop }
}

fn read_flakes(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("[WARNING] Flakes:")?;
    let list = at.after().take_while(|line| !line.text().contains("Tests run: "));
    notes.follow::<Flakes>(follow_flakes);
    recovered(at, list.filter_map(|line| line.trimmed().strip_prefix("[WARNING] ")), notes)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_flake_is_harmless() {
        harmless(
            "[ERROR] shop.CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\njava.lang.AssertionError: no\n[INFO] Results:\n\
            [WARNING] Flakes: \n[WARNING] shop.CartTest.adds\n[INFO]   Run 2: PASS\n[INFO] BUILD SUCCESS",
        );
    }

    #[test]
    fn a_goal_is_the_cause_only_if_it_gives_its_own_reason() {
        let goal = "[ERROR] Failed to execute goal a:maven-compiler-plugin:3:compile (default) on project shop:";
        cause(&format!("{goal} Fatal error compiling: invalid target release: 21 -> [Help 1]"), CompileError, 1);
        cause(&format!("[ERROR] /w/Cart.java:[3,1] ';' expected\n{goal} Compilation failure"), CompileError, 1);
    }

    #[test]
    fn a_goal_without_a_reason_adds_nothing_to_its_tests() {
        let log = "[ERROR] shop.CartTest.adds  Time elapsed: 0.1 s  <<< FAILURE!\njava.lang.AssertionError: 2\n[INFO] done\n\
    [ERROR] Failed to execute goal org:maven-surefire-plugin:3:test (default-test) on project till: \n[ERROR] ";
        assert_eq!(lines_of(&failed(log)), [1]);
    }

    #[test]
    fn the_first_exception_of_a_chain_is_a_key_line() {
        let frames = "\tat org.frame.Work.run(Work.java:1)\n".repeat(5);
        let log = format!(
            "[ERROR] shop.CartTest.adds  Time elapsed: 0.1 s  <<< ERROR!\nshop.NoStart: no context\n{frames}\
    Caused by: shop.NoBean: till\n{frames}Caused by: java.io.IOException: the drawer is shut"
        );
        assert_eq!(failed(&log).findings[0].key_lines().last().map(|line| line.log_line), Some(14));
    }
}
