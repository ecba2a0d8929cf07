//! From bytes to clean, numbered lines, a block at a time.

mod block;
mod clean;
mod escapes;
mod prefix;
mod rejoin;
mod split;
mod template;
mod window;

pub use block::{Block, Channel, Line, Role};
pub use split::{Rest, Splitter};
pub use window::{Cursor, Window};

/// How a log is laid out is learned from so many of its first lines, however long they are.
const SAMPLE_LINES: usize = 250;
