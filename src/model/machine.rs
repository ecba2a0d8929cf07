//! Which failures are the machine's and not the code's.

use super::{Finding, Kind};
use crate::text::contains_any;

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
