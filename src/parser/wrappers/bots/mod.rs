//! Buildbot, and the bots that write to people.

pub mod buildbot;
pub mod gn_bot;
