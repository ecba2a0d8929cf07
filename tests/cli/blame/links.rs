//! Which of several commits is named, and which patch is offered.

use crate::support::*;
use serde_json::Value;

const C_SHOP: &[(&str, &str)] = &[
    (".gitignore", "out\n*.o\n"),
    (
        "cart.h",
        "struct cart {\n  int size;\n};\nint weigh(int grams);\n#define SIZE(c) \\\n  ((c)->size)\n#define ROOM(c) (9 - SIZE(c))\n",
    ),
    ("cart.c", "#include \"cart.h\"\nint weigh(int grams)\n{\n  return grams;\n}\n"),
    (
        "till.c",
        "#include \"cart.h\"\nint room(struct cart *c)\n{\n  return ROOM(c);\n}\nint main(void)\n{\n  int heavy = weigh(0);\n  return heavy;\n}\n",
    ),
    ("Makefile", "till: till.o cart.o\n"),
];

fn finding(shop: &Checkout, build: &str) -> Value {
    let trees = "--source . --build-dir $(test -d out && echo out || echo .) --since start";
    shop.sh(&format!("({build}) >../build.log 2>&1 || buildtriage ../build.log {trees} --format json")).top()
}

/// The subjects of the commit that is named, or else of the suspects.
fn named(finding: &Value) -> Vec<&str> {
    let commits = [&finding["change"]["commit"]].into_iter().chain(items(&finding["change"]["suspects"]));
    commits.filter_map(|commit| commit["subject"].as_str()).collect()
}

#[test]
fn a_macro_is_followed_to_the_commit_that_changed_it() {
    let Some(shop) = Checkout::with(C_SHOP, &["make", "clang"]) else { return };
    shop.commit("Guilty", "sed -i 's/((c)->size)/((c)->size, *(c))/' cart.h");
    shop.commit("Header", "echo '#define SPARE 1' >>cart.h");
    shop.commit("Source", "sed -i 's/return heavy/return !heavy/' till.c");
    for compiler in ["cc", "clang"] {
        assert_eq!(named(&finding(&shop, &format!("make CC={compiler}"))), ["Guilty"], "{compiler}");
    }
}

#[test]
fn who_only_reworded_the_failing_line_is_not_named() {
    let Some(shop) = Checkout::with(C_SHOP, &["make"]) else { return };
    shop.commit("Guilty", "sed -i 's/int grams/int grams, int tare/' cart.h cart.c");
    shop.commit("Reword", "sed -i s/heavy/weight/ till.c");
    assert_eq!(named(&finding(&shop, "make")), ["Guilty"]);
}

#[test]
fn an_edit_to_another_function_is_only_a_lead() {
    let Some(shop) = Checkout::with(C_SHOP, &["make"]) else { return };
    shop.commit("Older", "sed -i 's/return heavy/return light/' till.c; git tag -d start");
    shop.must("git tag start");
    shop.commit("Elsewhere", "sed -i 's/ROOM(c);/ROOM(c) + 1;/' till.c");
    shop.commit("Appended", "echo 'int spare(void) { return 0; }' >>till.c");
    let link = finding(&shop, "make")["change"].take();
    assert_eq!((link["relation"].as_str(), &link["commit"]), (Some("unknown"), &Value::Null));
}

#[test]
fn a_function_that_was_removed_or_hidden_on_purpose_is_not_put_back() {
    let Some(shop) = Checkout::with(C_SHOP, &["make"]) else { return };
    for edit in ["sed -i '2,$d' cart.c", "sed -i 's/^int weigh/static &/; 1d' cart.c"] {
        shop.commit("Guilty", edit);
        let finding = finding(&shop, "make");
        assert_eq!((named(&finding), &finding["fix"]), (vec!["Guilty"], &Value::Null), "{edit}");
        shop.must("git reset -q --hard start; rm *.o");
    }
}

#[test]
fn a_version_script_and_a_library_known_by_its_header_are_patched() {
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(Shop C)\nadd_library(cart SHARED cart.c)\n\
        target_link_options(cart PRIVATE -Wl,--version-script,${CMAKE_SOURCE_DIR}/cart.map)\n\
        set_property(TARGET cart PROPERTY LINK_DEPENDS ${CMAKE_SOURCE_DIR}/cart.map)\n\
        add_library(cart-static cart.c)\nadd_executable(till till.c)\ntarget_link_libraries(till cart)\n";
    let script = "CART_1 {\n  global:\n    weigh; # The first.\n  local:\n    *;\n};\n";
    let files = [C_SHOP, &[("CMakeLists.txt", lists), ("cart.map", script)]].concat();
    let Some(shop) = Checkout::with(&files, &["cmake", "ninja"]) else { return };
    let build = "cmake -B out -GNinja && ninja -C out -k0";
    let mend = format!("buildtriage ../build.log --source . --build-dir out --format patch | git apply; {build}");
    shop.commit(
        "Pack",
        "echo 'int pack(void) { return 0; }' >>cart.c; echo 'int pack(void); int (*packer)(void) = pack;' >>till.c",
    );
    assert_has(&finding(&shop, build)["hints"], "add pack to cart.map");
    shop.must(&mend);
    shop.commit("Sum", "printf '#include <zlib.h>\\nint sum(void) { return adler32(0, 0, 0); }\\n' >>till.c");
    assert_has(&finding(&shop, build)["hints"], "adler32 needs -lz");
    shop.must(&mend);
}

#[test]
fn under_bazel_a_header_goes_into_its_rule() {
    let rules =
        "cc_library(\n    name = \"cart\",\n    srcs = [\"cart.c\"],\n    hdrs = [\n        \"cart.h\",\n    ],\n)\n";
    let Some(shop) = Checkout::with(&[C_SHOP, &[("BUILD", rules), ("grams.h", "")]].concat(), &[]) else { return };
    let log = "ERROR: /w/BUILD:1:11: Compiling cart.c failed: (Exit 1): gcc failed: error executing command\n\
        In file included from cart.c:1:\ncart.h:1:10: fatal error: grams.h: No such file or directory\n\
        ERROR: Build did NOT complete successfully\n";
    shop.0.write("bazel.log", log);
    let finding = finding(&shop, "cat ../bazel.log; false");
    assert_has(&finding["hints"], "add it to the hdrs of cart");
    assert_has(&finding["fix"], "+        \\\"grams.h\\\",");
}

#[test]
fn pythons_failures_are_linked_through_functions_and_modules() {
    let test = "import unittest\nimport shop\nclass Till(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(shop.total(), 2)\n";
    let files = [
        (".gitignore", "__pycache__\n"),
        ("shop/__init__.py", "from .till import total\n"),
        ("shop/till.py", "from shop import rate\ndef total():\n    return rate.RATE\n"),
        ("shop/rate.py", "RATE = 2\n"),
        ("test_till.py", test),
    ];
    let Some(shop) = Checkout::with(&files, &["python3"]) else { return };
    for (edit, relation, reason) in [
        ("sed -i 's/RATE$/RATE + 1/' shop/till.py", "related", "it changed total, which the failing line calls"),
        ("git mv shop/till.py shop/cash.py", "related", "it moved shop/till.py, the missing module"),
        ("sed -i s/RATE/TAX/ shop/rate.py", "related", "it renamed RATE to TAX"),
        ("sed -i s/2/33/ shop/rate.py", "unknown", "it touched shop/rate.py, a module that test_till.py can reach"),
    ] {
        shop.commit("Guilty", edit);
        let link = finding(&shop, "python3 -B -m unittest")["change"].take();
        assert_has(&link["reason"], reason);
        assert_eq!(link["relation"], relation);
        shop.must("git reset -q --hard start");
    }
}

#[test]
fn a_test_of_rust_is_linked_to_the_function_that_it_calls_and_rerun_no_wider() {
    let files = [
        (".gitignore", "target\nCargo.lock\n"),
        ("Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2021\"\n"),
        ("src/lib.rs", "pub fn total() -> u8 {\n    2\n}\n"),
        ("tests/till.rs", "#[test]\nfn adds() {\n    assert_eq!(shop::total(), 2);\n}\n"),
    ];
    let Some(shop) = Checkout::with(&files, &["cargo"]) else { return };
    shop.commit("Guilty", "sed -i s/2/3/ src/lib.rs");
    let text = shop.sh("buildtriage run --source . --since start -- cargo test --offline --test till").out;
    assert_has(&text, "related: likely, since it changed total");
    assert_has(&text, "cargo test --offline --test till adds");
}

#[test]
fn a_renamed_macro_that_starts_with_an_underscore_is_followed_from_a_link_error() {
    let Some(shop) = Checkout::with(C_SHOP, &["make"]) else { return };
    shop.commit("Wrap", "echo '#define _weigh weigh' >>cart.h; sed -i 's/= weigh/= _weigh/' till.c; git tag -d start");
    shop.must("git tag start");
    shop.commit("Guilty", "sed -i s/_weigh/_heft/ cart.h");
    shop.commit("Header", "echo '#define SPARE 1' >>cart.h");
    let found = finding(&shop, "make CFLAGS=-std=c89");
    assert_eq!(named(&found), ["Guilty"]);
    assert_has(&found["fix"]["patch"], "+  int heavy = _heft(0);");
}

#[test]
fn a_rename_is_not_finished_where_the_new_name_is_the_missing_one() {
    let header = "#ifdef OLD\n#define scale weigh\n#endif\nint scale(int);\n";
    let [cart, till] =
        ["cart", "till"].map(|name| format!("#include \"old.h\"\nint {name}() {{ return scale(1); }}\n"));
    let Some(shop) = Checkout::with(&[("old.h", header), ("cart.cpp", &cart), ("till.cpp", &till)], &["c++"]) else {
        return;
    };
    shop.commit(
        "Guilty",
        "sed -i 's/define scale/define balance/' old.h; sed -i s/scale/balance/ cart.cpp; sed -i '$d' old.h",
    );
    let found = finding(&shop, "c++ -c cart.cpp");
    assert_eq!((named(&found), &found["fix"]), (vec!["Guilty"], &Value::Null));
}

#[test]
fn an_older_error_is_not_laid_on_an_edit_beside_it() {
    for older in ["int spare(int count) { return cuont; }", "int spare(void) { int absent(void); return absent(); }"] {
        let Some(shop) = Checkout::with(C_SHOP, &["make"]) else { return };
        shop.commit("Older", &format!("echo '{older}' >>cart.c"));
        shop.must("git tag -f start");
        shop.commit(
            "Innocent",
            "printf '\\nint other(void) { return 1; }\\n' >>cart.c; sed -i 's/return grams/return +grams/' cart.c",
        );
        assert_eq!(finding(&shop, "make")["change"]["relation"], "unknown", "{older}");
    }
}

#[test]
fn a_slip_of_syntax_is_laid_on_the_include_that_had_its_macro() {
    let cart = "#include \"api.h\"\n\nclass Base {};\n\nclass SHOP_API Cart : public Base {};\n";
    let Some(shop) = Checkout::with(&[("api.h", "#define SHOP_API\n"), ("cart.cpp", cart)], &["c++"]) else { return };
    shop.commit("Guilty", "sed -i 1d cart.cpp");
    shop.commit("Innocent", "echo 'int spare;' >>cart.cpp");
    let found = finding(&shop, "c++ -c cart.cpp");
    assert_eq!(named(&found), ["Guilty"]);
    assert_has(&found["fix"]["patch"], "+#include");
}
