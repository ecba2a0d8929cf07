//! Passes a command's output through as it comes, and offers a copy of it as one stream.

use std::io::{self, Cursor, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// A daemon that the build started can keep the pipes open after the build has ended.
const SILENCE_AFTER_EXIT: Duration = Duration::from_secs(1);
const LONGEST_AFTER_EXIT: Duration = Duration::from_secs(5);
/// What a pipe holds on Linux.
const CHUNK_BYTES: usize = 64 << 10;
/// The build is slowed down once the diagnosis is this many chunks behind, which bounds memory.
const CHUNKS_AHEAD: usize = 64;

/// What the threads that pump, read and wait tell one another.
#[derive(Default)]
pub struct RelayState {
    pub has_exited: AtomicBool,
    pub stdout_is_mid_line: AtomicBool,
    /// One for each stream: output that a slow reader has yet to take must not be abandoned.
    is_writing: [AtomicBool; 2],
}

impl RelayState {
    fn is_writing(&self) -> bool {
        self.is_writing.iter().any(|flag| flag.load(Relaxed))
    }
}

/// Also the index into what is kept for each of the two.
#[derive(Clone, Copy, PartialEq)]
pub enum StdStream {
    Stdout,
    Stderr,
}

/// The copy. Streams are mixed only at line ends.
pub struct Relay {
    chunks: Receiver<(StdStream, Vec<u8>)>,
    /// For each stream, what has come since its last line end.
    unfinished: [Vec<u8>; 2],
    current: Cursor<Vec<u8>>,
    shared: Arc<RelayState>,
    waited_after_exit: Duration,
    has_ended: bool,
}

impl Relay {
    /// Starts a thread for each pipe. They go on passing output through after the relay is dropped.
    pub fn start(pipes: Vec<(StdStream, io::PipeReader)>, shared: &Arc<RelayState>) -> Self {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        for (stream, pipe) in pipes {
            let sender = sender.clone();
            let shared = shared.clone();
            std::thread::spawn(move || pump(stream, pipe, &sender, &shared));
        }
        Self {
            chunks,
            unfinished: Default::default(),
            current: Cursor::default(),
            shared: shared.clone(),
            waited_after_exit: Duration::ZERO,
            has_ended: false,
        }
    }

    /// `None` once the pipes are closed, or only a daemon can be holding them open.
    fn next_chunk(&mut self) -> Option<(StdStream, Vec<u8>)> {
        while !self.has_ended {
            let has_exited = self.shared.has_exited.load(Relaxed);
            let was_writing = self.shared.is_writing();
            let started = Instant::now();
            let received = self.chunks.recv_timeout(SILENCE_AFTER_EXIT);
            let is_lingering = has_exited && !was_writing && !self.shared.is_writing();
            if is_lingering {
                self.waited_after_exit += started.elapsed();
            }
            self.has_ended = self.waited_after_exit > LONGEST_AFTER_EXIT;
            match received {
                Ok(chunk) => return Some(chunk),
                Err(RecvTimeoutError::Timeout) => self.has_ended |= is_lingering,
                Err(RecvTimeoutError::Disconnected) => self.has_ended = true,
            }
        }
        None
    }
}

impl Read for Relay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            let Some((stream, chunk)) = self.next_chunk() else {
                let Some(rest) = self.unfinished.iter_mut().find(|rest| !rest.is_empty()) else { return Ok(0) };
                rest.push(b'\n');
                self.current = Cursor::new(std::mem::take(rest));
                break;
            };
            let unfinished = &mut self.unfinished[stream as usize];
            unfinished.extend(chunk);
            let complete = match memchr::memrchr(b'\n', unfinished) {
                Some(end) => end + 1,
                // A line without an end must not be held for ever.
                None if unfinished.len() > CHUNK_BYTES => unfinished.len(),
                None => 0,
            };
            self.current = Cursor::new(unfinished.drain(..complete).collect());
        }
        self.current.read(buffer)
    }
}

/// Writes what comes from the pipe to our own stream, then sends a copy.
fn pump(stream: StdStream, mut pipe: io::PipeReader, copy: &SyncSender<(StdStream, Vec<u8>)>, shared: &RelayState) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        let chunk = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(count) => &buffer[..count],
        };
        shared.is_writing[stream as usize].store(true, Relaxed);
        let written = match stream {
            StdStream::Stdout => io::stdout().write_all(chunk).and_then(|()| io::stdout().flush()),
            StdStream::Stderr => io::stderr().write_all(chunk),
        };
        if stream == StdStream::Stdout {
            shared.stdout_is_mid_line.store(!chunk.ends_with(b"\n"), Relaxed);
        }
        // The output goes on even if nobody wants the copy.
        let _ = copy.send((stream, chunk.to_vec()));
        shared.is_writing[stream as usize].store(false, Relaxed);
        // Closing our end shows the command the closed pipe that it would have met without us.
        if written.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return;
        }
    }
}
