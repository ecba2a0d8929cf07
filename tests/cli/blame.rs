//! Small projects are broken by one commit among harmless ones, and built with real tools.

mod links;

use crate::support::*;
use serde_json::Value;

const SOURCES: &[(&str, &str)] = &[
    (".gitignore", "out*\n*.o\n*.a\n*.log\n/check\n"),
    ("lib/rate.h", "#define RATE 2\n"),
    ("lib/till.c", "#include \"rate.h\"\nint total(int cents) { return RATE * cents; }\n"),
    ("lib/spare.c", "int spare(void) { return 0; }\n"),
    ("main.c", "int total(int);\nint main(void) { return total(1) != 2; }\n"),
];
const CMAKE: &[(&str, &str)] = &[
    (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(Shop C)\nenable_testing()\nadd_subdirectory(lib)\n\
        add_executable(check main.c)\ntarget_link_libraries(check Till)\nadd_test(NAME sums COMMAND check)\n",
    ),
    ("lib/CMakeLists.txt", "add_library(Till till.c)\nadd_library(Spare spare.c)\n"),
];
const CMAKE_BUILD: &str = "cmake -B out -G Ninja >/dev/null; ninja -C out; ctest --test-dir out";
const MESON: &[(&str, &str)] = &[(
    "meson.build",
    "project('shop', 'c')\ntill = static_library('till', 'lib/till.c')\nstatic_library('spare', 'lib/spare.c')\n\
    test('sums', executable('check', 'main.c', link_with: till))\n",
)];
const MAKE: &[(&str, &str)] = &[
    ("Makefile", "include objects.mk\ncheck: main.o $(OBJECTS)\n\t$(CC) -o $@ $^\n"),
    ("objects.mk", "OBJECTS = lib/spare.o lib/till.o\n"),
];

struct Repository(Folder);

impl Repository {
    fn with(build_files: &[(&str, &str)], tools: &[&str]) -> Option<Self> {
        if !has_tools(&["git", "cc"]) || !has_tools(tools) {
            return None;
        }
        let repository = Self(Folder::with(&[SOURCES, build_files].concat()));
        repository.shell("git init -qb main; git config user.name dev; git config user.email dev@example.org");
        repository.commit("Start", "true");
        repository.shell("git tag start");
        Some(repository)
    }

    #[track_caller]
    fn shell(&self, script: &str) {
        let (passed, output) = self.0.shell(script);
        assert!(passed, "{script}: {output}");
    }

    fn commit(&self, subject: &str, script: &str) {
        self.shell(&format!("{script}; git add -A; git commit -qm '{subject}'"));
    }

    #[track_caller]
    fn failure(&self, build: &str) -> String {
        let (passed, log) = self.0.shell(build);
        assert!(!passed, "{log}");
        log
    }

    #[track_caller]
    fn link(&self, options: &[&str], log: &str) -> Value {
        let trees = ["--format", "json", "--source", ".", "--build-dir", "out"];
        self.0.run(&[&trees, options].concat(), log).top()["change"].take()
    }

    /// Commits the edit between two that do no harm, and returns the reason for which it is blamed.
    #[track_caller]
    fn blame(&self, edit: &str, build: &str) -> String {
        self.commit("Before", "echo '/* Unused. */' >>lib/spare.c");
        self.commit("Guilty", edit);
        self.commit("After", "echo total >>README.md; echo '// The end.' >>main.c");
        self.shell("echo 'Finished: SUCCESS' >passed.log");
        let link = self.link(&["--since", "start", "--baseline", "passed.log"], &self.failure(build));
        assert_eq!(link["relation"], "related", "{link}");
        assert_eq!(link["commit"]["subject"], "Guilty", "{link}");
        assert_has(&link["reason"], "Guilty\\\" by dev");
        self.shell("git reset -q --hard start");
        link["reason"].as_str().unwrap().to_owned()
    }
}

#[test]
fn cmake_sources_headers_lists_and_renames() {
    let Some(shop) = Repository::with(CMAKE, &["cmake", "ninja"]) else { return };
    assert_has(shop.blame("sed -i 's/RATE [*]/RATE +/' lib/till.c", CMAKE_BUILD), "from which check is built");
    assert_has(shop.blame("sed -i s/2/3/ lib/rate.h", CMAKE_BUILD), "lib/rate.h");
    assert_has(shop.blame("sed -i s/total/sum/ lib/till.c", CMAKE_BUILD), "sum");
    assert_has(shop.blame("sed -i /target_link/d CMakeLists.txt", CMAKE_BUILD), "removed Till from check");
    assert_has(shop.blame("git mv lib/till.c lib/cash.c", CMAKE_BUILD), "cash.c");
}

#[test]
fn meson_and_make() {
    let Some(shop) = Repository::with(&[MESON, MAKE].concat(), &["meson", "ninja", "make"]) else { return };
    shop.shell("meson setup out");
    assert_has(shop.blame("sed -i s/2/3/ lib/rate.h", "meson test -C out"), "a header from which check is built");
    assert_has(shop.blame("sed -i 's/, link_with: till//' meson.build", "ninja -C out"), "removed till from");
    shop.shell("rm -r out; mkdir out");
    assert_has(shop.blame("sed -i 's| lib/till.o||' objects.mk", "make"), "removed lib/till.o from OBJECTS");
}

#[test]
fn a_macro_of_the_build_and_a_file_of_a_suite() {
    let files = [
        (
            "Makefile",
            "CFLAGS = -DLIMIT=2\ncheck: limit.o\n\tcmp -s tests/got.txt tests/wanted.txt || { echo error: other totals; false; }\n",
        ),
        ("limit.c", "int limit = LIMIT;\n"),
        ("tests/got.txt", "2\n"),
        ("tests/wanted.txt", "2\n"),
    ];
    let Some(shop) = Repository::with(&files, &["make", "cmp"]) else { return };
    assert_has(shop.blame("sed -i s/-DLIMIT=2// Makefile", "make"), "removed -DLIMIT from Makefile");
    assert_has(shop.blame("echo 3 >tests/wanted.txt", "make -s"), "tests/wanted.txt");
}

#[test]
fn comments_and_other_targets_are_not_blamed_for_an_old_failure() {
    let Some(shop) = Repository::with(CMAKE, &["cmake", "ninja"]) else { return };
    shop.commit("Break", "sed -i s/2/3/ lib/rate.h");
    shop.commit("Explain", "echo '# Why.' >>CMakeLists.txt; sed -i 's|cents; }|& // total|' lib/till.c");
    let log = shop.failure(CMAKE_BUILD);
    let link = shop.link(&["--since", "HEAD~"], &log);
    assert_eq!(link["relation"], "unknown", "{link}");
    assert_has(&link["reason"], "only comments");
    shop.commit("Elsewhere", "sed -i s/0/1/ lib/spare.c");
    assert_eq!(shop.link(&["--since", "HEAD~"], &log)["relation"], "unknown");
}

#[test]
fn a_tests_name_alone_clears_nobody() {
    let Some(shop) = Repository::with(CMAKE, &["cmake", "ninja"]) else { return };
    shop.commit("Break", "sed -i s/2/3/ lib/rate.h");
    shop.0.write("before.log", shop.failure(CMAKE_BUILD));
    shop.commit("Break again", "sed -i 's/RATE [*]/RATE +/' lib/till.c");
    let link = shop.link(&["--since", "HEAD~", "--baseline", "before.log"], &shop.failure(CMAKE_BUILD));
    assert_eq!(link["relation"], "unknown", "{link}");
    assert_has(&link["reason"], "lib/till.c");
}

#[test]
fn diffs_as_people_make_them() {
    let Some(shop) = Repository::with(&[], &["diff"]) else { return };
    shop.commit("Guilty", "sed -i 's/return RATE/return TAX/' lib/till.c; echo x >$'caf\\xe9.txt'");
    let log = shop.failure("cc -c lib/till.c");
    let export = "mkdir -p out/old out/new; git archive start | tar xC out/old; git archive HEAD | tar xC out/new";
    shop.shell(export);
    for command in [
        "cd out; diff -ruN old new || true",
        "cd out; diff -ru old new || true",
        "git -c diff.mnemonicPrefix=true diff start",
        "git -c core.quotePath=false diff --no-prefix start",
        "git diff --color=always start",
        "git diff start | sed 's/$/  /'",
        "git log -p start..",
        "git format-patch --stdout start",
    ] {
        shop.shell(&format!("({command}) >out/change.diff"));
        let link = shop.0.run(&["--format", "json", "--diff", "out/change.diff"], &log).top()["change"].take();
        assert_eq!(link["reason"], "it touched the failing line, lib/till.c:2", "{command}");
    }
}

#[test]
fn a_shallow_clone_asks_for_depth() {
    let Some(shop) = Repository::with(&[], &[]) else { return };
    shop.commit("Break", "sed -i 's/return RATE/return TAX/' lib/till.c");
    shop.commit("Describe", "git checkout -qb docs; echo shop >README.md");
    let log = shop.failure("cc -c lib/till.c");
    shop.commit("Mend", "git checkout -q main; git checkout start lib");
    shop.shell("git clone -q --depth 1 --no-single-branch -b docs \"file://$PWD\" out");
    let run = || shop.0.run(&["--source", "out", "--since", "origin/main"], &log);
    let shallow = run();
    assert_has(shallow.err, "fetch depth");
    assert!(!shallow.out.contains("related"), "{}", shallow.out);
    shop.shell("git -C out fetch -q --unshallow");
    assert_has(run().out, "unknown: no link");
}

#[test]
fn an_object_whose_source_is_in_another_folder() {
    let makefile = "VPATH = lib\ncheck: main.o till.o\n\t$(CC) -o $@ $^\n";
    let Some(shop) = Repository::with(&[("Makefile", makefile)], &["make"]) else { return };
    assert_has(shop.blame("sed -i 's/ till.o//' Makefile", "make"), "removed till.o from check");
}

fn subjects(link: &Value) -> Vec<&str> {
    link["suspects"].as_array().unwrap().iter().map(|suspect| suspect["subject"].as_str().unwrap()).collect()
}

#[test]
fn a_compiled_file_is_only_a_lead_and_the_newest_commit_breaks_no_tie() {
    let Some(shop) = Repository::with(CMAKE, &["cmake", "ninja"]) else { return };
    shop.commit("Guilty", "sed -i s/2/3/ lib/rate.h");
    shop.commit("Innocent", "echo 'typedef int cents;' >>lib/till.c");
    let log = shop.failure(CMAKE_BUILD);
    let alone = shop.link(&["--since", "HEAD~"], &log);
    assert_eq!((alone["relation"].as_str(), &alone["commit"]), (Some("unknown"), &Value::Null), "{alone}");

    shop.shell("echo 'Finished: SUCCESS' >passed.log");
    let link = shop.link(&["--since", "start", "--baseline", "passed.log"], &log);
    assert_eq!((link["relation"].as_str(), &link["commit"]), (Some("related"), &Value::Null), "{link}");
    assert_eq!(subjects(&link), ["Innocent", "Guilty"]);
}

#[test]
fn two_commits_that_collide_each_get_their_own_part() {
    let Some(shop) = Repository::with(MAKE, &["make"]) else { return };
    shop.commit("Rename", "sed -i s/RATE/FACTOR/ lib/rate.h lib/till.c; mkdir out");
    shop.commit("Use", "echo 'int rate(void) { return RATE; }' >>lib/till.c");
    let log = shop.failure("make");
    let link = shop.link(&["--since", "start"], &log);
    assert_eq!((subjects(&link), &link["commit"]), (vec!["Rename", "Use"], &Value::Null), "{link}");
    assert_has(&link["suspects"][1]["reason"], "the failing line");
    assert_has(&link["suspects"][0]["reason"], "renamed RATE to FACTOR");
    assert_has(shop.0.run(&["--source", ".", "--since", "start"], &log).out, "\"Rename\" by dev: it renamed RATE");
}

#[test]
fn a_call_of_another_function_is_no_rename() {
    let Some(shop) = Repository::with(MAKE, &["make"]) else { return };
    shop.commit(
        "Wrap",
        "echo 'int total(int); int gross(int n) { return total(n); }' >lib/gross.c; sed -i s/total/gross/ main.c",
    );
    let finding = shop.0.run(&["--format", "json", "--source", ".", "--since", "start"], shop.failure("make")).top();
    assert!(!finding.to_string().contains("renamed") && !finding["fix"].to_string().contains("gross(n)"), "{finding}");
}

#[test]
fn an_edit_to_a_source_is_not_blamed_for_its_leaving_a_list() {
    let Some(shop) = Repository::with(MAKE, &["make"]) else { return };
    shop.commit("Guilty", "sed -i 's| lib/till.o||' objects.mk; mkdir out");
    shop.commit("Innocent", "echo 'typedef int cents;' >>lib/till.c");
    assert_eq!(shop.link(&["--since", "start"], &shop.failure("make"))["commit"]["subject"], "Guilty");
}
