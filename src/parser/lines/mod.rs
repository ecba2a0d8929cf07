//! From bytes to clean, numbered lines, a block at a time.

mod block;
mod chunk;
mod clean;
mod escapes;
mod prefix;
mod rejoin;
mod shared_prefix;
mod spelled_colour;
mod split;
mod streams;
mod template;
mod window;

pub use block::{Block, Channel, Line, Role};
pub use chunk::{Chunk, Chunker, Rest};
pub use shared_prefix::IsKnown;
pub use split::Splitter;
pub use window::{Cursor, Window};

/// What the tools' rules tell the cleaning of lines.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    pub relays: &'static [&'static str],
    pub is_known: IsKnown,
}

/// How a log is laid out is learned from so many of its first lines, however long they are.
const SAMPLE_LINES: usize = 250;
