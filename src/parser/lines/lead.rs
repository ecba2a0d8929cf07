//! The prefixes that a line most likely shares with the one before: its heading, its time and its numbered step.

use super::block::Channel;
use fearless_simd::{prelude::*, u8x32};

const PIECE: usize = 32;

/// As one line has them. The digits of the time and of the seconds change from line to line.
#[derive(Clone, Copy, Default)]
pub struct Lead<'t> {
    pub heading: &'t str,
    pub time: &'t str,
    pub step: &'t str,
    pub seconds: &'t str,
    pub channel: Option<Channel>,
}

/// Matches every line with a like lead.
#[derive(Default)]
pub struct Template {
    /// For each byte: the lowest that fits, and how far above that another may be.
    lowest: Vec<u8>,
    spread: Vec<u8>,
    pub length: usize,
    pub channel: Option<Channel>,
}

impl Lead<'_> {
    pub fn len(&self) -> usize {
        self.heading.len() + self.time.len() + self.step.len() + self.seconds.len()
    }
}

impl Template {
    pub fn learn(&mut self, lead: &Lead) {
        self.lowest.clear();
        self.spread.clear();
        for (part, changes) in [(lead.heading, false), (lead.time, true), (lead.step, false), (lead.seconds, true)] {
            let is_free = |byte: u8| changes && byte.is_ascii_digit();
            self.lowest.extend(part.bytes().map(|byte| if is_free(byte) { b'0' } else { byte }));
            self.spread.extend(part.bytes().map(|byte| if is_free(byte) { 9 } else { 0 }));
        }
        (self.length, self.channel) = (lead.len(), lead.channel);
        self.lowest.resize(self.length.next_multiple_of(PIECE), 0);
        self.spread.resize(self.lowest.len(), u8::MAX);
    }

    /// It needs some bytes after the lead, of whichever line.
    #[inline(always)]
    pub fn matches<S: Simd>(&self, simd: S, text: &[u8]) -> bool {
        let Some(text) = text.get(..self.lowest.len()) else { return false };
        let vector = |piece: &[u8; PIECE]| u8x32::from_slice(simd, piece);
        let bounds = self.lowest.as_chunks().0.iter().zip(self.spread.as_chunks().0);
        for (piece, (lowest, spread)) in text.as_chunks().0.iter().zip(bounds) {
            if !(vector(piece) - vector(lowest)).simd_le(vector(spread)).all_true() {
                return false;
            }
        }
        true
    }
}
