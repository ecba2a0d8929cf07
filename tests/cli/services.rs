//! Links as inputs, against services that are played or run on loopback.

mod azure;
mod buildkite;
#[cfg(unix)]
mod checks;
mod connection;
mod fetch;
pub mod github;
mod gitlab;
mod jenkins;
mod previous_build;
mod raw_urls;
#[cfg(unix)]
mod real_buildbot;
