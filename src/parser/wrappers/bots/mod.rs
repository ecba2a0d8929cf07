//! Buildbot, and the bots that write to people.

mod buildbot;
mod gn_bot;
