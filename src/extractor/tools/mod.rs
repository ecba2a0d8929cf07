//! One file for each family of tools.

mod build_graph;
mod catch2;
pub(super) mod compiler;
mod compiler_context;
mod configure;
mod crash;
mod ctest;
mod gtest;
mod linker;
mod lit;
pub(super) mod machine;
mod msbuild;
mod outcome;
mod packages;
mod powershell;
mod pytest;
mod python;
mod rust;
mod rust_test;
mod sanitizer;
mod stops;
mod symbols;
mod unknown;
mod vendor_compilers;

use super::clue::Rule;

/// Where two families print lines of one shape, the more particular comes first.
pub const ALL: &[&[Rule]] = &[
    lit::RULES,
    gtest::RULES,
    ctest::RULES,
    catch2::RULES,
    pytest::RULES,
    rust_test::RULES,
    sanitizer::RULES,
    compiler::WARNING_RULES,
    python::RULES,
    stops::RULES,
    machine::RULES,
    crash::RULES,
    outcome::RULES,
    symbols::RULES,
    linker::RULES,
    configure::RULES,
    build_graph::RULES,
    rust::RULES,
    packages::RULES,
    vendor_compilers::RULES,
    compiler::RULES,
    powershell::RULES,
    unknown::RULES,
];
