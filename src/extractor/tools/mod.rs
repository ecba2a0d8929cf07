//! One file for each tool: everything about its output.

mod apk;
mod autotools;
mod bazel;
mod bitbake;
mod bitcoin_tests;
mod boost_test;
mod catch2;
mod cmake;
mod cocoapods;
mod colcon;
mod compiler;
mod compiler_context;
mod composer;
mod conda;
mod crash;
mod ctest;
mod debian;
mod doctest;
mod filecheck;
mod gn;
mod go;
mod gradle;
mod gtest;
mod linker;
mod lit;
pub(super) mod machine;
mod maven;
mod meson;
mod msbuild;
mod nextest;
mod npm;
mod pacman;
mod pip;
mod pkg_config;
mod portage;
mod pytest;
mod python;
mod qt;
mod rpm;
mod rust;
mod rust_test;
mod sanitizer;
mod scons;
pub(super) mod script;
mod symbols;
mod tap;
mod test_counts;
mod unittest;
pub(super) mod unknown;
mod vendor_compilers;
mod xcode;

use crate::parser::Tool;

/// In no order that matters.
pub static ALL: &[&Tool] = &[
    &apk::TOOL,
    &autotools::TOOL,
    &bazel::TOOL,
    &bitbake::TOOL,
    &bitcoin_tests::TOOL,
    &boost_test::TOOL,
    &catch2::TOOL,
    &cmake::TOOL,
    &cocoapods::TOOL,
    &colcon::TOOL,
    &compiler::TOOL,
    &composer::TOOL,
    &conda::TOOL,
    &crash::TOOL,
    &ctest::TOOL,
    &debian::TOOL,
    &doctest::TOOL,
    &filecheck::TOOL,
    &gn::TOOL,
    &go::TOOL,
    &gradle::TOOL,
    &gtest::TOOL,
    &linker::TOOL,
    &lit::TOOL,
    &machine::TOOL,
    &maven::TOOL,
    &meson::TOOL,
    &msbuild::TOOL,
    &nextest::TOOL,
    &npm::TOOL,
    &pacman::TOOL,
    &pip::TOOL,
    &pkg_config::TOOL,
    &portage::TOOL,
    &pytest::TOOL,
    &python::TOOL,
    &qt::TOOL,
    &rpm::TOOL,
    &rust::TOOL,
    &rust_test::TOOL,
    &sanitizer::TOOL,
    &scons::TOOL,
    &script::TOOL,
    &symbols::TOOL,
    &tap::TOOL,
    &test_counts::TOOL,
    &unittest::TOOL,
    &unknown::TOOL,
    &vendor_compilers::TOOL,
    &xcode::TOOL,
];
