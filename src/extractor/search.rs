//! Finds for each line of a block the rules that may read it. It keeps no state, so any thread can search any block.

use crate::parser::lines::{Block, Line};
use crate::parser::prefilter::{InnerLiterals, Owner, StartLiterals};
use fearless_simd::{Level, Simd, dispatch};
use std::sync::Arc;

#[derive(Clone)]
pub struct Search {
    pub starts: Arc<StartLiterals>,
    pub inner: Arc<InnerLiterals>,
    /// Rules before this one have only anchored literals, and are asked before all that have others.
    pub first_unanchored: Owner,
}

impl Search {
    /// A thread that would otherwise wait for the judge `has_time`, and leaves it less to search.
    pub fn search(&self, block: &mut Block, has_time: bool) {
        let put_off_below = if has_time { self.first_unanchored } else { Owner::MAX };
        dispatch!(Level::new(), simd => self.search_with(simd, block, put_off_below));
    }

    #[inline(always)]
    fn search_with<S: Simd>(&self, simd: S, block: &mut Block, put_off_below: Owner) {
        let mut owners = Vec::new();
        for index in 0..block.len() {
            let line = block.line(index);
            let (text, length) = line.bytes_and_more();
            self.starts.find_in(text, length, &mut owners);
            if !line.relay().is_empty() {
                self.starts.find(line.relay().as_bytes(), &mut owners);
            }
            // A rule that knows how the line starts will most likely claim it, or pass over it.
            let is_put_off = owners.iter().any(|owner| *owner < put_off_below);
            if !is_put_off {
                self.inner.find_in(simd, text, length, &mut owners);
            }
            if !owners.is_empty() {
                put_in_order(&mut owners);
                block.set_hits(index, &owners, is_put_off);
                owners.clear();
            }
        }
    }

    /// Gives the hits of a line whose search was put off.
    pub fn complete(&self, line: Line, owners: &mut Vec<Owner>) {
        // There are too few for a call of memcpy.
        line.hits().iter().for_each(|owner| owners.push(*owner));
        let (text, length) = line.bytes_and_more();
        dispatch!(Level::new(), simd => self.inner.find_in(simd, text, length, owners));
        put_in_order(owners);
    }
}

#[inline(always)]
fn put_in_order(owners: &mut [Owner]) {
    if owners.len() > 1 {
        owners.sort_unstable();
    }
}
