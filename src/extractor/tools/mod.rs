//! One file for each tool: everything about its output.

mod ant;
mod apk;
mod assembler;
mod autotools;
mod bazel;
mod biome;
mod bitbake;
mod bitcoin_tests;
mod black;
mod boost_test;
mod cargo_json;
mod catch2;
mod clang_format;
mod clang_tidy;
mod clojure;
mod cmake;
mod cocoapods;
mod codespell;
mod colcon;
mod compiler;
mod compiler_context;
mod composer;
mod conan;
mod conda;
mod coverage;
mod cpplint;
mod crash;
mod ctest;
mod cxx_modules;
mod dart;
mod debian;
mod devicetree;
mod doctest;
mod dotnet;
mod elixir;
mod embedded_linkers;
mod emscripten;
pub mod epilogue;
mod erlang;
mod eslint;
mod fatal_log;
mod filecheck;
mod firmware;
mod flake8;
mod format_diff;
mod formatter;
mod gclient;
mod ginkgo;
mod gn;
mod go;
mod golangci_lint;
mod gradle;
mod gtest;
mod haskell;
mod isort;
mod jasmine;
mod jest;
mod js_bundlers;
mod junit;
mod jvm_checks;
mod kbuild;
mod kotlin;
mod libxml;
mod linker;
mod lint;
mod lit;
pub(super) mod machine;
mod markdownlint;
mod maven;
mod meson;
mod minitest;
mod mocha;
mod msbuild;
mod mypy;
mod nextest;
mod nix;
mod node;
mod node_gyp;
mod npm;
mod pacman;
mod patch;
mod php;
mod php_style;
mod phpstan;
mod phpunit;
mod pip;
mod pkg_config;
mod playwright;
mod pnpm;
mod portage;
mod pre_commit;
mod prettier;
mod pylint;
mod pyright;
mod pytest;
mod python;
mod qt;
mod relay;
mod rpm;
mod rspec;
mod rubocop;
mod ruby;
mod ruff;
mod rust;
mod rust_test;
mod rustfmt;
mod sanitizer;
mod sbt;
mod sccache;
mod scons;
pub(super) mod script;
mod shellcheck;
mod soong;
mod spack;
mod sphinx;
mod standard;
mod swiftlint;
mod symbols;
mod tap;
mod test_counts;
pub mod test_logs;
mod test_report;
mod tox;
mod typescript;
mod unittest;
pub(super) mod unknown;
mod uv;
mod valgrind;
mod vcpkg;
mod vendor_compilers;
mod vitest;
mod xcode;
mod yamllint;
mod yarn;
mod zephyr;

use crate::parser::Tool;

/// In no order that matters.
pub static ALL: &[&Tool] = &[
    &ant::TOOL,
    &apk::TOOL,
    &assembler::TOOL,
    &autotools::TOOL,
    &bazel::TOOL,
    &biome::TOOL,
    &bitbake::TOOL,
    &bitcoin_tests::TOOL,
    &black::TOOL,
    &boost_test::TOOL,
    &cargo_json::TOOL,
    &catch2::TOOL,
    &clang_format::TOOL,
    &clang_tidy::TOOL,
    &clojure::TOOL,
    &cmake::TOOL,
    &cocoapods::TOOL,
    &codespell::TOOL,
    &colcon::TOOL,
    &compiler::TOOL,
    &composer::TOOL,
    &conan::TOOL,
    &conda::TOOL,
    &coverage::TOOL,
    &cpplint::TOOL,
    &crash::TOOL,
    &ctest::TOOL,
    &cxx_modules::TOOL,
    &dart::TOOL,
    &debian::TOOL,
    &devicetree::TOOL,
    &doctest::TOOL,
    &dotnet::TOOL,
    &elixir::TOOL,
    &embedded_linkers::TOOL,
    &emscripten::TOOL,
    &erlang::TOOL,
    &eslint::TOOL,
    &fatal_log::TOOL,
    &filecheck::TOOL,
    &firmware::TOOL,
    &flake8::TOOL,
    &format_diff::TOOL,
    &gclient::TOOL,
    &ginkgo::TOOL,
    &gn::TOOL,
    &go::TOOL,
    &golangci_lint::TOOL,
    &gradle::TOOL,
    &gtest::TOOL,
    &haskell::TOOL,
    &isort::TOOL,
    &jasmine::TOOL,
    &jest::TOOL,
    &js_bundlers::TOOL,
    &junit::TOOL,
    &jvm_checks::TOOL,
    &kbuild::TOOL,
    &kotlin::TOOL,
    &libxml::TOOL,
    &linker::TOOL,
    &lint::TOOL,
    &lit::TOOL,
    &machine::TOOL,
    &markdownlint::TOOL,
    &maven::TOOL,
    &meson::TOOL,
    &minitest::TOOL,
    &mocha::TOOL,
    &msbuild::TOOL,
    &mypy::TOOL,
    &nextest::TOOL,
    &nix::TOOL,
    &node::TOOL,
    &node_gyp::TOOL,
    &npm::TOOL,
    &pacman::TOOL,
    &patch::TOOL,
    &php::TOOL,
    &php_style::TOOL,
    &phpstan::TOOL,
    &phpunit::TOOL,
    &pip::TOOL,
    &pkg_config::TOOL,
    &playwright::TOOL,
    &pnpm::TOOL,
    &portage::TOOL,
    &pre_commit::TOOL,
    &prettier::TOOL,
    &pylint::TOOL,
    &pyright::TOOL,
    &pytest::TOOL,
    &python::TOOL,
    &qt::TOOL,
    &rpm::TOOL,
    &rspec::TOOL,
    &rubocop::TOOL,
    &ruby::TOOL,
    &ruff::TOOL,
    &rust::TOOL,
    &rust_test::TOOL,
    &rustfmt::TOOL,
    &sanitizer::TOOL,
    &sbt::TOOL,
    &sccache::TOOL,
    &scons::TOOL,
    &script::TOOL,
    &shellcheck::TOOL,
    &soong::TOOL,
    &spack::TOOL,
    &sphinx::TOOL,
    &standard::TOOL,
    &swiftlint::TOOL,
    &symbols::TOOL,
    &tap::TOOL,
    &test_counts::TOOL,
    &tox::TOOL,
    &typescript::TOOL,
    &unittest::TOOL,
    &unknown::TOOL,
    &uv::TOOL,
    &valgrind::TOOL,
    &vcpkg::TOOL,
    &vendor_compilers::TOOL,
    &vitest::TOOL,
    &xcode::TOOL,
    &yamllint::TOOL,
    &yarn::TOOL,
    &zephyr::TOOL,
];
