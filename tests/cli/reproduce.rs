//! Small projects are broken and built with real tools. The printed command, pasted as it stands, must fail in the
//! same way, and pass once the project is mended.

mod harmless;
mod nested;
mod side_logs;

use crate::support::*;
use serde_json::Value;

const GOOD: &str = "int main(void) { return 0; }\n";
const UNDECLARED: &str = "int main(void) { return ounces; }\n";
const UNDEFINED: &str = "int weigh(void);\nint main(void) { return weigh(); }\n";
const FAILS: &str = "#include <stdio.h>\nint main(void) { puts(\"till.c:2: error: bad total\"); return 1; }\n";
const CMAKE_TILL: &str = "enable_testing()\nadd_executable(till till.c)\nadd_test(NAME till.adds COMMAND till)\n\
    add_test(NAME till.adds.not COMMAND true)\n";
const MESON_TILL: &str = "project('shop', 'c')\ntest('till adds', executable('till', 'till.c'), suite: 'unit')\n\
    test('other', find_program('true'))\n";

struct Project(Folder);

fn project(tools: &[&str], files: &[(&str, &str)], setup: &str) -> Option<Project> {
    if !has_tools(tools) || !has_tools(&["cc"]) {
        return None;
    }
    let project = Project(Folder::with(&[&[("till.c", GOOD)], files].concat()));
    project.passes(setup);
    Some(project)
}

fn lists(body: &str) -> String {
    format!("cmake_minimum_required(VERSION 3.20)\nproject(Shop C)\n{body}")
}

fn cmake(generator: &str, body: &str) -> Option<Project> {
    project(&["cmake", "ninja", "make"], &[("CMakeLists.txt", &lists(body))], &format!("cmake -B out -G '{generator}'"))
}

impl Project {
    #[track_caller]
    fn passes(&self, script: &str) {
        let (passed, log) = self.0.shell(script);
        assert!(passed, "{script}\n{log}");
    }

    /// Later than all that was built, however coarse the clock of the file system is.
    fn edit(&self, file: &str, text: &str) {
        std::thread::sleep(std::time::Duration::from_millis(20));
        self.0.write(file, text);
    }

    fn report(&self, script: &str) -> Value {
        let (_, log) = self.0.shell(&format!("rm -f report.json\n{script}"));
        assert!(self.0.path("report.json").exists(), "{log}");
        serde_json::from_str::<Value>(&self.0.read("report.json")).unwrap()["reports"][0].take()
    }

    fn wrapped(&self, options: &str, command: &str) -> Value {
        self.report(&format!("$BUILDTRIAGE run --output json=report.json {options} -- {command}"))["findings"][0].take()
    }

    fn piped(&self, options: &str, script: &str) -> Value {
        self.report(&format!("({script}) 2>&1 | $BUILDTRIAGE --output json=report.json {options}"))["findings"][0]
            .take()
    }

    #[track_caller]
    fn fails(&self, finding: &Value, command: &str, sign: &str) {
        assert_eq!(finding["reproduce"], command, "{finding:#}");
        let (passed, log) = self.0.shell(command);
        assert!(!passed, "{command}\n{log}");
        assert_has(log, sign);
    }

    #[track_caller]
    fn fails_until(&self, finding: &Value, command: &str, sign: &str, (file, mended): (&str, &str)) {
        self.fails(finding, command, sign);
        self.edit(file, mended);
        self.passes(command);
    }
}

#[test]
fn ninja_is_run_in_the_build_folder() {
    let Some(shop) = cmake("Ninja", CMAKE_TILL) else { return };
    shop.edit("till.c", UNDECLARED);
    let object = "CMakeFiles/till.dir/till.c.o";
    let in_out = format!("ninja -C out {object}");
    shop.fails(&shop.wrapped("", "env A='b c' ninja -Cout -j2"), &format!("A='b c' {in_out}"), "ounces");
    shop.fails(&shop.wrapped("", "sh -c 'cd out && ninja'"), &in_out, "ounces");
    shop.fails(&shop.wrapped("", "cmake --build out"), &format!("cmake --build out --target {object}"), "ounces");
    shop.fails(&shop.piped("--build-dir out", "cmake --build out"), &in_out, "ounces");
    shop.fails(&shop.piped("", "cmake -B out; cmake --build out"), &in_out, "ounces");
    assert_eq!(shop.piped("", "cmake --build out")["reproduce"], Value::Null);
    shop.0.write("ci.sh", "cd out\nninja\n");
    shop.fails(&shop.wrapped("", "sh ci.sh"), "sh ci.sh", "ounces");
    shop.fails_until(&shop.piped("", "sh -x ci.sh"), &in_out, "ounces", ("till.c", GOOD));
}

#[test]
fn ninja_multi_config_keeps_its_configuration() {
    let Some(shop) = cmake("Ninja Multi-Config", CMAKE_TILL) else { return };
    let build = "cmake --build out --config Release";
    shop.edit("till.c", UNDEFINED);
    shop.fails(&shop.wrapped("", build), &format!("{build} --target Release/till"), "weigh");
    let with_file = "ninja -C out -f build-Release.ninja Release/till";
    shop.fails(&shop.piped("--build-dir out", build), with_file, "weigh");
    shop.fails(&shop.piped("", &format!("cmake -B out; {build}")), with_file, "weigh");

    shop.edit("till.c", FAILS);
    shop.passes(build);
    let test = "ctest --test-dir out -C Release --output-on-failure --no-tests=error -R '^till.adds$'";
    let finding = shop.wrapped("", "ctest --test-dir out -C Release");
    shop.fails_until(&finding, &format!("{build} && {test}"), "bad total", ("till.c", GOOD));
}

#[test]
fn an_output_may_have_a_space() {
    let body = "add_executable(till till.c)\nset_target_properties(till PROPERTIES RUNTIME_OUTPUT_DIRECTORY \"money lib\")\n\
        add_custom_command(OUTPUT \"price list.h\" COMMAND sh ${CMAKE_SOURCE_DIR}/prices.sh)\n\
        add_custom_target(prices DEPENDS \"price list.h\")\n";
    let Some(shop) = cmake("Ninja", body) else { return };
    shop.edit("till.c", UNDEFINED);
    shop.fails_until(&shop.wrapped("", "ninja -C out"), "ninja -C out 'money lib/till'", "weigh", ("till.c", GOOD));
    shop.edit("prices.sh", "echo error: no prices; exit 1");
    shop.fails(&shop.wrapped("", "ninja -C out prices"), "ninja -C out 'price list.h'", "no prices");
}

#[test]
fn an_external_project_is_built_by_its_step() {
    let body = "include(ExternalProject)\nExternalProject_Add(inner SOURCE_DIR ${CMAKE_SOURCE_DIR}/inner INSTALL_COMMAND \"\")\n";
    let files =
        [("CMakeLists.txt", &lists(body)[..]), ("inner/CMakeLists.txt", &lists("add_executable(till ../till.c)"))];
    let Some(shop) = project(&["cmake", "ninja"], &files, "cmake -B out -G Ninja") else { return };
    shop.edit("till.c", UNDECLARED);
    let command = "ninja -C out inner-prefix/src/inner-stamp/inner-build";
    shop.fails_until(&shop.wrapped("", "ninja -C out"), command, "ounces", ("till.c", GOOD));
}

#[test]
fn cmakes_makefiles_build_the_target() {
    let Some(shop) = cmake("Unix Makefiles", CMAKE_TILL) else { return };
    shop.edit("till.c", UNDECLARED);
    shop.fails(&shop.wrapped("", "cmake --build out"), "cmake --build out --target till", "ounces");
    shop.fails(&shop.piped("--build-dir out", "cmake --build out"), "make -C out till", "ounces");
    shop.fails(&shop.piped("", "make -C out"), "make -C out till", "ounces");
    assert_eq!(shop.piped("", "cmake --build out")["reproduce"], Value::Null);
    shop.fails_until(&shop.wrapped("", "make -C out -j2"), "make -C out till", "ounces", ("till.c", GOOD));
}

#[test]
fn ctest_follows_a_build() {
    let Some(shop) = cmake("Ninja", CMAKE_TILL) else { return };
    shop.edit("till.c", FAILS);
    shop.passes("ninja -C out");
    let command = "cmake --build out && ctest --test-dir out --output-on-failure --no-tests=error -R '^till.adds$'";
    shop.fails(&shop.wrapped("", "ninja -C out test"), command, "bad total");
    shop.fails(&shop.piped("", "cd out; ctest"), command, "bad total");
    let finding = shop.wrapped("", "ctest --test-dir out -j2");
    shop.passes("ninja -C out clean");
    shop.fails_until(&finding, command, "bad total", ("till.c", GOOD));
}

#[test]
fn ctests_own_log_gives_the_reason_if_it_is_from_this_run() {
    let others = "add_test(NAME off COMMAND true)\nset_tests_properties(off PROPERTIES DISABLED ON)\n\
        add_test(NAME skips COMMAND false)\nset_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 1)\n\
        add_test(NAME lacks COMMAND true)\nset_tests_properties(lacks PROPERTIES PASS_REGULAR_EXPRESSION sum)\n\
        add_test(NAME absent COMMAND no-such-program)\n";
    let Some(shop) = cmake("Ninja", &format!("{CMAKE_TILL}{others}")) else { return };
    shop.edit("till.c", FAILS);
    shop.passes("ninja -C out; ctest --test-dir out > test.log || true");
    let diagnose = |options: &str| shop.report(&format!("$BUILDTRIAGE test.log --output json=report.json {options}"));
    let of_till = |report: &Value| {
        items(&report["findings"]).iter().find(|finding| finding["tests"][0]["name"] == "till.adds").unwrap().clone()
    };
    let (bare, told) = (of_till(&diagnose("")), of_till(&diagnose("--build-dir out")));
    assert_eq!(bare["message"], "till.adds: failed");
    assert_has(&told["message"], "bad total");
    assert_ne!(told["fingerprint"], bare["fingerprint"]);
    let own_log = shop.0.read(told["log_part"].as_str().unwrap());
    assert_has(own_log.lines().nth(told["log_line"].as_u64().unwrap() as usize - 1).unwrap(), "bad total");

    for later_run in [
        "ctest --test-dir out -R till || true; touch test.log",
        "ctest --test-dir out > test.log || touch -t 202001010000 test.log",
    ] {
        shop.passes(later_run);
        let report = diagnose("--build-dir out");
        assert_eq!(of_till(&report)["message"], "till.adds: failed");
        assert_has(&report["warnings"], "LastTest.log is from another run");
    }
}

#[test]
fn cmake_configures_again() {
    let Some(shop) = cmake("Ninja", CMAKE_TILL) else { return };
    shop.edit("CMakeLists.txt", &lists("if(NOT LAX)\nadd_subdirectory(gone)\nendif()"));
    let configure = "cmake -B fresh -G Ninja -DLAX=OFF";
    shop.fails(&shop.wrapped("", configure), configure, "gone");
    shop.fails(&shop.piped("--build-dir fresh", configure), "cmake fresh", "gone");
    assert_eq!(shop.piped("", configure)["reproduce"], Value::Null);
    let finding = shop.wrapped("", "ninja -C out");
    shop.fails_until(&finding, "ninja -C out build.ninja", "gone", ("CMakeLists.txt", &lists(CMAKE_TILL)));
}

#[test]
fn meson_builds_tests_and_configures() {
    let Some(shop) = project(&["meson", "ninja"], &[("meson.build", MESON_TILL)], "meson setup out") else { return };
    shop.edit("till.c", UNDECLARED);
    shop.fails(&shop.wrapped("", "meson compile -C out"), "ninja -C out till.p/till.c.o", "ounces");

    shop.edit("till.c", FAILS);
    let command = "meson test -C out --print-errorlogs 'till adds'";
    let told = shop.wrapped("--build-dir out", "meson test -C out");
    assert_has(&told["message"], "bad total");
    let own_log = shop.0.read(told["log_part"].as_str().unwrap());
    assert_has(own_log.lines().nth(told["log_line"].as_u64().unwrap() as usize - 1).unwrap(), "bad total");
    let stale = shop
        .piped("--build-dir out", "meson test -C out > old.log || meson test -C out other > /dev/null; cat old.log");
    assert_eq!(stale["log_part"], Value::Null);
    shop.fails(&stale, command, "bad total");
    shop.fails_until(&shop.piped("", "cd out; meson test --no-rebuild"), command, "bad total", ("till.c", GOOD));

    shop.edit("meson.build", &format!("{MESON_TILL}error('no barcode')\n"));
    let setup = "meson setup fresh -Dwerror=true";
    shop.fails_until(&shop.wrapped("", setup), setup, "no barcode", ("meson.build", MESON_TILL));
}

#[test]
fn gn_builds_and_configures() {
    let toolchain = "toolchain(\"host\") {\n tool(\"cc\") {\n command = \"cc -c {{source}} -o {{output}}\"\n \
        outputs = [ \"obj/{{source_name_part}}.o\" ]\n }\n tool(\"stamp\") {\n command = \"touch {{output}}\"\n }\n}\n\
        source_set(\"till\") {\n sources = [ \"till.c\" ]\n}\n";
    let files = [
        (".gn", "buildconfig = \"//config.gn\"\nscript_executable = \"\""),
        ("config.gn", "set_default_toolchain(\"//:host\")"),
        ("BUILD.gn", toolchain),
    ];
    let Some(shop) = project(&["gn", "ninja"], &files, "gn gen out/a") else { return };
    shop.edit("till.c", UNDECLARED);
    shop.fails_until(&shop.piped("", "ninja -C out/a"), "ninja -C out/a obj/till.o", "ounces", ("till.c", GOOD));
    shop.edit("BUILD.gn", &format!("{toolchain}print(barcode)\n"));
    let regenerates = shop.wrapped("", "ninja -C out/a");
    shop.fails(&regenerates, regenerates["reproduce"].as_str().unwrap(), "barcode");
    shop.fails_until(&shop.wrapped("", "gn gen out/b"), "gn gen out/b", "barcode", ("BUILD.gn", toolchain));
}

#[test]
fn make_keeps_its_variables_and_those_of_outer_makes() {
    let idle = "static int idle(void) { return 0; }\n";
    let files = [
        ("Makefile", "strict:\n\t$(MAKE) -C sub CFLAGS='-Wall -Werror'\n"),
        ("sub/Makefile", "all: scales.o\n"),
        ("sub/scales.c", idle),
        ("debian/rules", "#!/usr/bin/make -f\nbinary:\n\t$(MAKE)\n"),
    ];
    let Some(shop) = project(&["make"], &files, "chmod +x debian/rules") else { return };
    shop.fails(&shop.wrapped("", "make -j2"), "make -j2", "idle");
    shop.fails(&shop.piped("", "make"), "make strict", "idle");
    shop.fails(&shop.piped("", "debian/rules binary"), "debian/rules binary", "idle");
    let finding = shop.wrapped("", "make CFLAGS='-Wall -Werror' -C sub");
    shop.fails_until(&finding, "make -C sub 'CFLAGS=-Wall -Werror' scales.o", "idle", ("sub/scales.c", GOOD));
}

#[test]
fn a_file_that_a_failed_recipe_left_is_made_again() {
    let files = [("Makefile", "prices.h:\n\tsh prices.sh > $@\n"), ("prices.sh", "echo error: no prices >&2; exit 1")];
    let Some(shop) = project(&["make"], &files, "true") else { return };
    shop.fails_until(&shop.wrapped("", "make"), "make -B prices.h", "no prices", ("prices.sh", "true"));
}

#[test]
fn automake_runs_one_test() {
    let files = [
        (
            "configure.ac",
            "AC_INIT([shop], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile tests/Makefile])\nAC_OUTPUT\n",
        ),
        ("Makefile.am", "SUBDIRS = tests .\ncheck_PROGRAMS = till\nTESTS = till\n"),
        ("tests/Makefile.am", "check_PROGRAMS = adds opens\nTESTS = adds opens\n"),
        ("tests/adds.c", FAILS),
        ("tests/opens.c", GOOD),
    ];
    let setup = "autoreconf -i; mkdir out; cd out; ../configure";
    let Some(shop) = project(&["autoreconf", "automake", "make"], &files, setup) else { return };
    let command = "make -C out && make -C out/tests check TESTS=adds";
    shop.fails(&shop.piped("", "make -C out check"), command, "FAIL: adds");
    shop.fails_until(&shop.wrapped("", "make -C out check"), command, "FAIL: adds", ("tests/adds.c", GOOD));
    shop.edit("till.c", FAILS);
    let command = "make -C out && make -C out check TESTS=till SUBDIRS=";
    shop.fails_until(&shop.wrapped("", "make -C out check"), command, "FAIL: till", ("till.c", GOOD));
}

#[test]
fn lit_runs_one_test() {
    let config = "import lit.formats\nconfig.name = 'Shop'\nconfig.suffixes = ['.test']\nconfig.test_format = lit.formats.ShTest()\n";
    let check = lists("add_custom_target(check-shop lit -sv ${CMAKE_SOURCE_DIR}/test USES_TERMINAL)");
    let files = [
        ("test/lit.cfg.py", config),
        ("test/a+b.test", "RUN: false\n"),
        ("test/opens.test", "RUN: true\n"),
        ("CMakeLists.txt", &check),
    ];
    let Some(shop) = project(&["lit", "cmake", "ninja"], &files, "cmake -B out -G Ninja") else { return };
    shop.fails(&shop.wrapped("", "lit test"), "lit test -v --filter ':: a.b.test$'", "1 of 2 tests");
    let command = "LIT_FILTER=':: a.b.test$' ninja -C out check-shop";
    shop.fails_until(
        &shop.piped("", "ninja -C out check-shop"),
        command,
        "1 of 2 tests",
        ("test/a+b.test", "RUN: true"),
    );
}

#[test]
fn clang_format_has_a_check_and_a_command_that_mends() {
    let Some(shop) = project(&["clang-format"], &[("till.c", "int  main( ){}\n")], "true") else { return };
    let finding = shop.wrapped("", "clang-format --style=Google -n -Werror till.c");
    let check = "clang-format --style=Google --dry-run -Werror till.c";
    shop.fails(&finding, check, "clang-formatted");
    shop.passes(finding["hints"][0].as_str().unwrap().lines().last().unwrap());
    shop.passes(check);

    shop.edit("till.c", "int  main( ){}\n");
    let through_xargs = shop.wrapped("", "sh -c 'ls *.c | xargs clang-format -style=Google -n -Werror'");
    shop.fails(&through_xargs, check, "clang-formatted");
}

#[test]
fn a_step_that_formats_and_compares_is_a_failed_check() {
    let commit = "git -c user.name=u -c user.email=u@example.org commit -qm till till.c";
    let files = [("till.c", "int  main( ){}\n"), ("ci.sh", "clang-format -i till.c\ngit diff --exit-code\n")];
    let Some(shop) = project(&["clang-format", "git"], &files, &format!("git init -q; git add .; {commit}")) else {
        return;
    };
    let step = "sh -c 'clang-format -i till.c && git diff --exit-code'";
    let finding = shop.wrapped("", step);
    assert_eq!(finding["kind"], "lint-error");
    assert_has(finding["hints"][0].as_str().unwrap(), "\nclang-format -i till.c");
    shop.fails(&finding, step, "-int  main");
    let command = "clang-format -i till.c && git diff --exit-code till.c";
    shop.fails(&shop.piped("", "sh -x ci.sh"), command, "-int  main");
    shop.passes(&format!("{commit}; {command}"));
}

#[test]
fn another_formatter_is_reproduced_by_its_check_in_its_folder() {
    let Some(shop) = project(&["ruff"], &[("py/till.py", "total=1\n")], "true") else { return };
    let finding = shop.wrapped("", "sh -c 'cd py && NO_COLOR=1 ruff format --check'");
    let check = "(cd py && NO_COLOR=1 ruff format --check till.py)";
    shop.fails(&finding, check, "till.py");
    shop.passes(finding["hints"][0].as_str().unwrap().lines().last().unwrap());
    shop.passes(check);
}

#[test]
fn a_report_that_meson_cut_is_read_from_its_log() {
    let noisy = "#include <stdio.h>\nint main(void) { puts(\"till.c:2: error: bad total\");\n\
        for (int i = 0; i < 150; i++) printf(\"item %d\\n\", i);\nreturn 1; }\n";
    let Some(shop) = project(&["meson", "ninja"], &[("meson.build", MESON_TILL), ("till.c", noisy)], "meson setup out")
    else {
        return;
    };
    assert_has(&shop.wrapped("--build-dir out", "meson test -C out --print-errorlogs")["message"], "bad total");
}

#[test]
fn a_test_program_is_named_or_there_is_no_command() {
    let gtest = "[ RUN      ] Cart.Adds\nt.cc:9: Failure\nValue of: ok\n[  FAILED  ] Cart.Adds (0 ms)\n";
    let catch2 = "-----\nAdds [a], b\n-----\nt.cpp:3\n.....\n\nt.cpp:5: FAILED:\n  REQUIRE( n == 1 )\n";
    let command = |log: String| top(log)["reproduce"].take();
    assert_eq!(command(gtest.to_owned()), Value::Null);
    assert_eq!(command(catch2.to_owned()), Value::Null);
    assert_eq!(command(format!("+ out/till --gtest_filter=C\n{gtest}")), "out/till --gtest_filter=Cart.Adds");
    assert_eq!(command(format!("+ cd out\n+ ./till\n{catch2}")), r"(cd out && ./till 'Adds \[a\]\, b')");
    let shard = "******************** TEST 'U :: ./T/3/8' FAILED ********************\nScript:\n--\n\
        /b/T --gtest_filter=Cart.Adds\n--\n/w/T.cpp:9: Failure\nValue of: ok\n********************\n";
    assert_eq!(command(shard.to_owned()), Value::Null);
    assert_eq!(command(shard.replace("/b/T", "/github/workspace/b/T")), "b/T --gtest_filter=Cart.Adds");
}

#[test]
fn folders_of_another_machine() {
    let command = |folder: &str| top(format!("ninja: Entering directory `{folder}'\n{ERROR_LOG}"))["reproduce"].take();
    assert_eq!(command("my shop/out"), "ninja -C 'my shop/out' cart.o");
    assert_eq!(command("/srv/shop/out"), "ninja cart.o");
    assert_eq!(command("/home/runner/work/shop/shop/out"), "ninja -C out cart.o");
    assert_eq!(command("/<<PKGBUILDDIR>>/obj-x86_64-linux-gnu"), "ninja -C obj-x86_64-linux-gnu cart.o");
    assert_eq!(command("/build/source/build"), Value::Null);
    assert_eq!(command("/c/sandbox/3/execroot/shop/out"), Value::Null);
    let parallel = "make[1]: Entering directory '/w/a'\nmake[1]: Entering directory '/w/b'\na.c:1:1: error: real\n\
        make[1]: *** [Makefile:5: a.o] Error 1\nmake[1]: Leaving directory '/w/a'";
    assert_eq!(top(parallel)["reproduce"], Value::Null);
    assert_eq!(top(parallel.replace("/w/", "/github/workspace/"))["reproduce"], "make -C a a.o");
}

#[test]
fn a_step_of_github_actions_gives_its_script() {
    let log = "##[group]Run cd src\ncd src\nmake -j$(nproc) CC=clang debug\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n\
        a.c:1:1: error: real\nmake: *** [Makefile:5: a.o] Error 1\n##[error]Process completed with exit code 2.\n";
    assert_eq!(top(log)["reproduce"], "make -C src CC=clang debug");
}

#[test]
fn make_that_was_started_below_the_build_folder() {
    let Some(shop) = project(&["make"], &[("tests/Makefile", "check:\n\tcc -c ../till.c\n")], "true") else { return };
    shop.edit("till.c", UNDECLARED);
    shop.fails(&shop.piped("--build-dir .", "make -C tests"), "make -C tests check", "ounces");
}
