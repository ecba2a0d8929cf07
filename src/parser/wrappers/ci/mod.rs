//! CI systems.

pub mod actions;
pub mod azure;
pub mod buildkite;
pub mod circleci;
pub mod closing_lines;
pub mod codebuild;
pub mod docker;
pub mod gitlab;
pub mod jenkins;
pub mod travis;
