//! A line's margin: the prefixes that it most likely shares with the line before, such as its time.

use super::block::Channel;
use fearless_simd::{prelude::*, u8x32};

const PIECE: usize = 32;

/// As one line has them. The digits of the time and of the seconds change from line to line.
#[derive(Clone, Copy)]
pub struct Margin<'t> {
    pub heading: &'t str,
    pub time: &'t str,
    pub step: &'t str,
    pub seconds: &'t str,
    pub tag: &'t str,
    pub channel: Option<Channel>,
}

/// Matches every line with a like margin.
#[derive(Default)]
pub struct Template {
    pieces: Vec<Piece>,
    pub length: usize,
    pub channel: Option<Channel>,
}

/// For each byte: the lowest that fits, and how far above that another may be.
#[derive(Clone, Copy)]
struct Piece {
    lowest: [u8; PIECE],
    spread: [u8; PIECE],
}

impl Margin<'_> {
    pub fn len(&self) -> usize {
        self.heading.len() + self.time.len() + self.step.len() + self.seconds.len() + self.tag.len()
    }
}

impl Template {
    pub fn learn(&mut self, margin: &Margin) {
        (self.length, self.channel) = (margin.len(), margin.channel);
        self.pieces.clear();
        self.pieces.resize(self.length.div_ceil(PIECE), Piece { lowest: [0; PIECE], spread: [u8::MAX; PIECE] });
        let mut index = 0;
        let parts = [
            (margin.heading, false),
            (margin.time, true),
            (margin.step, false),
            (margin.seconds, true),
            (margin.tag, false),
        ];
        for (part, changes) in parts {
            for byte in part.bytes() {
                let piece = &mut self.pieces[index / PIECE];
                (piece.lowest[index % PIECE], piece.spread[index % PIECE]) =
                    if changes && byte.is_ascii_digit() { (b'0', 9) } else { (byte, 0) };
                index += 1;
            }
        }
    }

    /// It needs some bytes after the margin, of whichever line.
    #[inline(always)]
    pub fn matches<S: Simd>(&self, simd: S, mut text: &[u8]) -> bool {
        let vector = |bytes: &[u8; PIECE]| u8x32::from_slice(simd, bytes);
        for Piece { lowest, spread } in &self.pieces {
            match text.split_first_chunk() {
                Some((bytes, rest)) if (vector(bytes) - vector(lowest)).simd_le(vector(spread)).all_true() => {
                    text = rest
                }
                _ => return false,
            }
        }
        true
    }
}
