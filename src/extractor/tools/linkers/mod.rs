//! Linkers and loaders.

mod embedded_linkers;
mod linker;
mod symbols;
