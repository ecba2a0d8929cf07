//! `run` and `last` in a checkout, with no option given.

mod kept_log;
mod project_file;

use crate::support::*;
use serde_json::json;

const CMAKE: &str = "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nadd_compile_options(-Wall)\n\
    add_executable(shop main.c cart.c)\n";
const MAIN: &str = "int total(void);\n\nint main(void) {\n  int unused_before;\n  return total();\n}\n";

/// A clone whose branch may leave `origin/main`.
fn shop(tools: &[&str]) -> Option<Checkout> {
    let files = [
        (".gitignore", "/out\n/shop\n"),
        ("CMakeLists.txt", CMAKE),
        ("meson.build", "project('shop', 'c')\nexecutable('shop', 'main.c', 'cart.c')\n"),
        ("Makefile", "shop: main.c cart.c\n\tcc -o shop main.c cart.c\n"),
        ("main.c", MAIN),
        ("cart.c", "int total(void) { return 0; }\n"),
        ("doc/README", "A shop.\n"),
    ];
    let checkout = Checkout::with(&files, tools)?;
    checkout
        .must("git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q; git switch -qc cart");
    Some(checkout)
}

fn broken_shop(tools: &[&str]) -> Option<Checkout> {
    let checkout = shop(tools)?;
    checkout.commit("Shorten a name", "sed -i.old s/total/sum/ cart.c; rm cart.c.old");
    checkout.commit("Say more", "echo More. >> doc/README");
    Some(checkout)
}

fn line_of<'t>(text: &'t str, label: &str) -> &'t str {
    let line = text.lines().find_map(|line| line.trim_start().strip_prefix(&format!("{label} ")));
    line.unwrap_or_else(|| panic!("no {label} in:\n{text}")).trim()
}

#[test]
fn a_broken_build_is_mended_by_the_commands_that_its_report_names() {
    let Some(checkout) = broken_shop(&["cmake", "ninja"]) else { return };
    checkout.must("cmake -B out -GNinja");
    let ran = checkout.sh("buildtriage run -- ninja -C out");
    assert_eq!(ran.code, 1);
    assert_eq!(line_of(&ran.out, "using"), "--source . --since origin/main --build-dir out");
    assert_has(line_of(&ran.out, "your change"), "\"Shorten a name\"");

    let (number, log) = line_of(&ran.out, "log").strip_prefix("line ").unwrap().split_once(" of ").unwrap();
    assert_has(checkout.must(&format!("sed -n {number}p {log}")), "total");
    assert_eq!(checkout.sh("buildtriage last").out, ran.out[ran.out.find("FAILED  ninja").unwrap()..]);

    assert_eq!(line_of(&ran.out, "apply"), "buildtriage last --format patch | git apply");
    let elsewhere = checkout.sh("cd doc; buildtriage last").out;
    assert_has(checkout.sh(&format!("cd doc; {}", line_of(&elsewhere, "reproduce"))).out, "undefined reference");
    checkout.must(&format!("cd doc; {}", line_of(&elsewhere, "apply")));
    assert_eq!(checkout.must("buildtriage run --quiet -- ninja -C out"), "PASSED  ninja -C out\n");
    checkout.must("buildtriage last");
}

#[test]
fn the_build_folder_is_found_in_each_tools_command() {
    let Some(checkout) = shop(&["cmake", "ninja", "meson", "make"]) else { return };
    let used = |script: &str| {
        checkout.sh(&format!("{script} >&2; buildtriage last --format json")).json()["reports"][0]["detected"].take()
    };
    let in_out = json!(["--source .", "--since origin/main", "--build-dir out"]);
    assert_eq!(used("buildtriage run -- cmake -B out"), in_out);
    for command in ["cmake --build out", "make -C out", "ctest --test-dir out", "sh -c 'cmake -B out && make -C out'"] {
        assert_eq!(used(&format!("buildtriage run -- {command}")), in_out, "{command}");
    }
    assert_eq!(used("cd out; buildtriage run make"), json!(["--source ..", "--since origin/main", "--build-dir ."]));
    assert_eq!(used("rm -r out; buildtriage run -- meson setup out"), in_out);
    assert_eq!(used("buildtriage run -- meson compile -C out"), in_out);
    assert_eq!(used("buildtriage run -- echo out"), json!(["--source .", "--since origin/main"]));
    assert_eq!(used("buildtriage run --since start -- true"), json!(["--source ."]));
    assert_eq!(used("buildtriage run --no-detect -- ninja -C out"), json!(null));
    assert_eq!(used("git remote remove origin; buildtriage run -- true"), json!(["--source ."]));
}

#[test]
fn a_piped_log_gets_nothing_from_the_checkout_and_says_what_it_would_gain() {
    let Some(checkout) = broken_shop(&["make"]) else { return };
    let text = checkout.sh("make 2>&1 | buildtriage").out;
    assert!(!text.contains("your change") && text.matches("--source").count() == 1, "{text}");
    assert!(!checkout.sh("make 2>&1 | buildtriage --source .").out.contains("--source"));
}

#[test]
fn quiet_prints_only_the_diagnosis_and_the_log_can_still_be_had() {
    let Some(checkout) = broken_shop(&["make"]) else { return };
    let ran = checkout.sh("buildtriage run --quiet --lines 8 --output log=../one.log -- make");
    assert_eq!((ran.code, ran.err.as_str()), (2, ""));
    assert!(ran.out.starts_with("FAILED  make\n") && ran.out.lines().count() <= 8, "{}", ran.out);
    assert_eq!(checkout.sh("buildtriage last --output log=../two.log").code, 1);
    assert_eq!(checkout.0.read("one.log"), checkout.0.read("two.log"));
    assert!(checkout.0.read("one.log").starts_with("cc -o shop"));
    assert_eq!(checkout.sh("buildtriage run -q --format json -- make").top()["kind"], "undefined-symbol");
}

#[test]
fn a_pass_names_the_warnings_on_lines_that_the_change_wrote() {
    let Some(checkout) = shop(&["cmake", "ninja"]) else { return };
    checkout.must("cmake -B out -GNinja");
    assert!(!checkout.must("buildtriage run -- ninja -C out").contains("PASSED"));
    checkout.0.write("shop/main.c", MAIN.replace("  return", "  int unused_now;\n  return"));
    let text = checkout.must("buildtriage run -- ninja -C out");
    let ours = &text[text.find("PASSED").unwrap()..];
    assert_has(ours, "main.c:5:7: unused variable 'unused_now'");
    assert!(text.contains("unused_before") && !ours.contains("unused_before") && ours.lines().count() == 3, "{ours}");
}

#[test]
fn an_editor_is_led_to_the_call_of_an_undefined_symbol() {
    let Some(checkout) = broken_shop(&["cmake", "ninja"]) else { return };
    for build_type in ["Release", "Debug"] {
        checkout.must(&format!("cmake -B out -GNinja -DCMAKE_BUILD_TYPE={build_type}"));
        let line = checkout.sh("buildtriage run --quiet --format editor -- ninja -C out").out;
        assert!(line.starts_with("main.c:5:"), "{build_type}: {line}");
    }
}

#[test]
fn a_tree_as_the_input_gets_advice() {
    let Some(checkout) = shop(&["cmake", "ninja"]) else { return };
    checkout.must("cmake -B out -GNinja");
    for (folder, option) in [(".", "--source"), ("out", "--build-dir")] {
        let ran = checkout.sh(&format!("buildtriage {folder}"));
        assert_eq!((ran.code, ran.out.as_str(), ran.err.lines().count()), (2, "", 1));
        assert_has(ran.err, option);
    }
}
