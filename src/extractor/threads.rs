//! Shares a large log among threads. The caller's reads the chunks, and one other judges the blocks in their order.
//! Each that has nothing of its own to do makes the next chunk a block and searches it, and further ones do only that.

use super::Extractor;
use super::search::Search;
use crate::parser::lines::{Block, Chunk, Rest, Splitter};
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Only one thread can clean and only one can judge, and each is about a third of the work.
const MOST_WORKERS: usize = 4;
/// How many chunks may be read and not yet judged, for each worker. It bounds the memory.
const CHUNKS_AHEAD: usize = 4;
const BLOCKS_OF_A_BACKLOG: usize = 3;

fn workers_for_this_machine() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS)
}

struct Work<'w> {
    queues: Mutex<Queues<'w>>,
    has_changed: Condvar,
    search: Option<Search>,
}

#[derive(Default)]
struct Queues<'w> {
    /// Each with its number, and a spent block for its lines.
    chunks: VecDeque<(usize, Chunk, Block)>,
    /// Missing while a thread uses it.
    splitter: Option<&'w mut Splitter>,
    blocks: BTreeMap<usize, Block>,
    spent: Vec<Block>,
    read: usize,
    judged: usize,
    is_all_read: bool,
    has_panic: bool,
    /// A notification costs a system call even if no thread waits.
    waiting: usize,
}

impl Extractor<'_> {
    pub(super) fn read_in_threads(&mut self, input: &mut dyn Read, first: Chunk) -> io::Result<()> {
        let workers = self.workers.unwrap_or_else(workers_for_this_machine);
        let Self { chunker, splitter, window, reader, .. } = self;
        let queues = Mutex::new(Queues { splitter: Some(splitter), ..Queues::default() });
        let work = &Work { queues, has_changed: Condvar::new(), search: reader.dispatcher.search.clone() };
        work.add_chunk(first, Block::default(), false);
        std::thread::scope(|scope| {
            let _alarm = PanicAlarm(work);
            scope.spawn(move || {
                let _alarm = PanicAlarm(work);
                while let Some(block) = work.help_until(|queues| queues.blocks.remove(&queues.judged)) {
                    let spent = window.push(block, &mut |at| reader.read_line(at));
                    work.change(|queues| {
                        queues.judged += 1;
                        queues.spent.extend(spent);
                    });
                }
            });
            for _ in 2..workers {
                scope.spawn(|| {
                    let _alarm = PanicAlarm(work);
                    work.help_to_the_end();
                });
            }
            // A chunk that is read long before it is cleaned has left the cache by then.
            let has_room =
                |queues: &Queues| queues.chunks.len() < workers && queues.read - queues.judged < CHUNKS_AHEAD * workers;
            while let Some(mut block) =
                work.help_until(|queues| has_room(queues).then(|| queues.spent.pop().unwrap_or_default()))
            {
                let (chunk, rest) = chunker.read(input, block.take_memory());
                work.add_chunk(chunk, block, matches!(rest, Rest::End(_)));
                if let Rest::End(outcome) = rest {
                    work.help_to_the_end();
                    return outcome;
                }
            }
            // Another thread has panicked, which the scope passes on.
            Ok(())
        })
    }
}

impl<'w> Work<'w> {
    fn lock(&self) -> MutexGuard<'_, Queues<'w>> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Queues<'w>)) {
        let mut queues = self.lock();
        change(&mut queues);
        let is_awaited = queues.waiting > 0;
        drop(queues);
        if is_awaited {
            self.has_changed.notify_all();
        }
    }

    fn add_chunk(&self, chunk: Chunk, block: Block, is_last: bool) {
        self.change(|queues| {
            queues.chunks.push_back((queues.read, chunk, block));
            queues.read += 1;
            queues.is_all_read = is_last;
        });
    }

    /// Makes blocks until the thread's own task can be taken. `None` once the log is judged.
    fn help_until<T>(&self, mut take_own: impl FnMut(&mut Queues) -> Option<T>) -> Option<T> {
        let mut queues = self.lock();
        while !(queues.has_panic || queues.is_all_read && queues.judged == queues.read) {
            if let Some(own) = take_own(&mut queues) {
                return Some(own);
            }
            if !queues.chunks.is_empty()
                && let Some(splitter) = queues.splitter.take()
                && let Some((number, chunk, block)) = queues.chunks.pop_front()
            {
                drop(queues);
                self.make_block(number, chunk, block, splitter);
                queues = self.lock();
            } else {
                queues.waiting += 1;
                queues = self.has_changed.wait(queues).unwrap_or_else(PoisonError::into_inner);
                queues.waiting -= 1;
            }
        }
        None
    }

    fn help_to_the_end(&self) {
        self.help_until(|_| None::<()>);
    }

    fn make_block(&self, number: usize, chunk: Chunk, mut block: Block, splitter: &'w mut Splitter) {
        splitter.split(chunk, &mut block);
        self.change(|queues| queues.splitter = Some(splitter));
        if let Some(search) = &self.search {
            let is_judge_behind = self.lock().blocks.len() >= BLOCKS_OF_A_BACKLOG;
            search.search(&mut block, is_judge_behind);
        }
        self.change(|queues| drop(queues.blocks.insert(number, block)));
    }
}

/// Keeps the other threads from waiting for one that has panicked.
struct PanicAlarm<'a, 'w>(&'a Work<'w>);

impl Drop for PanicAlarm<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.change(|queues| queues.has_panic = true);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::{Extractor, Options};
    use std::io::Read;

    struct Panics;

    impl Read for Panics {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("a bug in a decoder")
        }
    }

    #[test]
    fn a_panic_leaves_no_thread_waiting() {
        let outcome = std::panic::catch_unwind(|| {
            let (log, options) = ("packing a picture\n".repeat(100_000), Options::default());
            Extractor { workers: Some(4), ..Extractor::new(&options) }.read(&mut log.as_bytes().chain(Panics))
        });
        assert!(outcome.is_err());
    }
}
