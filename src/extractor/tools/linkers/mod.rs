//! Linkers and loaders.

pub mod embedded_linkers;
pub mod linker;
pub mod symbols;
