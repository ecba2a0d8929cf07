//! The runners and checks that large projects have written for themselves.

mod bitcoin_tests;
mod chromium;
mod cpython_report;
mod dejagnu;
mod llvm_checks;
mod regrtest;
mod v8;
