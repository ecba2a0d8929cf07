//! One mistake over all the logs that show it, and over time.

use super::{Commit, Kind, Novelty, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// The `cause_id` of its findings.
    pub id: String,
    pub kind: Kind,
    pub message: String,
    pub inputs: Vec<String>,
    pub builders: Vec<String>,
    /// No change to the code would have prevented it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fault_of_machine: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_issue: Option<String>,
    /// `new` if any of its findings is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Novelty>,
    /// With `--history`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// What shows that it is flaky, or fixed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_evidence: Option<String>,
    #[serde(flatten)]
    pub onset: Onset,
    /// Of a fixed cause: the commits after its last bad run, the likeliest to have mended it first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mended_by: Vec<Suspect>,
    /// With `--history`: the other ways in which the same incident shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Symptom>,
    /// With `--history`: what all its builders have, and none of those that are free of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only_with: Vec<String>,
    /// Each of its findings. The first is the one to show. Empty for a test that only ever passed on a retry.
    #[serde(skip)]
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Symptom {
    /// The `cause_id` of its findings.
    pub id: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Ongoing,
    Flaky,
    Fixed,
}

/// Where a failure began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Onset {
    /// The input of the first run that shows it, since it was last absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_bad: Option<String>,
    /// That run's date or number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_bad_name: Option<String>,
    /// The input of the same builder's run before it that reached the place and was free of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_good: Option<String>,
    /// The commits between the two, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suspect {
    #[serde(flatten)]
    pub commit: Commit,
    pub reason: String,
    /// Whether the reason ties it to the failure, and is more than its place in the range.
    #[serde(default)]
    pub is_linked: bool,
    /// Another commit is as likely.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub is_tied: bool,
}

/// Positions in the reports, and in that report's findings.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub report: usize,
    pub finding: usize,
}

/// One builder's runs, the oldest first.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub builder: String,
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug)]
pub struct Run {
    /// Its position in the reports.
    pub report: usize,
    /// Seconds since 1970, from the report or from a date in its path.
    pub time: Option<i64>,
    /// That day, as `2026-12-25`.
    pub day: Option<String>,
    /// What tells it from the builder's other runs: its day, its number or its file.
    pub name: String,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Ongoing => "ongoing",
            Self::Flaky => "flaky",
            Self::Fixed => "fixed",
        }
    }
}

impl Cause {
    /// The `cause_id` of each of its findings.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(self.also.iter().map(|symptom| &symptom.id)).map(String::as_str)
    }
}

impl Suspect {
    /// The commit to look at: the one with the strongest link to the failure, or the only one.
    pub fn prime(suspects: &[Self]) -> Option<&Self> {
        suspects.first().filter(|first| first.is_linked && !first.is_tied || suspects.len() == 1)
    }
}
