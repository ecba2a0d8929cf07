//! Compilers and assemblers.

pub mod assembler;
pub mod compiler;
pub mod crash;
pub mod cxx_modules;
pub mod devicetree;
pub mod emscripten;
pub mod sccache;
pub mod vendor_compilers;
mod wording;
