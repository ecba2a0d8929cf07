//! Tests of the real binary.

#[cfg(target_os = "linux")]
mod action;
mod arrival;
mod azure;
mod batch;
#[cfg(unix)]
mod bisect;
mod blame;
mod buildkite;
mod cases;
mod causes;
mod change;
#[cfg(unix)]
mod checks;
mod connection;
#[cfg(unix)]
mod desk;
mod fetch;
mod fixes;
mod formats;
mod forms;
mod github;
mod gitlab;
#[cfg(unix)]
mod history;
mod html;
mod jenkins;
mod junit_input;
mod limits;
mod no_logs;
mod options;
#[cfg(unix)]
mod patches;
mod positions;
#[cfg(unix)]
mod post_step;
mod previous_build;
mod properties;
mod raw_urls;
#[cfg(unix)]
mod real_buildbot;
mod released;
#[cfg(unix)]
mod reproduce;
mod screen;
mod secrets;
mod server;
mod shape;
#[cfg(unix)]
mod signals;
mod snapshots;
mod support;
#[cfg(unix)]
mod terminal;
mod usage;
mod wrappers;
