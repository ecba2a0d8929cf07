//! The logs that Automake's tests, `configure` and CMake keep beside the console.

use super::*;

fn autotools(checks: &str) -> Option<Project> {
    let configure =
        format!("AC_INIT([shop],[1])\nAM_INIT_AUTOMAKE([foreign])\n{checks}\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
    let files = [
        ("configure.ac", &configure[..]),
        ("Makefile.am", "TESTS = opens.test weighs.test\n"),
        ("opens.test", "#!/bin/sh\necho 'error: the door is stuck'; exit 1\n"),
        ("weighs.test", "#!/bin/sh\necho 'error: the scale is off'; exit 1\n"),
    ];
    project(&["autoreconf", "automake", "make"], &files, "chmod +x *.test && autoreconf -i && mkdir out")
}

#[test]
fn each_test_of_automake_gets_its_own_reason() {
    let Some(shop) = autotools("") else { return };
    shop.passes("cd out && ../configure");
    let report = shop.report("make -C out check 2>&1 | $BUILDTRIAGE --output json=report.json --build-dir out");
    for (index, reason) in ["the door is stuck", "the scale is off"].into_iter().enumerate() {
        let finding = &report["findings"][index];
        assert_has(finding["message"].to_string(), reason);
        assert_eq!(finding["log_part"], "out/test-suite.log");
    }
}

#[test]
fn configure_shows_what_its_last_probe_printed_unless_the_log_is_another_runs() {
    let Some(shop) = autotools("AC_PROG_CC") else { return };
    let finding = shop.piped("--build-dir out", "cd out && ../configure LIBS=-lounces");
    assert_has(finding["evidence"].to_string(), "cannot find -lounces");
    assert_eq!(finding["log_part"], "out/config.log");
    let other = shop.piped("--build-dir out", "echo 'configure: error: no scale was found'");
    assert_eq!(other["log_part"], Value::Null);
}

#[test]
fn cmake_shows_the_errors_of_the_probe_that_failed_last() {
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\ninclude(CheckLibraryExists)\n\
        check_library_exists(grams weigh \"\" HAVE_GRAMS)\ncheck_library_exists(ounces tare \"\" HAVE_OUNCES)\n\
        message(FATAL_ERROR \"no scale\")\n";
    let Some(shop) = project(&["cmake", "make"], &[("CMakeLists.txt", lists)], "mkdir out") else { return };
    let finding = shop.piped("--build-dir out", "cmake -B out");
    let evidence = finding["evidence"].to_string();
    assert!(evidence.contains("cannot find -lounces") && !evidence.contains("grams"), "{evidence}");
    assert_eq!(finding["message"], "no scale");
}
