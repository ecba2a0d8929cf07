//! Finds for each line of a block the rules that may read it. It keeps no state, so any thread can search any block.

use crate::parser::lines::Block;
use crate::parser::prefilter::{Owner, Prefilter};
use std::sync::Arc;

#[derive(Clone)]
pub struct Search {
    pub prefilter: Arc<Prefilter>,
    /// Rules before this one have only anchored literals, and are asked before all that have others.
    pub first_unanchored: Owner,
}

impl Search {
    /// A thread that would otherwise wait for the judge leaves it less to search.
    pub fn search(&self, block: &mut Block, has_time: bool) {
        block.search(|line, owners| {
            self.prefilter.find_starts(line.bytes(), owners);
            if !line.relay().is_empty() {
                self.prefilter.find_starts(line.relay().as_bytes(), owners);
            }
            // A rule that knows how the line starts will most likely claim it, and then the rest need not be searched.
            let is_put_off = owners.iter().any(|owner| !has_time || *owner < self.first_unanchored);
            if is_put_off {
                put_in_order(owners);
            } else {
                self.complete(line.bytes(), owners);
            }
            is_put_off
        });
    }

    /// Adds the owners of the literals that may stand anywhere in the line.
    #[inline(always)]
    pub fn complete(&self, line: &[u8], owners: &mut Vec<Owner>) {
        self.prefilter.find_inner(line, owners);
        put_in_order(owners);
    }
}

#[inline(always)]
fn put_in_order(owners: &mut Vec<Owner>) {
    if owners.len() > 1 {
        owners.sort_unstable();
        owners.dedup();
    }
}
