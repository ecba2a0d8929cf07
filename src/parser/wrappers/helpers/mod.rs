//! What several wrappers and tools share.

pub mod echoed_commands;
pub mod runner_steps;
pub mod setting;
pub mod target;
