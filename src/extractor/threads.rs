//! A large log goes through three threads: one reads chunks, one makes clean lines of them, and one judges those.

use super::Extractor;
use super::dispatch::dismiss_lines;
use crate::parser::lines::{Block, Chunk, Rest, Splitter};
use crate::parser::prefilter::Prefilter;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, channel, sync_channel};

/// How many may wait between two threads.
const CHUNKS_IN_FLIGHT: usize = 2;
const BLOCKS_IN_FLIGHT: usize = 4;

impl Extractor<'_> {
    pub(super) fn read_in_threads(&mut self, input: &mut dyn Read, first: Chunk) -> io::Result<()> {
        let Self { chunker, splitter, window, reader } = self;
        let prefilter = reader.dispatcher.prefilter();
        let (send_chunk, chunks) = sync_channel(CHUNKS_IN_FLIGHT);
        let (send_block, blocks) = sync_channel(BLOCKS_IN_FLIGHT);
        let (send_spent, spent) = channel();
        std::thread::scope(|scope| {
            scope.spawn(move || clean(splitter, prefilter.as_deref(), chunks, &send_block));
            scope.spawn(move || {
                for block in blocks {
                    if let Some(block) = window.push(block, &mut |at| reader.read_line(at)) {
                        // The reader may have finished, and then needs no memory.
                        let _ = send_spent.send(block);
                    }
                }
            });
            // Moved here, so that the other threads end when this closure does.
            let send_chunk = send_chunk;
            let (mut chunk, mut block, mut rest) = (first, Block::default(), Rest::More);
            // A thread is gone only if it has panicked, which the scope passes on.
            while send_chunk.send((chunk, block)).is_ok() {
                if let Rest::End(outcome) = rest {
                    return outcome;
                }
                block = spent.try_recv().unwrap_or_default();
                (chunk, rest) = chunker.read(input, block.take_memory());
            }
            Ok(())
        })
    }
}

/// Each chunk comes with a spent block for its lines.
fn clean(
    splitter: &mut Splitter,
    prefilter: Option<&Prefilter>,
    chunks: Receiver<(Chunk, Block)>,
    judge: &SyncSender<Block>,
) {
    for (chunk, mut block) in chunks {
        splitter.split(chunk, &mut block);
        let is_sent = match judge.try_send(block) {
            // The judge is behind, so this thread takes some of its work.
            Err(TrySendError::Full(mut block)) => {
                if let Some(prefilter) = prefilter {
                    dismiss_lines(prefilter, &mut block);
                }
                judge.send(block).is_ok()
            }
            sent => sent.is_ok(),
        };
        if !is_sent {
            return;
        }
    }
}
