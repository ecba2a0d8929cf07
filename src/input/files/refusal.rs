//! The errors that refuse a whole input. Any other error of a read only ends the text early.

use crate::support::limits::{DOCUMENT_BYTES, EXPANSION_BYTES, EXPANSION_RATIO};
use std::{fmt, io};

const MIB: u64 = 1 << 20;

/// The limit that an input is past. It travels through readers and decoders inside an [`io::Error`].
#[derive(Debug)]
pub enum PastLimit {
    /// The size of what must be held whole.
    Document,
    /// The size of one text in a test report.
    TestOutput,
    /// The growth of packed input.
    Expansion,
}

impl fmt::Display for PastLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Document => write!(out, "a mail, page, diff or report may have at most {} MiB", DOCUMENT_BYTES / MIB),
            Self::TestOutput => write!(out, "one text in a test report may have at most {} MiB", DOCUMENT_BYTES / MIB),
            Self::Expansion => write!(
                out,
                "it unpacks to more than {} MiB plus {EXPANSION_RATIO} times its size; unpack it first if that is right",
                EXPANSION_BYTES / MIB
            ),
        }
    }
}

impl std::error::Error for PastLimit {}

impl From<PastLimit> for io::Error {
    fn from(limit: PastLimit) -> Self {
        Self::other(limit)
    }
}

/// Whether an error from reading a part means that the text before it must not be diagnosed either.
pub fn is_refusal(error: &io::Error) -> bool {
    let is_past_limit = error.get_ref().is_some_and(|inner| inner.is::<PastLimit>());
    // A folder can be opened as standard input, and fails only when it is read.
    is_past_limit || error.kind() == io::ErrorKind::IsADirectory
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_limits_refuse() {
        assert!(is_refusal(&PastLimit::Expansion.into()));
        assert!(!is_refusal(&io::ErrorKind::FileTooLarge.into()));
        assert!(!is_refusal(&io::Error::other("the connection dropped")));
    }
}
