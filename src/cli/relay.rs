//! Passes a command's output through as it comes, and offers a copy of it as one stream.

use std::io::{self, Cursor, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// A daemon that the build started can keep the pipes open after the build has ended.
const SILENCE_AFTER_EXIT: Duration = Duration::from_secs(1);
const LONGEST_AFTER_EXIT: Duration = Duration::from_secs(5);
const CHUNK_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Shared {
    pub has_exited: AtomicBool,
    pub stdout_is_mid_line: AtomicBool,
    /// One for each stream: output that a slow reader has yet to take must not be abandoned.
    is_writing: [AtomicBool; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// The copy. Streams are mixed only at line ends.
pub struct Relay {
    chunks: Receiver<(Stream, Vec<u8>)>,
    unfinished: [Vec<u8>; 2],
    current: Cursor<Vec<u8>>,
    shared: Arc<Shared>,
    waited_after_exit: Duration,
    has_ended: bool,
}

impl Relay {
    pub fn start(pipes: Vec<(Stream, io::PipeReader)>, shared: &Arc<Shared>) -> Self {
        let (sender, chunks) = sync_channel(64);
        for (stream, pipe) in pipes {
            let (sender, shared) = (sender.clone(), shared.clone());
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

    fn next_chunk(&mut self) -> Option<(Stream, Vec<u8>)> {
        while !self.has_ended {
            let is_writing = || self.shared.is_writing.iter().any(|flag| flag.load(Relaxed));
            let (has_exited, was_writing, started) =
                (self.shared.has_exited.load(Relaxed), is_writing(), Instant::now());
            let received = self.chunks.recv_timeout(SILENCE_AFTER_EXIT);
            let is_lingering = has_exited && !was_writing && !is_writing();
            self.waited_after_exit += if is_lingering { started.elapsed() } else { Duration::ZERO };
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
            let complete = memchr::memrchr(b'\n', unfinished)
                .map_or(if unfinished.len() > CHUNK_BYTES { unfinished.len() } else { 0 }, |end| end + 1);
            self.current = Cursor::new(unfinished.drain(..complete).collect());
        }
        self.current.read(buffer)
    }
}

fn pump(stream: Stream, mut pipe: io::PipeReader, copy: &SyncSender<(Stream, Vec<u8>)>, shared: &Shared) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        let chunk = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(count) => &buffer[..count],
        };
        shared.is_writing[stream as usize].store(true, Relaxed);
        let written = match stream {
            Stream::Stdout => io::stdout().write_all(chunk).and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(chunk),
        };
        if stream == Stream::Stdout {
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
