//! Bounds how far packed input may grow, through all its layers together.

use crate::limits::{EXPANSION_BYTES, EXPANSION_RATIO};
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub struct Expansion {
    given: AtomicU64,
    unpacked: AtomicU64,
}

/// Calls its function with the size of each read.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        (self.1)(count as u64).map(|()| count)
    }
}

/// An error that refuses the whole input, where others only end it early.
pub fn past_limit(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

impl Expansion {
    pub fn given<'a>(&'a self, input: impl Read + 'a) -> impl Read + 'a {
        Watched(input, |count| {
            self.given.fetch_add(count, Relaxed);
            Ok(())
        })
    }

    pub fn unpacked<'a>(&'a self, input: impl Read + 'a) -> impl Read + 'a {
        Watched(input, |count| {
            self.unpacked.fetch_add(count, Relaxed);
            let message = || {
                format!(
                    "it unpacks to more than {} MiB plus {EXPANSION_RATIO} times its size; unpack it first if that \
                        is right",
                    EXPANSION_BYTES >> 20
                )
            };
            if self.is_exceeded() { Err(past_limit(message())) } else { Ok(()) }
        })
    }

    pub fn is_exceeded(&self) -> bool {
        self.unpacked.load(Relaxed) > EXPANSION_BYTES + EXPANSION_RATIO * self.given.load(Relaxed)
    }
}
