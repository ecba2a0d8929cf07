//! Finds for each line of a block the rules that may read it. It keeps no state, so any thread can search any block.

use crate::parser::lines::{Block, Line};
use crate::parser::prefilter::{Hits, InnerLiterals, Owner, StartLiterals};
use fearless_simd::{Level, Simd, dispatch};
use std::sync::Arc;

#[derive(Clone)]
pub struct Search {
    pub starts: Arc<StartLiterals>,
    pub inner: Arc<InnerLiterals>,
    /// Rules before this one have only anchored literals, and are asked before all that have others.
    pub first_unanchored: Owner,
    /// For each rule: whether it is one of those, or passes over runs of its lines.
    pub puts_off: Arc<[bool]>,
}

impl Search {
    pub fn search(&self, block: &mut Block) {
        dispatch!(Level::new(), simd => block.search(
            #[inline(always)]
            |line, hits| self.search_line(simd, line, hits)
        ));
    }

    /// Returns whether it has put off the search for the literals that may stand anywhere.
    #[inline(always)]
    fn search_line<S: Simd>(&self, simd: S, line: Line, hits: &mut Hits) -> bool {
        let (text, length) = line.bytes_and_more();
        self.starts.find_in(text, length, hits);
        if !line.relay().is_empty() {
            self.starts.find(line.relay().as_bytes(), hits);
        }
        // A rule that knows how the line starts will most likely claim it, or pass over it.
        let is_put_off = hits.of_line().iter().any(|owner| self.puts_off[usize::from(*owner)]);
        if !is_put_off {
            self.inner.find_in(simd, text, length, hits);
        }
        is_put_off
    }

    /// Adds all the hits of a line whose search was put off.
    pub fn complete(&self, line: Line, hits: &mut Hits) {
        line.hits().iter().for_each(|owner| hits.add(*owner));
        let (text, length) = line.bytes_and_more();
        dispatch!(Level::new(), simd => self.inner.find_in(simd, text, length, hits));
    }
}
