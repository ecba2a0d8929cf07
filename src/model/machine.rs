//! Which failures are the machine's and not the code's.

use super::{Finding, Kind, Report};
use crate::text::contains_any;

impl Report {
    /// Nothing that it shows would fail again for certain. A full disk stays full, and a timeout may be a hang.
    pub fn may_pass_on_retry(&self) -> bool {
        let is_transient = |finding: &Finding| finding.is_fault_of_machine() && finding.kind != Kind::OutOfDisk;
        !self.findings.is_empty() && self.findings.iter().all(is_transient)
    }
}

impl Finding {
    /// A fault that no change to the code would have prevented, as far as the log shows.
    pub fn is_fault_of_machine(&self) -> bool {
        self.kind.is_exhaustion()
            || self.kind == Kind::WorkerLost && !self.is_cancellation()
            || self.kind == Kind::Network && !self.is_refused_for_good()
    }

    pub fn is_refused_for_good(&self) -> bool {
        let refusals = [" 404", " 403", " 401", "Not Found", "Permission denied"];
        self.evidence.iter().any(|line| contains_any(&line.text, &refusals))
    }

    pub fn is_cancellation(&self) -> bool {
        let message = self.message.to_ascii_lowercase();
        // GitHub says of a runner that is shut down that it may have been "manually canceled".
        contains_any(&message, &["cancel", "abort", "interrupt"]) && !message.contains("shutdown")
    }
}
