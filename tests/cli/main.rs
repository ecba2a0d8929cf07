//! Tests of the real binary.

mod arrival;
mod batch;
mod blame;
mod cases;
mod causes;
mod change;
mod fetch;
mod fixes;
mod formats;
#[cfg(unix)]
mod history;
mod limits;
mod options;
#[cfg(unix)]
mod patches;
mod positions;
#[cfg(unix)]
mod post_step;
mod previous_build;
mod properties;
#[cfg(unix)]
mod real_buildbot;
mod released;
#[cfg(unix)]
mod reproduce;
mod secrets;
#[cfg(unix)]
mod signals;
mod snapshots;
mod support;
#[cfg(unix)]
mod terminal;
mod usage;
mod wrappers;
