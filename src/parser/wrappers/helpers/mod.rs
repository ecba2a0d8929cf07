//! What several wrappers and tools share.

pub mod setting;
pub mod target;
