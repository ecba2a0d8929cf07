//! Weights for the traits of a guess, fitted on labelled logs. They order guesses only, never a known tool's errors.

mod meanings;
#[cfg(feature = "trainer")]
pub mod trainer;
mod traits;

pub use meanings::only_sums_up;
pub use traits::{Passage, PassageLine, Trait, traits_of};

use super::candidate::Candidate;
use super::reason::Reason;
use foldhash::HashMap;
use std::sync::LazyLock;

/// Each line of the file is a weight and a trait.
static WEIGHTS: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| {
    let entries = include_str!("weights.txt").lines().filter(|line| !line.starts_with('#'));
    let split = entries.filter_map(|line| line.trim_ascii().split_once(' '));
    split.map(|(weight, name)| (name, weight.parse().expect("a whole number"))).collect()
});

/// What becomes of a line's traits.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fitting {
    #[default]
    Weighed,
    /// They are kept for the trainer, on every line of a passage.
    #[cfg_attr(not(feature = "trainer"), allow(dead_code))]
    Kept,
}

impl Fitting {
    /// A lead is weighed once, with the first passage that holds it.
    pub(super) fn apply(self, lead: &mut Candidate, traits: impl FnOnce() -> Vec<Trait>) {
        if std::mem::replace(&mut lead.is_weighed, true) {
            return;
        }
        if self == Self::Kept {
            lead.traits = traits();
        } else {
            let entries = traits().into_iter().filter_map(|(_, name)| WEIGHTS.get_key_value(name));
            lead.fitted_reasons.extend(entries.map(|(name, weight)| Reason::Fitted(name, *weight)));
        }
    }
}
