//! Compilers and assemblers.

mod assembler;
mod compiler;
mod crash;
mod cxx_modules;
mod devicetree;
mod distcc;
mod emscripten;
mod sccache;
mod vendor_compilers;

pub use compiler::{WARNING_MARK, warning_in};
