//! Go's test runner, with the compiler's and vet's errors that it passes on.

use crate::extractor::tools::helpers::misuse::{self, Form, Shape};
use crate::extractor::tools::helpers::symbol::{symbol, symbol_finding};
use crate::parser::prelude::*;
use crate::rerun::{Command, Rerun, Scene, Selection, Subject};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "go/undefined",
        fit: Fit::Exact,
        literals: &[": relocation target "],
        examples: &[gives(
            "main.main: relocation target shop.tax not defined",
            Kind::UndefinedSymbol,
            "undefined symbol shop.tax",
        )],
        read: Reading::With(read_undefined),
    },
    Rule {
        name: "go-test/start",
        fit: Fit::Status,
        literals: &["^=== "],
        examples: &[gives("=== RUN   TestAdds", Kind::TestFailure, "TestAdds: started and never finished")],
        read: Reading::With(read_start),
    },
    Rule {
        name: "go-test/result",
        fit: Fit::Status,
        literals: &["^--- FAIL: ", "^--- PASS: ", "^--- SKIP: "],
        examples: &[
            gives("--- FAIL: TestAdds (0.00s)\n    cart_test.go:9: got 2", Kind::TestFailure, "TestAdds: got 2")
                .at("cart_test.go:9"),
            says_nothing("--- PASS: TestAdds (0.00s)"),
        ],
        read: Reading::With(read_result),
    },
    Rule {
        name: "go-test/package",
        fit: Fit::Status,
        literals: &["^FAIL\t", "^ok  \t", "^FAIL "],
        examples: &[fails("FAIL\texample.org/shop\t0.003s"), passes("ok  \texample.org/shop\t(cached)")],
        read: Reading::With(read_package),
    },
    Rule {
        name: "go-test/timeout",
        fit: Fit::Status,
        literals: &["^panic: test timed out after "],
        examples: &[gives(
            "panic: test timed out after 10m0s\n\trunning tests:\n\t\tTestAdds (10m0s)",
            Kind::Timeout,
            "TestAdds: test timed out after 10m0s",
        )],
        read: Reading::With(read_timeout),
    },
    Rule {
        name: "go/modules",
        fit: Fit::Exact,
        literals: &[
            "requires go >= ", "missing go.sum entry", "unknown revision", "invalid version", "^go: updates to",
            "^go: errors parsing", "^go: inconsistent", ": cannot compile Go ",
        ],
        examples: &[
            gives("go: go.mod requires go >= 1.23 (running go 1.21.0)", Kind::ConfigureError, ITS_LINE),
            gives("example.org/shop: cannot compile Go 1.23 code", Kind::ConfigureError, ITS_LINE),
        ],
        read: Reading::Matching(
            pattern!(
                r"^go: (?:.*(?:requires go >= .*running|missing go\.sum entry|unknown revision|invalid version)",
                r"|updates to go\.mod needed|errors parsing go\.mod|inconsistent vendoring)",
                r"|^\S+: cannot compile Go \S+ code$"
            ),
            Meaning::Problem(Kind::ConfigureError, Strength::Telling),
        ),
    },
    Rule {
        name: "go/source",
        fit: Fit::Exact,
        literals: &[".go:"],
        examples: &[
            gives("# example.org/shop\n./cart.go:4:9: undefined: euros", Kind::CompileError, "undefined: euros")
                .at("./cart.go:4:9"),
            says_nothing("    cart_test.go:9: error: got 2"),
        ],
        read: Reading::With(read_source_line),
    },
])
.running(&[TEST])
.speaking(&DIALECT);

const NAME_PATTERN: Value = Value::Passing(|pattern| pattern.starts_with('^'));
const TEST: Program = Program {
    options: &[("-run", NAME_PATTERN)],
    ..Program::new(&["go", "test"], Value::Passing(|package| package == "./..." || is_import_path(package)))
};

/// go has a name of its own for loose files, which cannot be given back to it.
fn is_import_path(package: &str) -> bool {
    pattern!(r"^[A-Za-z\d][\w.~/-]*$").matches(package)
        && !package.contains("..")
        && !matches!(package, "command-line-arguments" | "all" | "std" | "cmd")
}

#[derive(Debug)]
struct TestOfPackage {
    package: Selection,
    pattern: String,
}

impl Subject for TestOfPackage {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        Some(vec![self.package.command(scene)?.with_option("-run", scene.word(NAME_PATTERN, &self.pattern)?)])
    }
}

/// The test whose output follows `=== RUN   TestAdds`.
fn announced_test(text: &str) -> Option<&str> {
    let (verb, name) = text.strip_prefix("=== ")?.split_once(' ')?;
    matches!(verb, "RUN" | "CONT" | "NAME" | "PAUSE").then(|| name.trim_ascii_start())
}

/// The file, the line and the message of what `t.Log` or `t.Error` printed.
fn split_logged(line: Line<'_>) -> Option<[&str; 3]> {
    let (file, rest) = line.trimmed().split_at(line.trimmed().find(".go:")? + ".go".len());
    let (number, message) = split_digits(&rest[1..])?;
    let message = message.strip_prefix(':')?;
    let has_column = split_digits(message).is_some();
    (line.is_indented() && !has_column && !file.contains(' ')).then(|| [file, number, message.trim_ascii_start()])
}

const NAME: &str = "go test";

/// A test has started since the last package's result.
#[derive(Default)]
struct InPackage(bool);

fn read_undefined(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name] = pattern!(r"^\S+: relocation target (\S+) not defined").groups(at.text())?;
    notes.error(symbol_finding(at, Kind::UndefinedSymbol, symbol(name), ""))
}

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let name = announced_test(at.text())?;
    if !std::mem::replace(&mut notes.state::<InPackage>().0, true) {
        notes.begin(Activity::Command, NAME);
    }
    notes.open_case(failed_test(at, name, "started and never finished"), Ending::Unknown)
}

/// The package is named below its tests.
fn rerun_of(at: Cursor, name: &str) -> Option<Rerun> {
    let result = at.after().find_map(|line| line.trimmed().strip_prefix("FAIL\t"))?;
    let package = result.split_whitespace().next().map(|package| head(package, 1000).to_owned());
    let parts: Vec<String> = head(name, 1000).split('/').map(|part| format!("^{}$", name_pattern(part))).collect();
    Some(Rerun::of(TestOfPackage {
        package: Selection { program: TEST, operand: Some(package?) },
        pattern: parts.join("/"),
    }))
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (status, rest) = at.text().strip_prefix("--- ")?.split_once(": ")?;
    let name = rest.split(' ').next()?;
    if matches!(status, "PASS" | "SKIP") {
        return notes.close(ScopeKind::Case, Ending::Passed);
    }
    if status != "FAIL" {
        return None;
    }
    let nested = at.after().take_while(|line| line.indent() > at.line().indent());
    // A test fails with its subtests, which say why.
    if nested.clone().any(|line| line.trimmed().starts_with("--- FAIL: ")) {
        return notes.close(ScopeKind::Case, Ending::Passed);
    }
    let mut output: Vec<Line> = nested.take_while(|line| !line.trimmed().starts_with("--- ")).collect();
    if output.is_empty() {
        output = output_above(at, name);
    }
    let mut test = Finding { rerun: rerun_of(at, name), ..failed_test(at, name, "failed") };
    if at.next_text().starts_with("panic: ") {
        test = with_panic(at, test);
    } else if let Some(last) = output.iter().rposition(|line| split_logged(*line).is_some()) {
        // Nothing tells an error from a line that was only logged, but a fatal one is the last.
        let [file, line, message] = split_logged(output[last])?;
        // testify starts its message on the next line.
        let labelled = output[last..].iter().find_map(|line| line.trimmed().strip_prefix("Error:"));
        test.message =
            crate::support::text::flattened(if message.is_empty() { labelled.unwrap_or("failed") } else { message });
        test = test.located(file, line, "").quoting(output[last.saturating_sub(3)..].iter().copied().take(8));
    }
    notes.failed_case(test)
}

/// With `-v` the output comes first, and that of parallel tests in turns.
fn output_above<'a>(at: Cursor<'a>, name: &str) -> Vec<Line<'a>> {
    let mut output = Vec::new();
    let mut turn = Vec::new();
    for line in at.before().filter(|line| !line.trimmed().starts_with("--- ")) {
        match announced_test(line.trimmed()) {
            Some(owner) if owner == name => output.append(&mut turn),
            Some(_) => turn.clear(),
            None => turn.push(line),
        }
    }
    output.reverse();
    output
}

/// The panic's message, at the first frame outside Go's own source.
fn with_panic(at: Cursor, mut test: Finding) -> Finding {
    test.message = head(at.next_text().split(" [recovered").next().unwrap_or_default(), 1000).to_owned();
    let is_own = |line: &Line| !contains_any(line.text(), &["/src/testing/", "/src/runtime/"]);
    let frame =
        at.after().filter(is_own).find_map(|line| pattern!(r"^(\S+\.go):(\d+)(?: \+0x\w+)?$").groups(line.trimmed()));
    let [file, line] = frame.unwrap_or_default();
    test.located(file, line, "").quoting(at.after().take(1))
}

fn read_package(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let has_passed = at.text().starts_with("ok  \t");
    if !has_passed {
        pattern!(r"^FAIL[\t ]\s*\S+\s+(?:[\d.]+s|\[\w+ failed\])$").find(at.text())?;
    }
    if std::mem::take(&mut notes.state::<InPackage>().0) {
        notes.finish(Activity::Command, NAME);
    }
    notes.close(ScopeKind::Command, Ending::of(has_passed))
}

fn read_timeout(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("panic: ").filter(|message| message.starts_with("test timed out after "))?;
    let running = at.after().nth(1).and_then(|line| line.trimmed().split(' ').next());
    let finding = match running {
        Some(name) if at.next_text() == "running tests:" => {
            Finding { rerun: rerun_of(at, name), ..failed_test(at, name, message) }
        }
        _ => found(at, Kind::Timeout, message),
    };
    notes.problem(finding.of_kind(Kind::Timeout), Strength::Fatal)
}

fn read_source_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // It is read with its test's result.
    if split_logged(at.line()).is_some() {
        return Some(Role::Context);
    }
    let located = pattern!(r"^(?:vet: )?(\S+\.go):(\d+)(?::(\d+))?: (.*)");
    let [file, line, column, message] = located.groups(at.text())?;
    let finding = found(at, Kind::CompileError, message).located(file, line, column);
    // The go command names the package above its errors. Linters print the same lines without that.
    let heading = at.before().find(|line| !line.is_indented() && !located.matches(line.trimmed()));
    if heading.is_some_and(|line| line.text().starts_with("# ")) {
        return notes.problem(finding, Strength::Fatal);
    }
    // Programs put such a place before what they log, but never with a column.
    if column.is_empty() { None } else { notes.problem(finding.unsure(), Strength::Exception) }
}

const DIALECT: Dialect = Dialect {
    read_finding: read_misuse,
    junit: JunitDialect {
        is_filler: |line| pattern!(r"^\s*=== (?:RUN|PAUSE|CONT|NAME) ").matches(line),
        ..JunitDialect::PLAIN
    },
    ..Dialect::PLAIN
};

fn read_misuse(finding: &mut Finding) {
    let forms: [Form; 1] = [(Shape::Undeclared, &["undefined: "], pattern!(r"^undefined: (\S+)$"))];
    misuse::read(finding, &forms);
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn the_command_runs_only_the_tests_own_package() {
        let log = "--- FAIL: TestAdds (0.00s)\n    till_test.go:9: got 3\nFAIL\nFAIL\texample.org/shop/till\t0.01s";
        assert_eq!(command(log).as_deref(), Some("go test example.org/shop/till -run '^TestAdds$'"));
    }
}
