//! `bisect`, on small repositories with real builds.

mod safety;

use crate::support::*;
use serde_json::{Value, json};

const SOURCES: &[(&str, &str)] = &[
    (".gitignore", "out\n*.o\n/check\n"),
    ("rate.h", "#define RATE 2\n"),
    ("till.c", "#include \"rate.h\"\nint total(int cents) { return RATE * cents; }\n"),
    ("main.c", "int total(int);\nint main(void) { return total(1) != 2; }\n"),
    // It does not know the header, as many do not.
    ("Makefile", "test: check\n\t./check\ncheck: main.o till.o\n\t$(CC) -o $@ $^\n"),
    (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(Shop C)\nenable_testing()\noption(DEAR \"Dear\" OFF)\n\
        add_executable(check main.c till.c)\nadd_test(NAME sums COMMAND check)\n\
        if(DEAR)\n  target_compile_definitions(check PRIVATE cents=1+)\nendif()\n",
    ),
];
const CMAKE: &str = "sh -c 'cmake -B out -GNinja && ninja -C out && ctest --test-dir out'";
const BREAK_TEST: &str = "sed -i s/2/3/ rate.h";

fn shop() -> Option<Checkout> {
    Checkout::with(SOURCES, &["make", "cmake", "ninja"])
}

impl Checkout {
    fn innocents(&self, count: usize) {
        for _ in 0..count {
            self.commit("Innocent", "echo \"int spare_$(git rev-list --count HEAD);\" >>till.c");
        }
    }

    fn bisect(&self, arguments: &str) -> Ran {
        self.sh(&format!("buildtriage bisect --since start --format json {arguments}"))
    }
}

fn runs(ran: &Ran) -> usize {
    ran.err.matches("buildtriage: run ").count()
}

#[track_caller]
fn proven_commit(ran: &Ran) -> Value {
    let link = ran.top()["change"].take();
    assert_eq!(
        (ran.code, &link["relation"], &link["proven"]),
        (1, &json!("related"), &json!(true)),
        "{link} {}",
        ran.err
    );
    link["commit"]["subject"].clone()
}

#[test]
fn the_commit_behind_a_failed_test_is_proven_in_few_narrow_runs() {
    let Some(shop) = shop() else { return };
    shop.innocents(2);
    shop.commit("Guilty", BREAK_TEST);
    shop.innocents(5);
    let ran = shop.bisect(&format!("-- {CMAKE}"));
    assert_eq!(proven_commit(&ran), "Guilty");
    assert_eq!(ran.top()["reruns"], json!({"failed": 3, "of": 3}));
    assert!(runs(&ran) <= 3 + 5, "{}", ran.err);
    assert_has(&ran.err, "for the one failure");
    assert_eq!(shop.must("ls $XDG_CACHE_HOME/buildtriage/bisect/*/*.log").lines().count(), runs(&ran));
    assert!(!ran.out.contains("buildtriage-bisect-"), "{}", ran.out);
}

#[test]
fn a_header_that_make_does_not_know_is_still_built_anew() {
    let Some(shop) = shop() else { return };
    shop.commit("Guilty", BREAK_TEST);
    shop.commit("Innocent", "echo Shop >README.md");
    assert_eq!(proven_commit(&shop.bisect("-- make")), "Guilty");
}

#[test]
fn a_default_that_cmake_has_cached_is_still_changed_by_its_commit() {
    let Some(shop) = shop() else { return };
    shop.innocents(1);
    shop.commit("Guilty", "sed -i s/OFF/ON/ CMakeLists.txt");
    shop.innocents(1);
    assert_eq!(proven_commit(&shop.bisect(&format!("-- {CMAKE}"))), "Guilty");
}

#[test]
fn a_generator_runs_again_for_a_file_that_it_only_looks_for() {
    let build = "project('shop', 'c')\ninstall_headers('rate.h')\nexecutable('check', 'main.c', 'till.c')\n";
    let Some(shop) = Checkout::with(&[SOURCES, &[("meson.build", build)]].concat(), &["meson", "ninja"]) else {
        return;
    };
    shop.commit("Guilty", "git mv rate.h tax.h");
    shop.innocents(1);
    shop.commit("Innocent", "echo 'spare = 1' >>meson.build");
    shop.innocents(1);
    assert_eq!(proven_commit(&shop.bisect("-- sh -c 'meson setup out; ninja -C out'")), "Guilty");
}

#[test]
fn an_older_failure_clears_the_change_and_hides_no_new_one() {
    let Some(shop) = shop() else { return };
    shop.commit("Older", "sed -i '/^add_test/i add_test(NAME old COMMAND false)' CMakeLists.txt");
    shop.must("git tag -f start");
    shop.innocents(2);
    let link = shop.bisect(&format!("-- {CMAKE}")).top()["change"].take();
    assert_eq!(
        (&link["relation"], &link["proven"], &link["commit"]),
        (&json!("unrelated"), &json!(true), &Value::Null)
    );

    shop.commit("Guilty", BREAK_TEST);
    let ran = shop.bisect(&format!("-- {CMAKE}"));
    assert_eq!(proven_commit(&ran), "Guilty");
    assert_eq!(ran.json()["reports"][0]["findings"][1]["change"]["relation"], "unrelated");
}

#[test]
fn a_flake_gets_its_count_and_names_nobody() {
    let Some(shop) = shop() else { return };
    shop.innocents(3);
    let every_third = "sh -c 'echo >>$OUTSIDE/count; test $(($(wc -l <$OUTSIDE/count) % 3)) = 0'";
    let ran = shop.bisect(&format!("-- {every_third}"));
    let finding = ran.top();
    assert_eq!((ran.code, &finding["reruns"]), (1, &json!({"failed": 4, "of": 5})));
    assert_eq!((&finding["change"]["relation"], &finding["change"]["commit"]), (&json!("unknown"), &Value::Null));
    assert_has(&finding["change"]["reason"], "flaky");
}

#[test]
fn a_flake_that_gets_past_the_first_runs_is_not_laid_on_a_harmless_commit() {
    let Some(shop) = shop() else { return };
    shop.innocents(3);
    let late = "sh -c 'echo >>$OUTSIDE/count; case $(wc -l <$OUTSIDE/count) in 4|5|6|7) ;; *) exit 1; esac'";
    let link = shop.bisect(&format!("-- {late}")).top()["change"].take();
    assert_has(&link["reason"], "flaky");
    assert_eq!(link["commit"], Value::Null);
}

#[test]
fn commits_where_another_error_hides_the_answer_are_skipped() {
    let Some(shop) = shop() else { return };
    shop.innocents(1);
    shop.commit("Slip", "echo 'int slip' >>main.c");
    shop.commit("Guilty", BREAK_TEST);
    shop.commit("Mend", "sed -i /slip/d main.c");
    shop.innocents(1);
    let ran = shop.bisect("-- make");
    assert_eq!(proven_commit(&ran), Value::Null);
    let suspects: Vec<Value> =
        items(&ran.top()["change"]["suspects"]).iter().map(|one| one["subject"].clone()).collect();
    assert_eq!(suspects, ["Mend", "Guilty", "Slip"]);
}

#[test]
fn a_commit_that_hangs_is_stopped_and_skipped() {
    let Some(shop) = shop() else { return };
    shop.commit("Hang", "touch hang");
    shop.commit("Wake", "rm hang");
    shop.commit("Guilty", BREAK_TEST);
    shop.must("git tag -f start HEAD~2");
    let ran = shop.bisect("-- sh -c 'test -e hang && sleep 600; make'");
    assert_has(&ran.err, "was stopped");
    assert_eq!(proven_commit(&ran), "Guilty");
}

#[test]
fn two_branches_that_collide_are_laid_on_their_merge() {
    let Some(shop) = shop() else { return };
    shop.commit("Rename", "sed -i s/RATE/TAX/ rate.h till.c");
    shop.must("git checkout -qb side start");
    shop.commit("Use", "sed -i '1i #include \"rate.h\"\\nint rate = RATE;' main.c");
    shop.must("git checkout -q main; git merge -qm Merge side");
    let ran = shop.bisect("-- make");
    assert_eq!(proven_commit(&ran), "Merge");
    assert_has(&ran.top()["change"]["reason"], "each side is free of it");
}

#[test]
fn uncommitted_edits_and_new_files_are_the_last_step() {
    let Some(shop) = shop() else { return };
    shop.innocents(2);
    shop.must("echo '#define RATE 3' >new.h; sed -i s/rate.h/new.h/ till.c");
    let ran = shop.bisect("-- make");
    assert_eq!(proven_commit(&ran), Value::Null);
    assert_has(&ran.top()["change"]["reason"], "uncommitted edits");
}

#[test]
fn a_submodule_follows_each_commit_and_its_own_edits_count() {
    let Some(shop) = shop() else { return };
    let as_dev = "git -c user.name=dev -c user.email=dev@example.org -c protocol.file.allow=always";
    shop.must(&format!("git init -q ../rates; cp rate.h ../rates; cd ../rates; git add .; {as_dev} commit -qm Rates"));
    shop.commit("Split", &format!("{as_dev} submodule -q add $OUTSIDE/rates; sed -i 's|rate.h|rates/rate.h|' till.c"));
    shop.innocents(1);
    shop.must("sed -i s/2/3/ rates/rate.h");
    assert_has(&shop.bisect("-- make").top()["change"]["reason"], "uncommitted edits");
    shop.commit("Guilty", &format!("{as_dev} -C rates commit -qam Dearer"));
    shop.innocents(1);
    assert_eq!(proven_commit(&shop.bisect("-- make")), "Guilty");
}

#[test]
fn a_patch_is_verified_or_withdrawn() {
    let Some(shop) = shop() else { return };
    shop.commit("Guilty", "sed -i s/total/sum/ till.c");
    shop.innocents(1);
    assert_eq!(shop.bisect("-- make").top()["fix"]["verified"], true);
    let text = shop.sh("buildtriage bisect --since start -- make").out;
    assert_has(&text, "related, proven: it comes with commit");
    let apply = text.lines().find_map(|line| line.strip_prefix("  apply ")).unwrap();
    shop.must(&format!("{apply}; make; git checkout -q ."));

    shop.commit("Worse", BREAK_TEST);
    let finding = shop.bisect("-- make").top();
    assert_eq!(finding["fix"], Value::Null);
    assert_has(&finding["hints"], "withdrawn");
}

#[test]
fn a_log_says_which_failure_to_look_for() {
    let Some(shop) = shop() else { return };
    shop.commit("First", "echo 'int one = first_name;' >>main.c");
    shop.commit("Second", "echo 'int two = second_name;' >>till.c");
    let log =
        |name| format!("/ci/till.c:9:1: error: use of undeclared identifier '{name}'\nmake: *** [till.o] Error 1\n");
    shop.0.write("second.log", log("second_name"));
    assert_eq!(proven_commit(&shop.bisect("../second.log -- make -k")), "Second");

    shop.must("git reset -q --hard start");
    let ran = shop.bisect("../second.log -- make");
    assert_eq!((ran.code, &ran.top()["reruns"]), (0, &json!({"failed": 0, "of": 1})));
    assert_eq!(shop.bisect("-- make").code, 0);
}

#[test]
fn the_command_that_a_lead_gives_works_when_pasted() {
    let Some(shop) = shop() else { return };
    shop.commit("Guilty", "sed -i 's/ [*] / + /' till.c");
    shop.innocents(2);
    shop.must("cmake -B out -GNinja -DCMAKE_C_FLAGS=-DSET_BY_USER; ninja -C out");
    let options = "--source . --build-dir out --since start --output json=../report.json";
    shop.sh(&format!("buildtriage run {options} -- ctest --test-dir out"));
    let finding =
        serde_json::from_str::<Value>(&shop.0.read("report.json")).unwrap()["reports"][0]["findings"][0].take();
    assert_eq!(finding["change"]["relation"], "unknown");
    let command = finding["hints"][0].as_str().unwrap().lines().nth(1).unwrap();
    shop.must("printf '#ifndef SET_BY_USER\\n#error no settings\\n#endif\\n' >>main.c");
    assert_has(shop.sh(command).out, "\"Guilty\" by dev");
}
