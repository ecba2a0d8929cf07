//! The tools, in a folder for each family. All that is known of a tool is in its own file or folder.

pub mod build;
pub mod checks;
pub mod compilers;
pub mod generic;
pub mod helpers;
pub mod languages;
pub mod linkers;
pub mod packages;
pub mod suites;
pub mod tests;
