//! "Is it my change?" and "is it new?".

use crate::support::*;
use serde_json::Value;

const LINK_LOG: &str = "FAILED: till/Till \nc++ till/CMakeFiles/Till.dir/main.cpp.o\n\
    main.cpp:(.text+0x1): undefined reference to `shop::weigh(int)'\n";
const HEADER_LOG: &str = "In file included from src/cart.c:1:\nIn file included from include/cart.h:2:\n\
    include/till.h:3:1: fatal error: 'shop/tax.h' file not found\n";

fn edit(path: &str, line: u32, removed: &str) -> String {
    format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -{line} +{line} @@\n-{removed}\n+changed\n")
}

#[track_caller]
fn assert_relation(log: &str, diff: &str, relation: &str, reason: &str) {
    let link =
        Folder::with(&[("change.diff", diff)]).run(&["--format", "json", "--diff", "change.diff"], log).top()["change"]
            .take();
    assert_eq!(link["relation"], relation, "{link}");
    assert_has(&link["reason"], reason);
}

#[test]
fn each_kind_of_link() {
    assert_relation(ERROR_LOG, &edit("src/cart.c", 3, "old"), "related", "the failing line");
    assert_relation(ERROR_LOG, &edit("src/cart.c", 90, "old"), "related", "the failing file");
    assert_relation(
        ERROR_LOG,
        &edit("src/sums.h", 1, "extern int total;"),
        "related",
        "removed the declaration of total",
    );
    assert_relation(HEADER_LOG, &edit("include/cart.h", 9, "old"), "related", "include chain");
    assert_relation(
        "FAIL: Shop :: Till/adds.ll (1 of 2)",
        &edit("shop/test/Till/adds.ll", 1, "old"),
        "related",
        "the failing test",
    );
    assert_relation(LINK_LOG, &edit("till/CMakeLists.txt", 1, "old"), "unknown", "a build file of Till");
    assert_relation(
        LINK_LOG,
        &edit("lib/scales.cpp", 1, "int shop::weigh(int grams) {"),
        "related",
        "weigh from lib/scales.cpp",
    );
}

#[test]
fn no_link_is_unknown_and_only_a_reason_makes_it_unrelated() {
    assert_relation(ERROR_LOG, &edit("docs/total.md", 3, "total"), "unknown", "does not rule one out");
    assert_relation(ERROR_LOG, &edit("other/cart.c", 3, "old"), "unknown", "");
    assert_relation(&fixture("fixtures/real/disk-full.log"), &edit("src/main.cpp", 2, "old"), "unrelated", "machine");
    assert_relation(&fixture("fixtures/written/buildbot-timeout.log"), &edit("src/main.cpp", 2, "old"), "unknown", "");
}

#[test]
fn git_revisions_and_format_patch_mail_with_a_rename() {
    if !has_tools(&["git"]) {
        return;
    }
    let folder = Folder::with(&[("include/shop/tax.h", "int tax(void);\n"), ("notes.txt", "a\n")]);
    let commit = "git -c user.name=dev -c user.email=dev@example.org commit -qam";
    let script = format!(
        "git init -q; git add .; {commit} one; echo b >notes.txt; {commit} two; git mv include/shop/tax.h \
            include/shop/vat.h; {commit} three; git format-patch -M -2 --stdout >mail"
    );
    assert!(folder.shell(&script).0);
    for change in [["--since", "HEAD~2"], ["--diff", "mail"]] {
        assert_has(
            &folder.run(&[&change[..], &["--format", "json"]].concat(), HEADER_LOG).top()["change"],
            "renamed the header include/shop/tax.h",
        );
    }
    assert_eq!(folder.run(&["--diff", "notes.txt"], HEADER_LOG).code, 2);
}

#[test]
fn the_logs_own_list_of_files_stands_in_for_a_diff() {
    let log = format!(
        "INFO:2026-03-02T10:00:03Z:root:analyze\ngn analyze input:\n{{\"files\": [\"//src/cart.c\"]}}\n{ERROR_LOG}"
    );
    assert_eq!(top(log)["change"]["relation"], "related");
}

fn marks(baseline: &str, log: &str) -> Vec<(String, String)> {
    let json = Folder::with(&[("before/log", baseline)]).run(&["--format", "json", "--baseline", "before"], log).json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    json["reports"][0]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| (text(&finding["baseline"]), text(&finding["message"])))
        .collect()
}

#[test]
fn tests_are_compared_one_by_one_and_the_new_come_first() {
    let (old, new) = ("FAIL: S :: old.ll (1 of 2)\n", "FAIL: S :: new.ll (2 of 2)\n");
    let expected = [("new", "S :: new.ll: failed"), ("existing", "S :: old.ll: failed")]
        .map(|(mark, message)| (mark.to_owned(), message.to_owned()));
    assert_eq!(marks(old, &format!("{old}{new}")), expected);
    assert_eq!(marks(&run(&["--format", "json"], old).out, &format!("{old}{new}")), expected);
}

#[test]
fn only_a_specific_match_is_existing() {
    assert_eq!(marks(&ERROR_LOG.replace(":3:5", ":80:5"), ERROR_LOG)[0].0, "existing");
    assert_eq!(marks(&ERROR_LOG.replace("total", "weight"), ERROR_LOG)[0].0, "new");
    assert_eq!(marks(&ERROR_LOG.replace("src/", "test/"), ERROR_LOG)[0].0, "new");
    assert_eq!(
        marks(LINK_LOG, &format!("{LINK_LOG}main.cpp:(.text+0x2): undefined reference to `tare'\n"))[0].0,
        "new"
    );
    assert_eq!(marks("Error: it broke\n", "Error: it broke\n")[0].0, "new");
}

#[test]
fn the_match_is_shown_and_clears_the_change() {
    let text = Folder::with(&[("before.log", ERROR_LOG), ("change.diff", &edit("README.md", 1, "old"))])
        .run(&["--baseline", "before.log", "--diff", "change.diff"], ERROR_LOG)
        .out;
    assert_has(&text, "existing: before.log has it at line 4");
    assert_has(&text, "unrelated: the baseline has the same failure");
}

fn link_with_baseline(baseline: &str, diff: &str, log: &str) -> Value {
    let options = ["--format", "json", "--baseline", "before.log", "--diff", "change.diff"];
    Folder::with(&[("before.log", baseline), ("change.diff", diff)]).run(&options, log).top()["change"].take()
}

#[test]
fn a_test_must_have_failed_for_the_same_reason() {
    let log = |line: u32, check: &str| {
        format!("[ RUN      ] Till.Adds\ntill_test.cc:{line}: Failure\n{check}\n[  FAILED  ] Till.Adds ({line} ms)\n")
    };
    let equality = |actual: u32| format!("Expected equality of these values:\n  total()\n    Which is: {actual}\n  2");
    let relation = |check: &str| {
        link_with_baseline(&log(7, &equality(3)), &edit("README.md", 1, "old"), &log(9, check))["relation"].take()
    };
    assert_eq!(relation(&equality(3)), "unrelated");
    assert_eq!(relation(&equality(4)), "unknown");
    assert_eq!(relation("Value of: is_open()\n  Actual: false\nExpected: true"), "unknown");
}

#[test]
fn a_baseline_that_has_the_changes_own_mistake_does_not_clear_it() {
    let link = link_with_baseline(ERROR_LOG, &edit("src/cart.c", 3, "old"), ERROR_LOG);
    assert_eq!(link["relation"], "unknown");
    assert_has(&link["reason"], "may not be from before");
}
