//! Tests of the real binary.

#[cfg(target_os = "linux")]
mod action;
mod arrival;
mod batch;
#[cfg(unix)]
mod bisect;
mod blame;
mod cases;
mod causes;
mod change;
#[cfg(unix)]
mod desk;
mod fixes;
mod formats;
mod forms;
#[cfg(unix)]
mod history;
mod html;
mod junit_input;
mod limits;
mod no_logs;
mod options;
#[cfg(unix)]
mod patches;
mod positions;
#[cfg(unix)]
mod post_step;
mod properties;
mod released;
#[cfg(unix)]
mod reproduce;
mod screen;
mod secrets;
mod server;
mod services;
mod shape;
#[cfg(unix)]
mod signals;
mod snapshots;
mod support;
#[cfg(unix)]
mod terminal;
mod usage;
mod wrappers;
