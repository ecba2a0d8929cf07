//! From bytes to clean, numbered lines, a block at a time. It calls no rule and no wrapper.

mod abridge;
mod block;
mod chunk;
mod clean;
mod cut;
mod environment;
mod escapes;
mod known_starts;
mod margin;
mod prefix;
mod rejoin;
mod screen;
mod shared_prefix;
mod shortcut;
mod spelled_colour;
mod split;
mod stops;
mod streams;
#[cfg(test)]
mod testing;
mod window;

pub use abridge::abridged;
pub use block::{Block, Channel, Line, Role};
pub use chunk::{Chunk, Chunker, Rest};
pub use clean::HEADING;
pub use known_starts::KnownStarts;
pub use split::Splitter;
pub use window::{Cursor, Window};

/// All that the cleaning of lines is told of the tools.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    pub relays: &'static [&'static str],
    pub known_starts: &'static KnownStarts,
    /// The answer is the same without them.
    pub takes_shortcuts: bool,
}

/// How a log is laid out is learned from so many of its first lines, however long they are.
const SAMPLE_LINES: usize = 250;
