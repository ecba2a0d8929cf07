//! CI systems.

mod actions;
mod azure;
mod buildkite;
mod circleci;
mod closing_lines;
mod codebuild;
mod docker;
mod gitlab;
mod jenkins;
mod travis;
