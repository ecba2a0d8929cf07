//! What the build tree alone shows of a failure, with no change to start from. Projects are built with real tools.

use crate::support::*;
use serde_json::Value;

const SOURCES: &[(&str, &str)] = &[
    ("lib/ledger.cpp", "namespace shop {\nint total(int cents) { return cents; }\n}\n"),
    ("lib/scales.cpp", "int weigh(int grams) { return grams; }\n"),
    (
        "main.cpp",
        "namespace shop { int total(int); }\nint weigh(int);\nint main() { return shop::total(1) - weigh(1); }\n",
    ),
];
const LIBRARIES: &str = "add_library(Ledger lib/ledger.cpp)\nadd_library(Scales lib/scales.cpp)\n";
const SHOP: &str = "add_executable(Shop main.cpp)\n";

struct Project {
    folder: Folder,
    build: &'static str,
}

fn cmake(lists: &str, files: &[(&str, &str)]) -> Option<Project> {
    let lists = format!("cmake_minimum_required(VERSION 3.20)\nproject(Shop C CXX)\n{lists}");
    let folder = Folder::with(&[SOURCES, files, &[("CMakeLists.txt", &lists)]].concat());
    if !has_tools(&["cmake", "ninja", "c++"]) {
        return None;
    }
    Some(Project { folder, build: "cmake -B out -G Ninja; ninja -C out -k0" })
}

fn gn(build_file: &str, files: &[(&str, &str)]) -> Option<Project> {
    let libraries = "static_library(\"ledger\") {\n  sources = [ \"ledger.cpp\" ]\n}\n\
        source_set(\"scales\") {\n  sources = [ \"scales.cpp\" ]\n}\n";
    let setup = [
        (".gn", "buildconfig = \"//config.gn\"\nscript_executable = \"\""),
        ("config.gn", "set_default_toolchain(\"//tools:host\")"),
        ("tools/BUILD.gn", GN_TOOLCHAIN),
    ];
    let folder =
        Folder::with(&[SOURCES, &setup, files, &[("lib/BUILD.gn", libraries), ("BUILD.gn", build_file)]].concat());
    if !has_tools(&["gn", "ninja", "c++"]) {
        return None;
    }
    Some(Project { folder, build: "gn gen out; ninja -C out -k0" })
}

impl Project {
    #[track_caller]
    fn finding(&self) -> Value {
        let (passed, log) = self.folder.shell(self.build);
        assert!(!passed, "{log}");
        let options = ["--source", ".", "--build-dir", "out"];
        assert!(self.folder.run(&options, &log).out.lines().count() <= 40);
        self.folder.run(&[&options[..], &["--format", "json"]].concat(), log).top()
    }

    #[track_caller]
    fn hint(&self) -> String {
        let finding = self.finding();
        finding["hints"][0].as_str().unwrap_or_else(|| panic!("{finding:#}")).to_owned()
    }

    /// Applies the patch, which must add the text, and builds again.
    #[track_caller]
    fn assert_fixed_by(&self, added: &str) {
        let finding = self.finding();
        let patch = finding["fix"]["patch"].as_str().unwrap_or_else(|| panic!("no patch: {finding:#}"));
        assert!(patch.lines().any(|line| line.starts_with('+') && line.contains(added)), "no {added}:\n{patch}");
        self.folder.write("fix.patch", patch);
        let (passed, log) = self.folder.shell(&format!("git apply fix.patch; {}", self.build));
        assert!(passed, "{patch}\n{log}");
    }
}

#[test]
fn cmake_links_the_own_libraries_and_not_the_umbrella() {
    let Some(project) = cmake(&format!("{LIBRARIES}add_library(All lib/ledger.cpp lib/scales.cpp)\n{SHOP}"), &[])
    else {
        return;
    };
    assert_eq!(project.finding()["symbols"][0]["defined_in"], serde_json::json!(["libLedger.a", "libAll.a"]));
    project.assert_fixed_by("target_link_libraries(Shop PRIVATE Ledger Scales)");
}

#[test]
fn cmake_with_make_a_renamed_library_and_the_plain_signature() {
    let lists = format!(
        "{LIBRARIES}set_target_properties(Scales PROPERTIES OUTPUT_NAME weights)\n\
            {SHOP}target_link_libraries(Shop Ledger)\n"
    );
    if !has_tools(&["make"]) {
        return;
    }
    let Some(project) = cmake(&lists, &[]) else { return };
    Project { build: "cmake -B out; make -C out -k", ..project }
        .assert_fixed_by("target_link_libraries(Shop Ledger Scales)");
}

#[test]
fn gn_deps_with_a_thin_archive_and_a_source_set() {
    let everything = "group(\"default\") {\n  deps = [ \":shop\", \"//lib:ledger\", \"//lib:scales\" ]\n}\n";
    let Some(project) = gn(&format!("{everything}executable(\"shop\") {{\n  sources = [ \"main.cpp\" ]\n}}\n"), &[])
    else {
        return;
    };
    project.assert_fixed_by("deps = [ \"//lib:ledger\", \"//lib:scales\" ]");
}

#[test]
fn a_source_that_no_target_compiles() {
    let Some(project) =
        cmake(&format!("add_library(Ledger lib/ledger.cpp)\n{SHOP}target_link_libraries(Shop PRIVATE Ledger)\n"), &[])
    else {
        return;
    };
    project.assert_fixed_by("lib/ledger.cpp lib/scales.cpp");
}

#[test]
fn static_libraries_in_the_wrong_order() {
    let files = [
        ("main.cpp", "int weigh(int);\nint main() { return weigh(0); }\n"),
        ("lib/scales.cpp", "namespace shop { int total(int); }\nint weigh(int n) { return shop::total(n); }\n"),
    ];
    let Some(project) = cmake(&format!("{LIBRARIES}{SHOP}target_link_libraries(Shop PRIVATE Ledger Scales)\n"), &files)
    else {
        return;
    };
    assert_has(project.hint(), "wrong order");
    project.assert_fixed_by("target_link_libraries(Scales PRIVATE Ledger)");
}

#[test]
fn what_linking_more_will_not_fix() {
    let lists = format!(
        "add_library(Ledger lib/ledger.cpp)\nadd_library(Scales SHARED lib/scales.cpp)\n\
            {SHOP}target_link_libraries(Shop PRIVATE Ledger Scales)\n"
    );
    let Some(project) = cmake(&lists, &[]) else { return };
    for (definition, hint) in [
        ("__attribute__((visibility(\"hidden\"))) int weigh(int n) { return n; }", "libScales.so does not export it"),
        ("extern \"C\" int weigh(int n) { return n; }", "declares it without extern \"C\""),
        ("int weigh(long n) { return n; }", "Scales has weigh only with another signature"),
        ("__attribute__((abi_tag(\"v2\"))) int weigh(int n) { return n; }", "defined weigh[abi:v2](int)"),
        ("int tare;", "defined nowhere in the build tree"),
    ] {
        project.folder.write("lib/scales.cpp", definition);
        let found = project.hint();
        assert!(found.contains(hint) && !found.contains("target_link_libraries"), "{found}");
    }
    project.folder.write("lib/scales.cpp", SOURCES[1].1);
    project.folder.write(
        "lib/ledger.cpp",
        "namespace shop { static int total(int n) { return n; }\nint use() { return total(1); } }",
    );
    assert_has(project.hint(), "as static");
    project.folder.write("main.cpp", "extern \"C\" int weigh(int);\nint main() { return weigh(0); }\n");
    assert_has(project.hint(), "with C++ linkage");
}

#[test]
fn duplicates_from_one_header_or_from_two_sources() {
    let files = [
        ("tax.h", "\nint tax() { return 1; }\n"),
        ("main.cpp", "#include \"tax.h\"\nint main() {}\n"),
        ("till.cpp", "#include \"tax.h\"\n"),
    ];
    let Some(project) = cmake("add_executable(Shop main.cpp till.cpp)\n", &files) else { return };
    assert_eq!(project.finding()["symbols"][0]["defined_in"], serde_json::json!(["main.cpp", "till.cpp"]));
    assert_has(project.hint(), "each file that includes tax.h:2");
    project.assert_fixed_by("inline int tax()");
    project.folder.write("main.cpp", "int tax() { return 2; }\nint main() {}\n");
    project.folder.write("till.cpp", "int tax() { return 3; }\n");
    assert_has(project.hint(), "main.cpp:1, till.cpp:1");
}

#[test]
fn a_header_off_the_include_path_or_in_another_case() {
    let files = [("lib/include/shop/Tax.h", ""), ("main.cpp", "#include \"shop/Tax.h\"\nint main() {}\n")];
    let Some(project) = cmake(SHOP, &files) else { return };
    project.assert_fixed_by("target_include_directories(Shop PRIVATE lib/include)");
    if !project.folder.path("MAIN.CPP").exists() {
        project.folder.write("main.cpp", "#include \"shop/tax.h\"\n");
        assert_has(project.hint(), "differs only in letter case");
    }
    let Some(project) = gn("executable(\"shop\") {\n  sources = [ \"main.cpp\" ]\n}\n", &files) else { return };
    project.assert_fixed_by("include_dirs = [ \"//lib/include\" ]");
}

#[test]
fn a_generated_header_that_the_edge_does_not_wait_for() {
    let files = [("main.cpp", "#include \"prices.h\"\nint main() {}\n")];
    let generator = "add_custom_command(OUTPUT prices.h COMMAND touch prices.h)\n\
        add_custom_target(Prices DEPENDS prices.h)\ninclude_directories(${CMAKE_BINARY_DIR})\n";
    let Some(project) = cmake(&format!("{generator}{SHOP}"), &files) else { return };
    project.assert_fixed_by("add_dependencies(Shop Prices)");

    let action = "action(\"prices\") {\n  script = \"/usr/bin/touch\"\n  outputs = [ \"$root_gen_dir/prices.h\" ]\n  args = [ \"gen/prices.h\" ]\n}\n";
    let shop = "executable(\"shop\") {\n  sources = [ \"main.cpp\" ]\n  include_dirs = [ root_gen_dir ]\n}\n";
    let Some(project) = gn(&format!("{action}{shop}"), &files) else { return };
    Project { build: "gn gen out; ninja -C out bin/shop", ..project }.assert_fixed_by("deps = [ \":prices\" ]");
}

#[test]
fn coff_and_mach_o_archives() {
    if !has_tools(&["clang", "llvm-ar"]) {
        return;
    }
    let logs = [
        (
            "x86_64-windows-msvc",
            "Scales.lib",
            "a.obj : error LNK2001: unresolved external symbol \"int __cdecl weigh(int)\" (?weigh@@YAHH@Z)",
        ),
        (
            "arm64-apple-macos",
            "libScales.a",
            "Undefined symbols for architecture arm64:\n  \"weigh(int)\", referenced from:\n      _main in a.o",
        ),
    ];
    for (target, library, log) in logs {
        let folder = Folder::with(SOURCES);
        assert!(
            folder
                .shell(&format!(
                    "mkdir out; clang --target={target} -c lib/scales.cpp -o scales.o; llvm-ar \
            rcs out/{library} scales.o"
                ))
                .0
        );
        assert_has(folder.run(&["--build-dir", "out"], log).out, "Scales defines 1 symbol");
    }
}

#[cfg(unix)]
#[test]
fn a_bad_tree_gives_fewer_hints_and_nothing_outside_is_read() {
    if !has_tools(&["c++", "ar"]) {
        return;
    }
    let folder = Folder::with(
        &[
            SOURCES,
            &[("out/libBroken.a", "!<arch>\nnot an archive"), ("out/libJunk.so", "\x7fELF"), ("secret/key.h", "")],
        ]
        .concat(),
    );
    assert!(
        folder
            .shell(
                "c++ -c lib/scales.cpp; ar rcs libScales.a scales.o; ln -s ../libScales.a out/; ln -s \
        gone.a out/libGone.a; ln -s ../secret out/secret"
            )
            .0
    );
    let logs = [
        "a.c:(.text+0x1): undefined reference to `weigh(int)'",
        "a.c:1:1: fatal error: key.h: No such file or directory",
        "a.c:1:1: fatal error: ../secret/key.h: No such file or directory",
    ];
    for log in logs {
        let ran = folder.run(&["--format", "json", "--build-dir", "out", "--source", "out"], log);
        assert_eq!((ran.code, &ran.top()["hints"]), (1, &serde_json::json!([])), "{log}");
    }
}
