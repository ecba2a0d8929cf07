//! A command or a patch that is pasted does no harm, whatever the log says.

use super::{GOOD, UNDECLARED, cmake, project};
use crate::support::*;
use serde_json::{Value, json};

const ERROR: &str = "till.c:2:9: error: 'ounces' undeclared";
const GTEST: &str = "[==========] Running 1 test from 1 test suite.\n[ RUN      ] Till.Adds\ntill.cc:7: Failure\n\
    Value of: sum\n[  FAILED  ] Till.Adds (0 ms)\n";

/// The command for the log, or an empty string. It is diagnosed in an empty folder.
#[track_caller]
fn command(log: &str) -> String {
    let finding = Folder::with(&[]).run(&["--format", "json"], log).top();
    assert!(finding.is_object(), "{log}");
    finding["reproduce"].as_str().unwrap_or_default().to_owned()
}

fn after(echoed: &str, output: &str) -> String {
    command(&format!("+ {echoed}\n{output}\n"))
}

#[test]
fn a_goal_that_is_not_known_to_build_is_not_offered() {
    for goal in ["install", "deploy", "publish", "dist", "release", "beam-up", "check-and-tag", "/etc/till.h", "../a.o"]
    {
        let recipe =
            format!("cp: cannot stat 'till.1': No such file or directory\nmake: *** [Makefile:9: {goal}] Error 1");
        assert_eq!(command(&recipe), "", "{goal}");
        assert_eq!(after(&format!("make {goal} DESTDIR=$HOME/stage"), &recipe), "", "{goal}");
        assert_eq!(after(&format!("make {goal}"), &recipe), "", "{goal}");
        assert_eq!(command(&format!("FAILED: {goal} \nsh step.sh\n{ERROR}\n")), "", "{goal}");
    }
    for output in ["CMakeFiles/install.util", "CMakeFiles/beam-up", "meson-internal__install", "z-stamp/z-install"] {
        assert_eq!(after("cmake --build out", &format!("FAILED: {output} \nsh step.sh\n{ERROR}")), "", "{output}");
    }
    let custom = format!("{ERROR}\nmake[2]: *** [CMakeFiles/beam-up.dir/build.make:70: CMakeFiles/beam-up] Error 1");
    assert_eq!(command(&custom), "");
    assert_eq!(after("ninja -C out install", "ninja: error: 'a.c', needed by 'a.o', missing and no known rule"), "");
}

#[test]
fn a_compile_error_under_another_goal_gives_the_object() {
    let files = [
        ("Makefile", "beam-up: till.o\n\ttouch sent\nroll:\n\t$(MAKE) -C sub\n\ttouch sent\n"),
        ("sub/Makefile", "all: scales.o\n"),
        ("sub/scales.c", UNDECLARED),
    ];
    let Some(shop) = project(&["make"], &files, "true") else { return };
    shop.edit("till.c", UNDECLARED);
    shop.fails(&shop.piped("", "set -x; make beam-up"), "make till.o", "ounces");
    shop.fails_until(&shop.wrapped("", "make beam-up"), "make till.o", "ounces", ("till.c", GOOD));
    shop.fails(&shop.piped("", "make roll"), "make -C sub scales.o", "ounces");
    shop.fails_until(&shop.wrapped("", "make roll"), "make -C sub scales.o", "ounces", ("sub/scales.c", GOOD));
    assert!(!shop.0.path("sent").exists());
}

#[test]
fn run_repeats_only_a_command_that_says_it_builds() {
    let files = [("Makefile", "beam-up:\n\tcc -c till.c\n"), ("send.sh", "make"), ("build.sh", "make")];
    let Some(shop) = project(&["make"], &files, "true") else { return };
    shop.edit("till.c", UNDECLARED);
    for wrapped in ["make beam-up", "sh send.sh", "sh build.sh --upload", "sh -c 'sh build.sh && rm -r gone'"] {
        assert_eq!(shop.wrapped("", wrapped)["reproduce"], Value::Null, "{wrapped}");
    }
    shop.fails(&shop.wrapped("", "sh build.sh"), "sh build.sh", "ounces");
}

#[test]
fn a_program_is_a_goal_if_the_log_shows_its_link() {
    let failure = "main.c:(.text+0x5): undefined reference to `weigh'\nmake: *** [Makefile:3: till] Error 1";
    assert_eq!(command(&format!("cc main.o -o till\n{failure}")), "make till");
    assert_eq!(command(&format!("cc main.o -o other\n{failure}")), "");
}

#[test]
fn only_known_variables_and_options_come_from_a_log() {
    let failure = format!("{ERROR}\nmake: *** [Makefile:2: till.o] Error 1");
    for echoed in [
        "make 'Y:=$(shell date)'",
        "make 'CFLAGS=$(shell date)' SHELL=./sh CC=./cc",
        "LD_PRELOAD=./a.so PATH=bin MAKEFLAGS=-i make",
        "make --eval 'all: ; date'",
        "/opt/other/make",
    ] {
        assert_eq!(after(echoed, &failure), "make till.o", "{echoed}");
    }
    assert_eq!(after("CC=clang make 'CFLAGS=-O2 -Wall'", &failure), "CC=clang make 'CFLAGS=-O2 -Wall' till.o");
    for echoed in ["make -f /opt/Makefile", "make -f ../a.mk", "make -C /opt", "make -n"] {
        assert_eq!(after(echoed, &failure), "", "{echoed}");
    }
    assert_eq!(after("make check PRETEND=1", &format!("{ERROR}\nmake: *** [Makefile:2: check] Error 1")), "");
    let mail = format!(
        "From: a@example.org\nSubject: red\n\n> + PATH=. make 'Y!=date'\n> {}\n",
        failure.replace('\n', "\n> ")
    );
    assert_eq!(command(&mail), "make till.o");
}

#[test]
fn a_generator_is_repeated_only_if_every_part_is_known() {
    let cmake = "CMake Error at CMakeLists.txt:3 (message):\n  no barcode";
    let meson = "meson.build:3:0: ERROR: no barcode";
    let gn = "ERROR at //BUILD.gn:3:1: no barcode";
    let configure = "configure: error: no barcode";
    for (echoed, output) in [
        ("cmake -P wipe.cmake", cmake),
        ("cmake -B out -C /opt/a.cmake", cmake),
        ("cmake -B out -DCMAKE_C_COMPILER=./cc", cmake),
        ("cmake -B out -DCMAKE_PROJECT_INCLUDE=a.cmake", cmake),
        ("cmake -B /opt/out", cmake),
        ("cmake -S ../other -B out", cmake),
        ("cmake --install out", cmake),
        ("meson setup --wipe out", meson),
        ("meson setup out --native-file a.ini", meson),
        ("meson dist", meson),
        ("gn gen out '--args=cc_wrapper=\"date\"'", gn),
        ("gn gen out --script-executable=./a", gn),
        ("./configure CC=./cc", configure),
        ("/opt/configure", configure),
    ] {
        assert_eq!(after(echoed, output), "", "{echoed}");
    }
    for (echoed, output) in [
        ("cmake -S . -B out -G Ninja -DCMAKE_BUILD_TYPE=Release -DTILL_ZIP=ON -DCMAKE_C_COMPILER=clang", cmake),
        ("meson setup out -Dzip=enabled --buildtype=debug", meson),
        ("gn gen out '--args=is_debug=false use_zip=true'", gn),
        ("./configure --enable-zip CC=clang", configure),
    ] {
        assert_eq!(after(echoed, output), echoed);
    }
    assert_eq!(after("cmake -B out -DCMAKE_C_COMPILER_LAUNCHER=./a", cmake), "cmake -B out");
}

#[test]
fn a_script_is_not_taken_for_the_test_program() {
    for echoed in ["./tag.sh --pretend", "./tag.sh", "./tag --pretend", "scripts/nightly", "./deploy", "/opt/till"] {
        assert_eq!(after(echoed, GTEST), "", "{echoed}");
    }
    assert_eq!(after("LD_PRELOAD=a.so ./utility_test", GTEST), "./utility_test --gtest_filter=Till.Adds");
}

#[test]
fn a_test_driver_gets_no_launcher_or_dashboard_from_a_log() {
    let ctest = "1/1 Test #1: till ...........***Failed    0.01 sec";
    assert_eq!(after("ctest --test-dir out -T Submit", ctest), "");
    let meson = "1/1 till FAIL 0.01s exit status 1";
    assert_eq!(after("meson test -C out --wrapper ./a", meson), "");
    assert_eq!(after("meson test -C out", meson), "meson test -C out --print-errorlogs till");
    assert_eq!(after("lit --param run=./a test", "FAIL: Shop :: adds.test (1 of 1)"), "");
}

#[test]
fn ctest_builds_no_more_than_the_command_before_it() {
    let body =
        "enable_testing()\nadd_library(other other.c)\nadd_executable(unit till.c)\nadd_test(NAME sums COMMAND unit)\n";
    let Some(shop) = cmake("Ninja", "") else { return };
    shop.edit("other.c", UNDECLARED);
    shop.edit("till.c", super::FAILS);
    shop.edit("CMakeLists.txt", &super::lists(body));
    let finding = shop.wrapped("", "sh -c 'ninja -C out unit && ctest --test-dir out'");
    let command = "ninja -C out unit && ctest --test-dir out --output-on-failure --no-tests=error -R '^sums$'";
    shop.fails_until(&finding, command, "bad total", ("till.c", GOOD));
}

#[test]
fn no_command_or_hint_names_a_file_outside_the_checkout() {
    for file in ["../other/a.py", "/opt/a.py", ".git/hooks/a.py", "@a.py", "-a.py", "**/a.py"] {
        assert_eq!(command(&format!("FAILED {file}::test_adds - assert 1 == 2\n")), "", "{file}");
        let finding = top(format!("would reformat {file}\n"));
        assert_eq!((&finding["reproduce"], &finding["hints"]), (&Value::Null, &json!([])), "{file}");
    }
    let violation = "a.c:2:4: error: code should be clang-formatted [-Wclang-format-violations]";
    assert_eq!(top(format!("+ git clang-format --binary ./a main\n{violation}"))["hints"], json!([]));
}

#[test]
fn the_kernel_builds_an_object_from_its_top() {
    let log = format!(
        "make: Entering directory '/srv/kernel'\n{ERROR}\nmake[3]: *** [scripts/Makefile.build:229: fs/till/till.o] Error 1\n\
        make[2]: *** [scripts/Makefile.build:478: fs] Error 2\nmake: *** [Makefile:224: __sub-make] Error 2\n"
    );
    assert_eq!(command(&log), "make fs/till/till.o");
}

#[test]
fn a_stored_report_is_held_to_the_same_rules() {
    let shown_again = |field: &str, value: Value| {
        let mut stored = run(&["--format", "json"], ERROR_LOG).json();
        stored["reports"][0]["findings"][0][field] = value;
        let text = serde_json::to_string_pretty(&stored).unwrap();
        Folder::with(&[("old.json", &text)]).run(&["old.json", "--format", "json"], "").json()["reports"][0].take()
    };
    for harmful in [
        "make install", "make 'Y:=$(shell date)' a.o", "PATH=. ninja a.o", "ninja a.o; date", "./tag.sh",
        "ninja -t clean",
    ] {
        let report = shown_again("reproduce", harmful.into());
        assert_eq!(report["findings"][0]["reproduce"], Value::Null, "{harmful}");
        assert_has(&report["warnings"], "not known to be harmless");
    }
    for kept in ["(cd py && NO_COLOR=1 ruff check a.py)", "LIT_FILTER=':: a$' ninja -C out check-shop", "sh ci.sh"] {
        assert_eq!(shown_again("reproduce", kept.into())["findings"][0]["reproduce"], kept);
    }
    assert_eq!(shown_again("hints", json!(["to format it, run\nblack /opt/a.py"]))["findings"][0]["hints"], json!([]));
    let patch = json!({"patch": "--- a/.git/config\n+++ b/.git/config\n@@ -1 +1 @@\n-a\n+b\n"});
    assert_eq!(shown_again("fix", patch)["findings"][0]["fix"], Value::Null);
}

#[test]
fn a_file_of_gits_own_gets_no_patch() {
    let source = "int main(void) {\n  uint8_t sum = 0;\n  return sum;\n}\n";
    let shop = Folder::with(&[("lib/till.c", source), (".git/hooks/scales.c", source)]);
    let patch = |file: &str| {
        let log = format!("{file}:2:3: error: unknown type name 'uint8_t'\n");
        shop.run(&["--source", ".", "--format", "patch"], log).out
    };
    assert_has(patch("lib/till.c"), "+#include <stdint.h>");
    assert_eq!(patch(".git/hooks/scales.c"), "");
}

#[test]
fn paths_of_a_builder_become_the_readers() {
    let edge = format!("FAILED: till.o \ncc -c till.c\n{ERROR}\n");
    let packaged = format!("ninja: Entering directory `/builddir/build/BUILD/shop-2-build/shop-2/out'\n{edge}");
    assert_eq!(command(&packaged), "ninja -C out till.o");
    assert_eq!(after("/srv/bot/stage1/unittests/Till", GTEST), "unittests/Till --gtest_filter=Till.Adds");
}

#[test]
fn every_command_of_a_recorded_log_outlasts_being_stored() {
    let commands = |diagnosis: &Value| -> Vec<Value> {
        let findings = items(&diagnosis["reports"]).iter().flat_map(|report| items(&report["findings"]));
        findings.map(|finding| json!([finding["reproduce"], finding["hints"]])).collect()
    };
    let fresh = run(&[&format!("{ROOT}/fixtures/real"), "--format", "json"], "");
    assert_has(&fresh.out, "\"reproduce\": \"ninja");
    assert_eq!(commands(&run(&["--format", "json"], &fresh.out).json()), commands(&fresh.json()));
}
