//! Text, paths, patterns and limits, for every stage. It knows no tool.

pub mod cxx_name;
pub mod demangle;
pub mod environment;
pub mod folder;
pub mod git;
pub mod limits;
pub mod object_path;
pub mod pattern;
pub mod progress;
pub mod text;
