//! What a log opened and never closed. A log that has any of these has not passed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unfinished {
    pub what: Activity,
    /// Of the test, the step or the tool. For a job, it may be that of the service.
    pub name: String,
    /// Where it started.
    pub log_line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Job,
    Step,
    Command,
    Test,
}
