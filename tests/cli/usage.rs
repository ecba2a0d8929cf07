use crate::support::*;
use std::process::{Command, Stdio};

#[test]
fn exit_codes() {
    assert_eq!(run(&["fixtures/real/passed.log"], "").code, 0);
    assert_eq!(run(&[], ERROR_LOG).code, 1);
    assert_eq!(run(&["--exit-zero"], ERROR_LOG).code, 0);
    assert_eq!(run(&["--format", "yaml"], "").code, 2);
    let missing = run(&["absent.log"], "");
    assert_eq!((missing.code, missing.out.as_str()), (2, ""));
    assert_has(missing.err, "absent.log");
}

#[test]
fn empty_input_is_unknown() {
    assert_eq!((run(&[], "").code, &report("")["verdict"]), (0, &"unknown".into()));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(BINARY)
        .current_dir(ROOT)
        .arg("fixtures/real/gcc-error.log")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn colour_only_when_asked_for_in_a_pipe() {
    assert!(!run(&[], ERROR_LOG).out.contains('\x1b'));
    assert!(run(&["--color", "always"], ERROR_LOG).out.contains("\x1b["));
}

#[test]
fn the_default_view_fits_a_screen_and_all_shows_the_rest() {
    let log: String = (0..100)
        .map(|n| format!("FAILED: f{n}.o \ncc -DLEVEL={n} -c f{n}.c\nf{n}.c:1:1: error: no name{n}\n"))
        .collect();
    let text = run(&[], &log).out;
    assert!(text.lines().count() <= 40 && !text.contains("-DLEVEL"), "{text}");
    assert_has(text, "97 more findings");
    assert_has(run(&["--all"], &log).out, "cc -DLEVEL=99 -c f99.c");
}

#[test]
fn a_split_command_is_not_output_and_proves_nothing() {
    let libraries = "lib/libA.so ".repeat(300);
    let report = report(format!(
        "FAILED: bin/till \nc++ -o bin/till {libraries}lib\n{libraries}&& :\nninja: build stopped: subcommand failed.\n"
    ));
    assert_eq!(
        (&report["failed_edges"][0]["command_is_partial"], report["findings"].as_array().unwrap().len()),
        (&true.into(), 0)
    );
}

#[test]
fn the_console_pool_and_nested_ninja() {
    let console = top("[0/1] Running the generator\ngen.c:1:1: error: no name\nFAILED: gen.h \n./gen.sh\n\
            ninja: build stopped: subcommand failed.\n");
    assert_eq!((&console["log_line"], &console["reproduce"]), (&2.into(), &"ninja gen.h".into()));
    let nested = report(format!(
        "[1/2] Performing build step\n{ERROR_LOG}FAILED: stamps/inner \ncmake --build inner\n\
            ninja: build stopped: subcommand failed.\n"
    ));
    assert_eq!(
        (nested["findings"].as_array().unwrap().len(), nested["failed_edges"].as_array().unwrap().len()),
        (1, 2)
    );
}

#[test]
fn a_rerun_that_builds_the_failed_output_passes() {
    assert_eq!(report(format!("{ERROR_LOG}[1/2] CC cart.o\n[2/2] LINK till\n"))["verdict"], "passed");
}

#[test]
fn an_error_of_gn_analyze_fails_the_run() {
    let report = report(
        "INFO:2026-03-02T10:00:03Z:root:analyze\ngn analyze output:\n\
            {\"error\":\"Invalid targets\",\"invalid_targets\":[\"//:zz\"]}\n",
    );
    assert_eq!(
        (&report["gn_analyze"]["error"], &report["findings"][0]["kind"]),
        (&"Invalid targets".into(), &"configure-error".into())
    );
}

#[test]
fn generated_files() {
    assert_has(run(&["--generate", "man"], "").out, ".TH buildtriage 1");
    assert_has(run(&["--generate", "complete-bash"], "").out, "--build-dir");
}

#[test]
fn rules_ignore_add_and_link() {
    let with_rules = |args: &[&str], log: &str| {
        run(&[&["--format", "json", "--rules", "fixtures/rules.toml"], args].concat(), log).json()["reports"][0]["findings"].take()
    };
    assert_eq!(
        with_rules(&[], &format!("third_party/z.c:1:1: error: theirs\n{}", ERROR_LOG.lines().nth(3).unwrap()))[0]["log_line"],
        2
    );
    let added = with_rules(&["fixtures/real/make-script.log"], "");
    assert_eq!((&added[0]["kind"], &added[0]["confidence"]), (&"configure-error".into(), &"high".into()));
    assert_has(&added[0]["hints"], "refresh-prices");
    assert_eq!(with_rules(&["fixtures/real/gtest.log"], "")[0]["known_issue"], "https://bugs.example.org/412");
}

#[test]
fn a_mistake_in_the_rules_is_named_with_its_line() {
    for rules in [
        "[[ignore]]\n\npattern = '('",
        "[[cause]]\npattern = 'a'\nkind = 'oops'",
        "[[known]]\npattern = 'a'\nlnik = 'b'",
        "\n\n[[ignore",
    ] {
        let ran = Folder::with(&[("rules.toml", rules)]).run(&["--rules", "rules.toml"], ERROR_LOG);
        assert_eq!(ran.code, 2);
        assert_has(ran.err, "rules.toml:3: ");
    }
}

#[test]
fn the_help_is_short_or_grouped_and_a_subcommand_lists_only_what_it_obeys() {
    assert!(run(&["-h"], "").out.lines().count() <= 32);
    let long = run(&["--help"], "").out;
    assert!(long.find("Examples:") < long.find("Usage:") && long.contains("\nIn CI:\n"), "{long}");
    assert_eq!(run(&["help"], "").out, long);
    for (subcommand, obeyed, ignored) in [
        ("run", "--quiet", "--exit-zero"),
        ("last", "--all", "--fetch"),
        ("checks", "--watch", "--history"),
        ("bisect", "--since", "--diff"),
    ] {
        let help = run(&["help", subcommand], "").out;
        assert!(help.contains(obeyed) && !help.contains(ignored) && !help.contains("--tee"), "{help}");
    }
}

#[test]
fn an_input_named_like_a_subcommand_takes_a_folder_before_it() {
    let folder = Folder::with(&[("last", ERROR_LOG)]);
    assert_eq!(folder.run(&["./last", "--format", "json"], "").top()["log_line"], 4);
}
