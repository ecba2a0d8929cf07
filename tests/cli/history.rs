//! Many logs as causes, runs over time, and the editor's format.

use crate::support::*;
use serde_json::{Value, json};

const PASS: &str = "PASS: Shop :: adds.test (1 of 1)\nTotal Discovered Tests: 1\n  Passed: 1 (100.00%)\n\
    program finished with exit code 0\n";
const TEST: &str = "FAIL: Shop :: adds.test (1 of 1)\nTotal Discovered Tests: 1\n  Failed: 1 (100.00%)\n\
    program finished with exit code 1\n";
const DISK: &str = "FAILED: a.o \nfatal error: error in backend: IO failure on output stream: No space left on device\n\
    ninja: build stopped: subcommand failed.\n";

fn nights() -> Folder {
    let folder = Folder::with(&[]);
    let builders =
        [("arm", [TEST, PASS, TEST, PASS]), ("mac", [PASS, PASS, DISK, DISK]), ("x86", [PASS, PASS, PASS, ERROR_LOG])];
    for (builder, logs) in builders {
        for (day, log) in (1..).zip(logs) {
            folder.write(&format!("logs/2026-03-0{day}/{builder}.log"), log);
        }
    }
    folder
}

fn states(diagnosis: &Value) -> Vec<Value> {
    items(&diagnosis["causes"])
        .iter()
        .map(|cause| json!([cause["state"], cause["builders"], cause["first_bad"]]))
        .collect()
}

#[test]
fn nights_of_logs_and_their_reports_give_one_table() {
    let folder = nights();
    let expected = [
        json!(["new", ["x86"], "logs/2026-03-04/x86.log"]),
        json!(["flaky", ["arm"], "logs/2026-03-01/arm.log"]),
        json!(["ongoing", ["mac"], "logs/2026-03-03/mac.log"]),
    ];
    assert_eq!(states(&folder.run(&["--history", "logs", "--format", "json"], "").json()), expected);
    let text = folder.run(&["--history", "logs"], "").out;
    insta::assert_snapshot!(text);

    folder.shell("for log in logs/*/*; do mkdir -p reports/${log%/*}; $BUILDTRIAGE $log --format json >reports/$log.json || true; done");
    assert_eq!(folder.run(&["--history", "reports"], "").out, text);
}

#[test]
fn a_known_issue_is_named_by_its_cause_id_and_stands_apart() {
    let folder = nights();
    let id = top(ERROR_LOG)["cause_id"].take();
    folder.write("rules.toml", format!("[[known]]\ncause_id = {id}\nlink = 'https://bugs.example.org/7'\n"));
    let text = folder.run(&["logs", "--rules", "rules.toml"], "").out;
    let (before, after) = text.split_once("known issues\n").unwrap();
    assert!(!before.contains("total"), "{text}");
    assert_has(after, "'total' undeclared\n  https://bugs.example.org/7");
    folder.write("rules.toml", "[[known]]\nlink = 'x'\n");
    assert_has(
        folder.run(&["logs", "--rules", "rules.toml"], "").err,
        "rules.toml:1: missing field `pattern` or `cause_id`",
    );
}

#[test]
fn a_cache_of_reports_names_the_commit() {
    if !has_tools(&["git", "cc"]) {
        return;
    }
    let folder = Folder::with(&[
        ("till.h", "int total(void);\n"),
        ("till.c", "#include \"till.h\"\nint (*sum)(void) = total;\n"),
    ]);
    let (passed, log) = folder.shell(
        "git init -q; git config user.email dev@example.org; mkdir reports; echo reports >.gitignore
        commit() { git add -A; git -c user.name=$1 commit -qm \"$2\"; }
        build() {
          GITHUB_ACTIONS=true GITHUB_JOB=linux GITHUB_RUN_NUMBER=$1 GITHUB_SHA=$(git rev-parse HEAD) \
            $BUILDTRIAGE run --output json=reports/$1.json -- cc -fsyntax-only till.c || true
        }
        commit Ada Start; build 8
        echo '/* Sums. */' >>till.c; commit Ben Comment
        sed -i s/total/grand_total/ till.h; commit Cy Rename
        echo Shop >README; commit Di Readme; build 9
        echo More >>README; commit Ed More; build 10",
    );
    assert!(passed, "{log}");
    let cause =
        folder.run(&["--history", "reports", "--source", ".", "--format", "json"], "").json()["causes"][0].take();
    assert_eq!(states(&json!({"causes": [&cause]})), [json!(["ongoing", ["linux"], "reports/9.json"])]);
    assert_eq!(cause["last_good"], "reports/8.json");
    let authors: Vec<&Value> = items(&cause["suspects"]).iter().map(|suspect| &suspect["author"]).collect();
    assert_eq!(authors, ["Cy", "Di", "Ben"]);
    assert_has(&cause["suspects"][0]["reason"], "total");
}

#[test]
fn the_name_is_the_option_then_the_logs_own_then_the_environment() {
    let folder = Folder::with(&[
        ("plain.log", ERROR_LOG),
        ("own.log", &format!("Builder: shop\nBuild number: 7\nWorker name: w\n{ERROR_LOG}")),
    ]);
    let title = |command: &str| folder.shell(&format!("GITLAB_CI=true CI_JOB_NAME=lint $BUILDTRIAGE {command}")).1;
    assert_has(title("plain.log"), "FAILED  lint\n");
    assert_has(title("own.log"), "FAILED  shop #7\n");
    assert_has(title("own.log --name mac"), "FAILED  mac #7\n");
}

#[test]
fn two_mistakes_in_the_same_words_stay_two() {
    let log = |folder| format!("lib/{folder}/util.c:3:5: error: expected ';' after return statement\n");
    let folder = Folder::with(&[("a.log", &log("arm")), ("b.log", &log("x86")), ("c.log", &log("x86"))]);
    assert_eq!(items(&folder.run(&[".", "--format", "json"], "").json()["causes"]).len(), 2);
    assert_eq!(folder.run(&[".", "--format", "editor"], "").out, log("x86") + &log("arm"));
}

#[test]
fn vim_jumps_to_the_source_or_else_to_the_log() {
    if !has_tools(&["vim"]) {
        return;
    }
    let folder = Folder::with(&[("shop/src/cart.c", "\n\n    total;\n"), ("a.log", ERROR_LOG), ("b.log", DISK)]);
    let (passed, log) = folder.shell(
        r#"$BUILDTRIAGE a.log b.log --source shop --format editor >errors || true
        vim -es -N -u NONE -i NONE -c 'cfile errors' \
          -c 'let at = [expand("%") . ":" . line(".") . ":" . col(".")]' -c cnext \
          -c 'call writefile(at + [expand("%") . ":" . line(".")], "places")' -c 'qa!'"#,
    );
    assert!(passed, "{log}");
    assert_eq!(folder.read("places"), "shop/src/cart.c:3:5\nb.log:2\n");
}

#[test]
fn an_error_is_one_cause_across_compilers_and_when_it_moves() {
    if !has_tools(&["g++", "clang++"]) {
        return;
    }
    let mistakes = [
        "int count() { return 1 }",
        "int *count = 1.5;",
        "int count; long count;",
        "static_assert(sizeof(int) == 1, \"small\");",
        "class Cart { int n; }; int count = Cart().n;",
        "struct Cart {}; int count = Cart() + 1;",
        "struct Cart { virtual void add() = 0; }; Cart cart;",
    ];
    for mistake in mistakes {
        let folder = Folder::with(&[("1.txt", ""), ("2.txt", mistake), ("3.txt", &format!("// Counts.\n{mistake}"))]);
        folder.shell(
            "for cc in g++ clang++; do mkdir -p runs/$cc; for run in 1 2 3; do cp $run.txt cart.cpp
                $BUILDTRIAGE run --output json=runs/$cc/$run.json -- $cc -fsyntax-only cart.cpp || true
            done; done",
        );
        let causes = states(&folder.run(&["--history", "runs", "--format", "json"], "").json());
        let [cause] = &causes[..] else { panic!("{mistake}: {causes:?}") };
        assert_eq!((&cause[0], &cause[1]), (&json!("ongoing"), &json!(["clang++", "g++"])), "{mistake}");
        assert_has(&cause[2], "/2.json");
    }
}

#[test]
fn one_overflow_on_three_builders_is_one_incident_with_the_commits_that_broke_and_mended_it() {
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(Shop C)\nenable_testing()\n\
        add_executable(check main.c till.c spare.c)\nadd_test(NAME one COMMAND check)\nadd_test(NAME two COMMAND check)\n";
    let files = [
        (".gitignore", "out\n"),
        ("CMakeLists.txt", lists),
        ("till.c", "static int prices[2] = {1, 2};\nint total(int last)\n{\n  return prices[last];\n}\n"),
        ("spare.c", "int spare;\n"),
        (
            "main.c",
            "#include <stdlib.h>\nint total(int);\nint main(void) { int sum = total(1); if (STRICT && sum != 2) abort(); }\n",
        ),
    ];
    let Some(shop) = Checkout::with(&files, &["cmake", "ninja"]) else { return };
    for (name, flags) in [("plain", "-DSTRICT=1"), ("lax", "-DSTRICT=0"), ("asan", "-DSTRICT=1 -g -fsanitize=address")]
    {
        let kind = if name == "lax" { "None" } else { "Debug" };
        shop.must(&format!(
            "cmake -B out/{name} -GNinja -DCMAKE_BUILD_TYPE={kind} '-DCMAKE_C_FLAGS={flags}'; mkdir -p ../runs"
        ));
    }
    let night = |number: u32| {
        shop.must(&format!(
            "for name in plain lax asan; do ninja -C out/$name; buildtriage run --name $name --build-dir out/$name \
            --output json=../runs/$name-{number}.json -- ctest --test-dir out/$name --output-on-failure || true; done"
        ));
        shop.sh("buildtriage --history ../runs --source . --format json").json()["causes"].take()
    };
    night(1);
    shop.commit("Guilty", "sed -i 's/.last]/[last + 1]/' till.c");
    shop.commit("Innocent", "echo 'int more;' >>spare.c");
    let causes = night(2);
    assert_eq!(items(&causes).len(), 1, "{causes}");
    assert_has(&causes[0]["message"], "global-buffer-overflow");
    assert_eq!(causes[0]["builders"], json!(["asan", "plain"]));
    assert_eq!(causes[0]["only_with"], json!(["CMAKE_BUILD_TYPE=Debug"]));
    assert_eq!(causes[0]["suspects"][0]["subject"], "Guilty");
    // Without the checkout, all that is known is the newest commit, which is no suspect for that.
    assert!(!shop.sh("buildtriage --history ../runs --format json").out.contains("suspects"));

    shop.must("git revert --no-edit HEAD~1");
    shop.commit("Later", "echo 'int later;' >>till.c");
    night(3);
    let table = shop.sh("buildtriage --history ../runs --source .").out;
    for wanted in
        ["fixed", "asan, plain", "broken by: ", "\"Guilty\" by dev", "mended by: ", "it reverts", "also shows as"]
    {
        assert_has(&table, wanted);
    }
}
