//! One small project in five build languages is broken by one commit. The printed command must fail as the build did,
//! and the patch must mend the build, in a fresh tree and in one that holds the last good build.

use crate::support::*;

const SOURCES: &[(&str, &str)] = &[
    (".gitignore", "/out\n*.o\n*.a\n/shop\n/fix.patch\n/configure\n/aux\nMakefile.in\n*.m4\n*.cache\n*~\n"),
    ("include/shop/ledger.h", "int total(int cents);\nint tax(int cents);\n"),
    ("lib/ledger.c", "#include \"shop/ledger.h\"\nint total(int cents) { return cents + tax(cents); }\n"),
    ("lib/tax.c", "#include \"shop/ledger.h\"\nint tax(int cents) { return cents / 10; }\n"),
    ("lib/scales.c", "int weigh(int grams) { return grams; }\n"),
    (
        "main.c",
        "#include <stdint.h>\n#include \"shop/ledger.h\"\n\nint main(int count, char **words) {\n  \
        uint8_t sum = total(count);\n  return sum;\n}\n",
    ),
];

struct BuildSystem {
    tools: &'static [&'static str],
    files: &'static [(&'static str, &'static str)],
    /// Run once in a fresh tree.
    configure: &'static str,
    build: &'static str,
    build_folder: &'static str,
    drop_source: &'static str,
    drop_link: &'static str,
    drop_include_folder: &'static str,
}

const CMAKE: BuildSystem = BuildSystem {
    tools: &["cmake", "ninja"],
    files: &[(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(Shop C)\nadd_library(Ledger\n  lib/ledger.c\n  lib/tax.c\n)\n\
        target_include_directories(Ledger PUBLIC include)\nadd_library(Scales lib/scales.c)\n\
        add_executable(Shop main.c)\ntarget_link_libraries(Shop PRIVATE Ledger)\n",
    )],
    configure: "cmake -B out -G Ninja",
    build: "ninja -C out -k0",
    build_folder: "out",
    drop_source: "sed -i /tax.c/d CMakeLists.txt",
    drop_link: "sed -i /target_link/d CMakeLists.txt",
    drop_include_folder: "sed -i /target_include/d CMakeLists.txt",
};

const GN: BuildSystem = BuildSystem {
    tools: &["gn", "ninja"],
    files: &[
        (".gn", "buildconfig = \"//config.gn\"\n"),
        ("config.gn", "set_default_toolchain(\"//tools:host\")\n"),
        ("tools/BUILD.gn", GN_TOOLCHAIN),
        (
            "lib/BUILD.gn",
            "static_library(\"ledger\") {\n  sources = [\n    \"ledger.c\",\n    \"tax.c\",\n  ]\n  \
            include_dirs = [ \"//include\" ]\n}\nstatic_library(\"scales\") {\n  sources = [ \"scales.c\" ]\n}\n",
        ),
        (
            "BUILD.gn",
            "executable(\"shop\") {\n  sources = [ \"main.c\" ]\n  include_dirs = [ \"//include\" ]\n  \
            deps = [ \"//lib:ledger\" ]\n}\ngroup(\"libraries\") {\n  public_deps = [\n    \"//lib:ledger\",\n    \
            \"//lib:scales\",\n  ]\n}\n",
        ),
    ],
    configure: "gn gen out",
    build: "ninja -C out -k0",
    build_folder: "out",
    drop_source: "sed -i /tax.c/d lib/BUILD.gn",
    drop_link: "sed -i '/ deps/d' BUILD.gn",
    drop_include_folder: "sed -i /include_dirs/d BUILD.gn",
};

const MESON: BuildSystem = BuildSystem {
    tools: &["meson", "ninja"],
    files: &[(
        "meson.build",
        "project('shop', 'c')\nheaders = include_directories('include')\nledger = static_library('ledger',\n  \
        'lib/ledger.c',\n  'lib/tax.c',\n  include_directories: headers,\n)\n\
        scales = static_library('scales', 'lib/scales.c')\nexecutable('shop', 'main.c',\n  link_with: ledger,\n  \
        include_directories: [headers],\n)\n",
    )],
    configure: "meson setup out",
    build: "ninja -C out -k0",
    build_folder: "out",
    drop_source: "sed -i /tax.c/d meson.build",
    drop_link: "sed -i /link_with/d meson.build",
    drop_include_folder: r"sed -i '/\[headers/d' meson.build",
};

const MAKE: BuildSystem = BuildSystem {
    tools: &["make", "ar"],
    files: &[(
        "Makefile",
        "CPPFLAGS = -Iinclude\nLEDGER = lib/ledger.o lib/tax.o\nall: libscales.a shop\n\
        shop: main.o libledger.a\n\t$(CC) -o $@ $^ $(LDLIBS)\nlibledger.a: $(LEDGER)\n\trm -f $@; ar rcs $@ $^\n\
        libscales.a: lib/scales.o\n\trm -f $@; ar rcs $@ $^\n%.o: %.c Makefile\n\t$(CC) $(CPPFLAGS) -c -o $@ $<\n",
    )],
    configure: "true",
    build: "make -k",
    build_folder: ".",
    drop_source: "sed -i 's| lib/tax.o||' Makefile",
    drop_link: "sed -i 's|main.o libledger.a|main.o|' Makefile",
    drop_include_folder: "sed -i /^CPPFLAGS/d Makefile",
};

const AUTOMAKE: BuildSystem = BuildSystem {
    tools: &["autoreconf", "automake", "make"],
    files: &[
        (
            "configure.ac",
            "AC_INIT([shop], [1])\nAC_CONFIG_AUX_DIR([aux])\nAM_INIT_AUTOMAKE([foreign subdir-objects])\nAC_PROG_CC\n\
            AC_PROG_RANLIB\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        ),
        (
            "Makefile.am",
            "AM_CPPFLAGS = -I$(top_srcdir)/include\nnoinst_LIBRARIES = libledger.a libscales.a\n\
            libledger_a_SOURCES = lib/ledger.c lib/tax.c\nlibscales_a_SOURCES = lib/scales.c\nbin_PROGRAMS = shop\n\
            shop_SOURCES = main.c\nshop_LDADD = libledger.a\nmain.o libledger.a: Makefile\n",
        ),
    ],
    configure: "autoreconf -i; mkdir out; (cd out; ../configure -q)",
    build: "make -C out -k",
    build_folder: "out",
    drop_source: "sed -i 's| lib/tax.c||' Makefile.am",
    drop_link: "sed -i /LDADD/d Makefile.am",
    drop_include_folder: "sed -i /CPPFLAGS/d Makefile.am",
};

const RENAME: &str = "sed -i 's/total/grand_total/' include/shop/ledger.h lib/ledger.c; touch main.c";
const MOVE: &str = "git mv lib/tax.c lib/vat.c; rm -f lib/tax.o";
const UNLISTED_SOURCE: &str = "echo 'int rebate(int n) { return n; }' >lib/rebate.c; \
    sed -i 's|^int tax|int rebate(int);\\nint tax|; s|cents / 10|rebate(cents)|' lib/tax.c";
const UNLINKED_LIBRARY: &str = "sed -i 's|^$|int weigh(int);|; s|return sum|return weigh(sum)|' main.c";
const MATH: &str = "sed -i 's|^$|#include <math.h>|; s|return sum|return cbrt(sum)|' main.c";
const LOST_INCLUDE: &str = "sed -i /stdint/d main.c";

#[track_caller]
fn passes(shop: &Folder, script: &str) {
    let (passed, log) = shop.shell(script);
    assert!(passed, "{script}\n{log}");
}

impl BuildSystem {
    fn mends_every_breakage(&self) {
        if !has_tools(self.tools) || !has_tools(&["git", "cc"]) {
            return;
        }
        let shop = Folder::with(&[SOURCES, self.files].concat());
        passes(&shop, "git init -q; git config user.name dev; git config user.email dev@example.org");
        passes(&shop, "git add -A; git commit -qm Start; git tag start");
        let fresh = format!("git clean -qfdx; {}; {}", self.configure, self.build);
        for (mistake, said) in [(self.drop_source, "tax."), (self.drop_link, "removed"), (MOVE, "lib/vat.c")] {
            self.mends(&shop, mistake, &fresh, said);
        }
        for (mistake, said) in [
            (self.drop_source, "tax."),
            (self.drop_link, "removed"),
            (self.drop_include_folder, "removed"),
            (UNLISTED_SOURCE, "lib/rebate.c"),
            (UNLINKED_LIBRARY, "cales"),
            (MATH, "-lm"),
            (RENAME, "renamed total to grand_total"),
            (LOST_INCLUDE, "removed the include of stdint.h"),
            (MOVE, "lib/vat.c"),
        ] {
            passes(&shop, self.build);
            self.mends(&shop, mistake, self.build, said);
        }
    }

    fn mends(&self, shop: &Folder, mistake: &str, build: &str, said: &str) {
        passes(shop, &format!("{mistake}; git add -A; git commit -qm Mistake"));
        let (passed, log) = shop.shell(build);
        assert!(!passed, "{mistake}\n{log}");
        let options = ["--source", ".", "--build-dir", self.build_folder, "--since", "start"];
        let run = |format| shop.run(&[&options[..], &["--format", format]].concat(), &log);
        let (text, finding) = (run("text").out, run("json").top());
        let story = format!("{mistake}\n{log}\n{text}");
        assert!(text.split_whitespace().collect::<Vec<_>>().join(" ").contains(said), "no {said}: {story}");
        assert_eq!(finding["change"]["relation"], "related", "{story}");

        if let Some(command) = finding["reproduce"].as_str() {
            let (passed, again) = shop.shell(command);
            assert!(!passed, "{story}");
            assert_eq!(top(&again)["kind"], finding["kind"], "{story}\n{again}");
        } else {
            let has_no_edge = finding["kind"] == "build-graph-error";
            assert!(has_no_edge || build.contains(self.configure), "no command: {story}");
        }

        let patch = run("patch").out;
        assert!(!patch.is_empty(), "no patch: {story}");
        shop.write("fix.patch", &patch);
        let (passed, after) = shop.shell(&format!("git apply fix.patch; {build}"));
        assert!(passed, "{story}\n{patch}\n{after}");
        passes(shop, "git reset -q --hard start");
    }
}

#[test]
fn cmake() {
    CMAKE.mends_every_breakage();
}

#[test]
fn gn() {
    GN.mends_every_breakage();
}

#[test]
fn meson() {
    MESON.mends_every_breakage();
}

#[test]
fn make() {
    MAKE.mends_every_breakage();
}

#[test]
fn automake() {
    AUTOMAKE.mends_every_breakage();
}
