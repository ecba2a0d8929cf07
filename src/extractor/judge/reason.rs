//! Every reason for which a candidate rises or falls, with its weight and its words for `--why`.

use crate::parser::Strength;

/// A guess below this is not offered: saying that the log doesn't show the cause is better than a harmless line.
pub const LEAST_SCORE: i32 = 65;

/// What the log's structure says of a line. Each candidate has one, which later lines can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    InFailedEdge,
    FailedTest,
    StoppedTheJob,
    FailureFollows,
    Undecided,
    NotNamed,
    BuildWentOn,
    Retried,
    InPassedStep,
    InCleanup,
    Hearsay,
    /// It is kept because parallel jobs can make an excuse land on the wrong error.
    Excused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Reads(Strength),
    Fate(Fate),
    RightAboveFailure,
    NearFailure,
    PassingRow,
    OddRow,
    OtherJobFailed,
    ReadByRule,
    AfterFailure,
    LastWords,
    OutputOfEdge,
    LittleElse,
    Exhaustion,
    ExplainsNextError,
    FollowsOn,
    Crash,
    FailedCheck,
    FaultOutlived,
    AlsoInPassingRun,
    LaterStepRan,
    NeverBuilt,
    NeverMade,
    FailingAlready,
    ReportedWarning,
    /// A trait of the line, and its weight from `fitted/weights.txt`.
    Fitted(&'static str, i32),
}

/// Structure gives the tier, from the best to the worst. Weights order the candidates within one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// A known tool's error in something that failed.
    Blamed,
    /// A known tool's error of which nothing more is said.
    Unanswered,
    Guess,
    /// A guess about a step that ran after another had failed.
    LaterGuess,
}

impl Tier {
    pub fn is_guess(self) -> bool {
        self >= Self::Guess
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Blamed => "tier 1, blamed",
            Self::Unanswered => "tier 2, unanswered",
            Self::Guess => "tier 3, a guess",
            Self::LaterGuess => "tier 4, a guess after a failed step",
        }
    }
}

impl Fate {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::InFailedEdge | Self::FailedTest | Self::StoppedTheJob | Self::FailureFollows)
    }
}

impl Reason {
    pub fn weight(self) -> i32 {
        self.entry().0
    }

    pub fn describe(self) -> String {
        let (weight, words) = self.entry();
        let source = if matches!(self, Self::Fitted(..)) { "fitted: " } else { "" };
        format!("{source}{words} ({weight:+})")
    }

    #[rustfmt::skip]
    fn entry(self) -> (i32, &'static str) {
        match self {
            Self::Reads(Strength::Halt)      => (100, "the job was stopped here"),
            Self::Reads(Strength::Fatal)     => (100, "a known tool stops at this error"),
            Self::Reads(Strength::Known)     => (100, "a known tool's error"),
            Self::Reads(Strength::Telling)   => ( 85, "it names a cause outright"),
            Self::Reads(Strength::Exception) => ( 75, "an exception or a failed test"),
            Self::Reads(Strength::Specific)  => ( 65, "a well-known form of error"),
            Self::Reads(Strength::Error)     => ( 55, "it starts as an error does"),
            Self::Reads(Strength::Mention)   => ( 40, "it mentions an error"),
            Self::Reads(Strength::Complaint) => ( 30, "something could not be done"),
            Self::Reads(Strength::Consequence) => ( 28, "it only says that something else failed"),
            Self::Reads(Strength::Warning)   => ( 15, "a warning"),
            Self::Reads(Strength::Plain)     => ( 10, "it has no alarming word"),

            Self::Fate(Fate::InFailedEdge)   => ( 20, "the build tool says that its command failed"),
            Self::Fate(Fate::FailedTest)     => ( 20, "the runner says that the test failed"),
            Self::Fate(Fate::StoppedTheJob)  => ( 20, "nothing ran after it"),
            Self::Fate(Fate::FailureFollows) => ( 20, "a failure is reported next"),
            Self::Fate(Fate::Undecided)      => ( 10, "nothing says that the build survived it"),
            Self::Fate(Fate::NotNamed)       => (-20, "the build tool names other commands as failed"),
            Self::Fate(Fate::BuildWentOn)    => (-20, "the build went on after it"),
            Self::Fate(Fate::Retried)        => (-35, "it was tried again"),
            Self::Fate(Fate::InPassedStep)   => (-35, "its step passed"),
            Self::Fate(Fate::InCleanup)      => (-35, "it is in the clean-up after the build"),
            Self::Fate(Fate::Hearsay)        => (-35, "someone quotes it outside the log"),
            Self::Fate(Fate::Excused)        => (-99, "the build tool says that it did no harm"),

            Self::RightAboveFailure          => ( 20, "it is right above the failure"),
            Self::NearFailure                => ( 10, "it is near the failure"),
            Self::PassingRow                 => (-99, "it has the mark of the passing results around it"),
            Self::OddRow                     => ( 45, "it is one of few results that differ from many passing ones"),
            Self::OtherJobFailed             => (-60, "another job failed, which cancels its siblings"),
            Self::ReadByRule                 => ( 40, "a rule knows this very message"),
            Self::AfterFailure               => (-25, "it comes after another failure"),
            Self::LastWords                  => ( 30, "the failed command's last words"),
            Self::OutputOfEdge               => ( 15, "the failed command printed it"),
            Self::LittleElse                 => ( 25, "the failed command printed little else"),
            Self::Exhaustion                 => ( 20, "a full disk or memory explains other errors"),
            Self::ExplainsNextError          => ( 50, "it explains the error right below it"),
            Self::FollowsOn                  => (-10, "an earlier error of this compilation may have caused it"),
            Self::Crash                      => ( 10, "a crash explains what else the test printed"),
            Self::FailedCheck                => (  5, "a failed check with its place"),
            Self::FaultOutlived              => (-35, "the command went on long after this fault"),
            Self::AlsoInPassingRun           => (-99, "a run that passed has this line too"),
            Self::LaterStepRan               => (-15, "the job went on to build, so this step was allowed to fail"),
            Self::NeverBuilt                 => (-80, "what it misses may be what failed to build above"),
            Self::NeverMade                  => (-15, "what it misses may be what an error above did not make"),
            Self::FailingAlready             => (-60, "the bot marks it as failing already"),
            Self::ReportedWarning            => (-15, "the bot reports it, but it is only a warning"),
            Self::Fitted(name, weight)       => (weight, name),
        }
    }
}

pub fn score(reasons: impl IntoIterator<Item = Reason>) -> i32 {
    reasons.into_iter().map(Reason::weight).sum()
}
