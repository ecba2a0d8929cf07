//! Buildbot, and the bots that write to people.

mod buildbot;
mod gn_bot;
mod kernel_robot;
mod letter;
mod linaro;
mod premerge;
