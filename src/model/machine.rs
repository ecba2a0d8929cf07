//! Which failures are the machine's and not the code's.

use super::{Finding, Report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a tool has reported of the memory, the disk, the network or the worker. The finding's kind tells which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    pub nature: Nature,
    /// What the server answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Nature {
    /// It may be gone on a retry.
    Transient,
    /// A process was killed, which usually means that memory ran out.
    Killed,
    /// It stays until someone mends the machine, as a full disk or a bad certificate does.
    Lasting,
    /// The server answered, and does not give this out.
    Refused,
    /// A person or the CI system stopped the job.
    Cancelled,
}

impl Report {
    /// Nothing that it shows would fail again for certain. A timeout may be a hang.
    pub fn may_pass_on_retry(&self) -> bool {
        let is_transient =
            |finding: &Finding| matches!(finding.fault_nature(), Some(Nature::Transient | Nature::Killed));
        !self.findings.is_empty() && self.findings.iter().all(is_transient)
    }
}

impl Finding {
    pub fn fault_nature(&self) -> Option<Nature> {
        self.fault.map(|fault| fault.nature)
    }

    /// A fault that no change to the code would have prevented, as far as the log shows.
    pub fn is_fault_of_machine(&self) -> bool {
        matches!(self.fault_nature(), Some(Nature::Transient | Nature::Killed | Nature::Lasting))
    }
}
