//! The event that started the workflow that we run in.

use crate::support::environment::variable;
use anyhow::{Context, Result};
use serde_json::Value;

pub fn required(name: &str) -> Result<String> {
    variable(name).with_context(|| format!("{name} is not set; this works in GitHub Actions"))
}

pub fn current() -> Result<Value> {
    Ok(serde_json::from_str(&crate::input::read_text(required("GITHUB_EVENT_PATH")?.as_ref())?)?)
}
