//! Cleans a log for a test.

use super::{Block, Chunker, KnownStarts, Splitter, Vocabulary};
use std::sync::LazyLock;

pub fn cleaned(log: &str, takes_shortcuts: bool) -> Block {
    static KNOWN_STARTS: LazyLock<KnownStarts> = LazyLock::new(|| KnownStarts::new([]));
    let relays = &["cargo:warning=", "DEBUG util.py:9: ", "# | ", "| # "];
    let mut block = Block::default();
    let (chunk, _) = Chunker::new().read(&mut log.as_bytes(), Vec::new());
    Splitter::new(Vocabulary { relays, known_starts: &KNOWN_STARTS, takes_shortcuts }).split(chunk, &mut block);
    block
}

/// All that a rule can learn of each line.
pub fn described(log: &str, takes_shortcuts: bool) -> Vec<String> {
    let block = cleaned(log, takes_shortcuts);
    let describe = |index: usize| {
        let line = block.line(index);
        let marks = (line.channel(), line.quote_depth(), line.follows_blank(), line.follows_quote_mark());
        format!("{} {:?} {:?} {} {marks:?}", line.number(), line.relay(), line.text(), line.indent())
    };
    (0..block.len()).map(describe).collect()
}
