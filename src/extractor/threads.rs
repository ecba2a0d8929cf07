//! Shares a large log among threads. The caller's reads the chunks, and all of them do whatever else can be done next.
//!
//! Any number can search blocks at once. Cleaning and judging keep state, so one thread at a time does each, in order.
//! A thread mostly judges the block that it has just made, which is still in its cache.

use super::search::Search;
use super::{Extractor, LineReader};
use crate::parser::lines::{Block, Chunk, Rest, Splitter, Window};
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Cleaning and judging are each about a quarter of the work.
const MOST_WORKERS: usize = 4;
/// How many chunks may be read and not yet judged, for each worker. It bounds the memory.
const CHUNKS_AHEAD: usize = 3;

fn workers_for_this_machine() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS)
}

struct Work<'w, 'o> {
    queues: Mutex<Queues<'w, 'o>>,
    has_changed: Condvar,
    search: Option<Search>,
}

#[derive(Default)]
struct Queues<'w, 'o> {
    /// Each with its number, and a spent block for its lines.
    chunks: VecDeque<(usize, Chunk, Block)>,
    blocks: BTreeMap<usize, Block>,
    spent: Vec<Block>,
    /// Each of the two is missing while a thread uses it.
    splitter: Option<&'w mut Splitter>,
    judge: Option<(&'w mut Window, &'w mut LineReader<'o>)>,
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
        let search = reader.dispatcher.search.clone();
        let queues = Queues { splitter: Some(splitter), judge: Some((window, reader)), ..Queues::default() };
        let work = &Work { queues: Mutex::new(queues), has_changed: Condvar::new(), search };
        work.add_chunk(first, Block::default(), false);
        std::thread::scope(|scope| {
            let _alarm = PanicAlarm(work);
            for _ in 1..workers {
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

impl<'w, 'o> Work<'w, 'o> {
    fn lock(&self) -> MutexGuard<'_, Queues<'w, 'o>> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Queues<'w, 'o>)) {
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

    /// Makes and judges blocks until the thread's own task can be taken. `None` once the log is judged.
    fn help_until<T>(&self, mut take_own: impl FnMut(&mut Queues) -> Option<T>) -> Option<T> {
        let mut guard = self.lock();
        while !(guard.has_panic || guard.is_all_read && guard.judged == guard.read) {
            let queues = &mut *guard;
            if let Some(own) = take_own(queues) {
                return Some(own);
            }
            if queues.judge.is_some()
                && let Some(block) = queues.blocks.remove(&queues.judged)
                && let Some((window, reader)) = queues.judge.take()
            {
                drop(guard);
                self.judge_block(block, window, reader);
                guard = self.lock();
            } else if queues.splitter.is_some()
                && let Some((number, chunk, block)) = queues.chunks.pop_front()
                && let Some(splitter) = queues.splitter.take()
            {
                drop(guard);
                self.make_block(number, chunk, block, splitter);
                guard = self.lock();
            } else {
                queues.waiting += 1;
                guard = self.has_changed.wait(guard).unwrap_or_else(PoisonError::into_inner);
                guard.waiting -= 1;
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
            search.search(&mut block);
        }
        self.change(|queues| drop(queues.blocks.insert(number, block)));
    }

    fn judge_block(&self, block: Block, window: &'w mut Window, reader: &'w mut LineReader<'o>) {
        let spent = window.push(block, &mut |at| reader.read_line(at));
        self.change(|queues| {
            queues.judge = Some((window, reader));
            queues.judged += 1;
            queues.spent.extend(spent);
        });
    }
}

/// Keeps the other threads from waiting for one that has panicked.
struct PanicAlarm<'a, 'w, 'o>(&'a Work<'w, 'o>);

impl Drop for PanicAlarm<'_, '_, '_> {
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
