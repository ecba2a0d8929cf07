//! BitBake, which builds Yocto and OpenEmbedded.

use crate::extractor::tools::helpers::consequence::consequence_above_output;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "bitbake/failure",
        fit: Fit::Exact,
        literals: &["^ERROR: Task ", "^Summary: ", "^NOTE: Tasks Summary: ", "^ERROR: Required build target"],
        examples: &[
            fails("ERROR: Task (/w/till_1.0.bb:do_compile) failed with exit code '1'"),
            fails("Summary: 1 task failed:"),
            fails("Summary: There was 1 ERROR message, returning a non-zero exit code."),
        ],
        read: Reading::Matching(
            pattern!(
                r"^(?:ERROR: Task (?:\d+ )?\(|Summary: (?:\d+ tasks? failed|There w.* ERROR .*non-zero exit code)",
                r"|NOTE: Tasks Summary: .* and \d+ failed|ERROR: Required build target)"
            ),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "bitbake/success",
        fit: Fit::Exact,
        literals: &["^NOTE: Tasks Summary: "],
        examples: &[passes(
            "NOTE: Tasks Summary: Attempted 9 tasks of which 2 didn't need to be rerun and all succeeded.",
        )],
        read: Reading::Matching(pattern!(r"^NOTE: Tasks Summary: .* all succeeded"), Meaning::Success),
    },
    Rule {
        name: "bitbake/aside",
        fit: Fit::Exact,
        literals: &[
            "^NOTE: recipe ", "^NOTE: Running ", "^ERROR: Logfile of failure", "^Log data follows", "^| DEBUG: ",
            "^| NOTE: ", "^| WARNING: ", "^| ERROR: oe_runmake failed",
        ],
        examples: &[
            says_nothing("NOTE: recipe till-1.0-r0: task do_compile: Failed"),
            says_nothing("| WARNING: exit code 1 from a shell command."),
        ],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "bitbake/disk",
        fit: Fit::Exact,
        literals: &["disk space monitor action"],
        examples: &[gives(
            "ERROR: No new tasks can be executed since the disk space monitor action is \"STOPTASKS\"!",
            Kind::OutOfDisk,
            r#"No new tasks can be executed since the disk space monitor action is "STOPTASKS"!"#,
        )],
        read: Reading::With(read_disk_monitor),
    },
    Rule {
        name: "bitbake/recipes",
        fit: Fit::Exact,
        literals: &[
            "^ERROR: Nothing ", "^ERROR: ParseError ", "^ERROR: ExpansionError ", "^ERROR: No recipes ",
            "^ERROR: Layer ", "^ERROR:  OE-core's", "^ERROR: The following required tools",
        ],
        examples: &[
            gives("ERROR: Nothing PROVIDES 'zip'", Kind::ConfigureError, "Nothing PROVIDES 'zip'"),
            gives(
                "ERROR: ParseError at /w/till.bb:3: unparsed line: 'x'",
                Kind::ConfigureError,
                "ParseError at /w/till.bb:3: unparsed line: 'x'",
            )
            .at("/w/till.bb:3"),
        ],
        read: Reading::With(read_recipe_error),
    },
    Rule {
        name: "bitbake/task",
        fit: Fit::Program,
        literals: &["^ERROR: "],
        examples: &[
            gives(
                "ERROR: till-1.0-r0 do_compile: oe_runmake failed",
                Kind::CommandError,
                "till-1.0-r0 do_compile: oe_runmake failed",
            ),
            gives(
                "ERROR: till-1.0-r0 do_package_qa: QA Issue: No GNU_HASH in the ELF binary /usr/bin/till \
                [ldflags]",
                Kind::CommandError,
                "till-1.0-r0 do_package_qa: QA Issue: No GNU_HASH in the ELF binary /usr/bin/till [ldflags]",
            ),
        ],
        read: Reading::With(read_task_error),
    },
    Rule {
        name: "bitbake/quoted-graph-error",
        fit: Fit::Exact,
        literals: &["^| make", "^| ninja: error: "],
        examples: &[gives(
            "| make[1]: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.",
            Kind::BuildGraphError,
            ITS_LINE,
        )],
        read: Reading::Matching(
            pattern!(r"^\| (?:make(?:\[\d+\])?: \*\*\* No (?:rule to make target .*needed by|targets)|ninja: error: )"),
            Meaning::Problem(Kind::BuildGraphError, Strength::Known),
        ),
    },
]);

fn read_disk_monitor(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("ERROR: ").filter(|message| message.contains("disk space monitor action"))?;
    let reading = at.before().take(1).filter(|line| line.text().contains("is running low"));
    notes.problem(found(at, Kind::OutOfDisk, message).quoting(reading), Strength::Fatal)
}

fn read_recipe_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [message, file, line] = pattern!(
        r"^ERROR: +((?:Nothing R?PROVIDES|ParseError (?:at (\S+):(\d+):|in)|ExpansionError|No recipes (?:available|in default)",
        r"|Layer \S+ (?:depends on|is not compatible)|OE-core's config|The following required tools) .*)"
    ).groups(at.text())?;
    let details = at.after().take(3).take_while(|line| !starts_with_any(line.trimmed(), &["ERROR", "NOTE", "Summary"]));
    notes.problem(found(at, Kind::ConfigureError, message).located(file, line, "").quoting(details), Strength::Fatal)
}

fn read_task_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("ERROR: ")?;
    let [task, message] = pattern!(r"^(?:\S+ (do_\w+): |QA Issue: )(.*)").groups(rest)?;
    let finding = found(at, Kind::CommandError, rest);
    if starts_with_any(message, &["Fatal QA errors", "QA run found fatal"]) {
        return notes.failure();
    }
    // The real task is run in its place.
    if task.ends_with("_setscene") {
        return notes.problem(finding.unsure(), Strength::Mention);
    }
    if rest.contains("QA Issue: ") {
        return notes.error(finding.quoting(at.after().take(3).take_while(|line| line.is_indented())));
    }
    let is_download = starts_with_any(message, &["Fetcher failure", "Bitbake Fetcher Error: FetchError"]);
    let is_local = contains_any(message, &["file://", "hecksum", "Unable to find revision"]);
    let finding = if is_download && !is_local { found(at, Kind::Network, rest) } else { finding };
    let is_consequence = pattern!(
        r"^(?:\S+ failed$|Execution of |ExecutionError\(|Function failed: |Error executing a python function",
        r"|Applying patch |Command Error: |Bitbake Fetcher Error: |Error calling |'.*' execution failed)"
    );
    if is_consequence.matches(message) {
        consequence_above_output(at, finding, &["ERROR: Task "], notes)
    } else {
        notes.problem(finding, Strength::Telling)
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_task_yields_to_its_log() {
        let log = "ERROR: till-1.0-r0 do_compile: oe_runmake failed\nLog data follows:\n| a.c:3:5: error: 'n' undeclared\n| ERROR: oe_runmake failed\nSummary: 1 task failed:";
        assert_eq!(place(&cause(log, CompileError, 3)), "a.c:3:5");
    }

    #[test]
    fn its_own_errors() {
        cause(
            "ERROR: Nothing PROVIDES 'zip'\nERROR: Required build target 'till' has no buildable providers.",
            ConfigureError,
            1,
        );
        cause(
            "ERROR: till-1.0-r0 do_package: QA Issue: till: Files/directories were installed but not shipped in any package:\n  /usr/a\nERROR: till-1.0-r0 do_package: Fatal QA errors were found, failing task.",
            CommandError,
            1,
        );
        cause(
            "ERROR: Immediately halt since the disk space monitor action is \"HALT\"!\nNOTE: Tasks Summary: Attempted 0 tasks and all succeeded.",
            OutOfDisk,
            1,
        );
        harmless("WARNING: till-1.0-r0 do_package_qa: QA Issue: till contains a reference to TMPDIR [buildpaths]");
    }
}
