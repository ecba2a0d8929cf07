//! What a log's structure says about the build, whichever tool said it.

use super::line::Channel;
use crate::model::{FailedEdge, Verdict};

#[derive(Debug)]
pub enum Signal {
    StepStarted(StepStart),
    StepEnded(Verdict),
    /// Uploads and other post-build actions follow; what goes wrong in them is not the cause.
    CleanupStarted,
    /// The CI system's last word on the whole job.
    JobEnded(Verdict),
    /// The job ran to its end, so it passed unless a step failed.
    JobCompleted,
    /// A Buildbot notification starts, so what came before was someone's prose.
    NotificationStarted,

    /// ninja printed a status line, which ends the output of the edge before it.
    EdgeFinished,
    EdgeFailed {
        edge: FailedEdge,
        reproduce: Option<String>,
    },
    /// The failed edge's output is over.
    EdgeClosed,
    /// make names the target after the output of its recipe.
    RecipeFailed {
        edge: FailedEdge,
        reproduce: Option<String>,
    },
    ChannelPassed(Channel),
    ChannelFailed {
        channel: Channel,
        name: String,
    },

    /// A stretch of the log with no alarm word was passed over.
    Gap,

    /// A tool says that it failed, without saying why.
    Failed,
    /// A tool says that it succeeded.
    Succeeded,
    /// A script started its next command.
    CommandStarted,
    /// The build went on, which casts doubt on the errors so far.
    MovedOn,
    /// What failed in the last so many lines is tried again.
    Retried {
        lines: u64,
    },
    /// The error just above was meant to happen, or make ignores it; `output` is the recipe's target.
    Excused {
        output: Option<String>,
    },
    /// The errors from this line on did no harm.
    Survived {
        since_line: u64,
    },
}

#[derive(Debug, Default)]
pub struct StepStart {
    pub name: String,
    pub number: Option<u32>,
    /// Known in advance for the steps of a notification.
    pub status: Verdict,
    /// A notification may have listed a step of this name, with its number.
    pub is_listed: bool,
    /// The system would have reported it if the step before had failed.
    pub previous_passed: bool,
    /// The step is one command, so that whatever follows is that command's own output.
    pub is_command: bool,
}

/// What a line is to the extractors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A tool printed it, so it may be a diagnostic.
    Output,
    /// A command, a status line or quoted source: part of the log, but never a diagnostic.
    Context,
    /// Text around a pasted log; a diagnostic in it is hearsay.
    Hearsay,
    /// Markup, or prose that is known not to be the log.
    Frame,
}
