//! One file for each CI system and each build tool that runs other tools: what opens and closes the scopes.

pub mod actions;
mod azure;
pub mod buildbot;
mod buildkite;
mod circleci;
mod closing_lines;
mod codebuild;
mod diff;
mod docker;
mod git;
mod gitlab;
mod gn_bot;
mod jenkins;
pub mod make;
pub mod ninja;
mod notification;
mod powershell;
pub mod setting;
pub mod shell;
mod target;
mod travis;

use super::Tool;

/// In no order that matters.
pub static ALL: &[&Tool] = &[
    &actions::TOOL,
    &azure::TOOL,
    &buildbot::TOOL,
    &buildkite::TOOL,
    &circleci::TOOL,
    &closing_lines::TOOL,
    &codebuild::TOOL,
    &diff::TOOL,
    &docker::TOOL,
    &git::TOOL,
    &gitlab::TOOL,
    &gn_bot::TOOL,
    &jenkins::TOOL,
    &make::TOOL,
    &ninja::TOOL,
    &notification::TOOL,
    &powershell::TOOL,
    &shell::TOOL,
    &travis::TOOL,
];
