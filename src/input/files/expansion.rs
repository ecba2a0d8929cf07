//! Bounds how far packed input may grow, through all its layers together.

use super::refusal::PastLimit;
use crate::support::limits::{EXPANSION_BYTES, EXPANSION_RATIO};
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The bytes of one input, before and after unpacking. The threads that read its members share it.
#[derive(Default)]
pub struct Expansion {
    given: AtomicU64,
    unpacked: AtomicU64,
}

/// Calls `on_read` with the size of each read, which fails if that does.
struct Watched<R, F> {
    input: R,
    on_read: F,
}

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        (self.on_read)(count as u64)?;
        Ok(count)
    }
}

impl Expansion {
    /// Counts the input as it arrives.
    pub fn given<'a>(&'a self, input: impl Read + 'a) -> impl Read + 'a {
        let on_read = |count| {
            self.given.fetch_add(count, Relaxed);
            Ok(())
        };
        Watched { input, on_read }
    }

    /// Counts a decoder's output, and fails once there is too much.
    pub fn unpacked<'a>(&'a self, input: impl Read + 'a) -> impl Read + 'a {
        let on_read = |count| {
            self.unpacked.fetch_add(count, Relaxed);
            if self.is_exceeded() { Err(PastLimit::Expansion.into()) } else { Ok(()) }
        };
        Watched { input, on_read }
    }

    pub fn is_exceeded(&self) -> bool {
        self.unpacked.load(Relaxed) > EXPANSION_BYTES + EXPANSION_RATIO * self.given.load(Relaxed)
    }
}
