//! One file for each tool: everything about its output.

mod apk;
mod assembler;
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
mod conan;
mod conda;
mod crash;
mod ctest;
mod cxx_modules;
mod debian;
mod devicetree;
mod doctest;
mod embedded_linkers;
mod emscripten;
mod fatal_log;
mod filecheck;
mod firmware;
mod gclient;
mod gn;
mod go;
mod gradle;
mod gtest;
mod kbuild;
mod linker;
mod lit;
pub(super) mod machine;
mod maven;
mod meson;
mod msbuild;
mod nextest;
mod nix;
mod node_gyp;
mod npm;
mod pacman;
mod patch;
mod pip;
mod pkg_config;
mod portage;
mod pytest;
mod python;
mod qt;
mod relay;
mod rpm;
mod rust;
mod rust_test;
mod sanitizer;
mod scons;
mod script;
mod soong;
mod spack;
mod symbols;
mod tap;
mod unittest;
pub(super) mod unknown;
mod valgrind;
mod vcpkg;
mod vendor_compilers;
mod xcode;
mod zephyr;

use crate::parser::Tool;

/// In no order that matters.
pub static ALL: &[&Tool] = &[
    &apk::TOOL,
    &assembler::TOOL,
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
    &conan::TOOL,
    &conda::TOOL,
    &crash::TOOL,
    &ctest::TOOL,
    &cxx_modules::TOOL,
    &debian::TOOL,
    &devicetree::TOOL,
    &doctest::TOOL,
    &embedded_linkers::TOOL,
    &emscripten::TOOL,
    &fatal_log::TOOL,
    &filecheck::TOOL,
    &firmware::TOOL,
    &gclient::TOOL,
    &gn::TOOL,
    &go::TOOL,
    &gradle::TOOL,
    &gtest::TOOL,
    &kbuild::TOOL,
    &linker::TOOL,
    &lit::TOOL,
    &machine::TOOL,
    &maven::TOOL,
    &meson::TOOL,
    &msbuild::TOOL,
    &nextest::TOOL,
    &nix::TOOL,
    &node_gyp::TOOL,
    &npm::TOOL,
    &pacman::TOOL,
    &patch::TOOL,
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
    &soong::TOOL,
    &spack::TOOL,
    &symbols::TOOL,
    &tap::TOOL,
    &unittest::TOOL,
    &unknown::TOOL,
    &valgrind::TOOL,
    &vcpkg::TOOL,
    &vendor_compilers::TOOL,
    &xcode::TOOL,
    &zephyr::TOOL,
];
