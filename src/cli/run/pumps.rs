//! Passes a command's output through as it comes, and offers a copy of it as one stream.

use super::status::Status;
use crate::cli::output::write_patiently;
use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// A daemon that the build started can keep the pipes open. This is how long they are waited for after its end.
const GRACE: Duration = Duration::from_secs(1);
/// What comes after such a wait is not the command's own output.
const LATE: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(100);
/// What a pipe holds on Linux: by default, and at most.
const CHUNK_BYTES: usize = 64 << 10;
const LARGEST_PIPE_BYTES: usize = 1 << 20;
/// The build is slowed down once the diagnosis is this many chunks behind, which bounds memory.
const CHUNKS_AHEAD: usize = 64;

/// Also the index into what is kept for each of the two.
#[derive(Clone, Copy, PartialEq)]
pub enum StdStream {
    Stdout,
    Stderr,
}

/// Our end of one of the command's streams.
pub type Pipe = (StdStream, Box<dyn Read + Send>);

/// For output that nobody sees as it comes. It keeps the order of the two streams.
pub fn one_pipe(command: &mut Command) -> io::Result<Vec<Pipe>> {
    let (reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    Ok(vec![(StdStream::Stdout, Box::new(reader))])
}

/// What the threads that pump, read and wait tell one another.
#[derive(Default)]
pub struct PumpState {
    is_quiet: bool,
    /// They get the output too.
    files: Vec<File>,
    exited_at: OnceLock<Instant>,
    is_cut_off: AtomicBool,
    stdout_is_mid_line: AtomicBool,
    flows: Mutex<Vec<Flow>>,
    write_error: OnceLock<io::Error>,
}

/// One stream since the command's end. Time spent on a slow reader does not count, so it loses nothing.
#[derive(Default)]
struct Flow {
    waiting_since: Option<Instant>,
    waited: Duration,
    bytes: usize,
    has_late_output: bool,
}

impl Flow {
    fn waited_in_all(&self, exited_at: Instant) -> Duration {
        self.waited + self.waiting_since.map_or(Duration::ZERO, |since| since.max(exited_at).elapsed())
    }
}

impl PumpState {
    pub fn new(is_quiet: bool, files: Vec<File>) -> Self {
        Self { is_quiet, files, ..Self::default() }
    }

    pub fn note_exit(&self) {
        self.exited_at.get_or_init(Instant::now);
    }

    pub fn is_at_line_start(&self) -> bool {
        !self.stdout_is_mid_line.load(Relaxed)
    }

    /// Of output that did not get through.
    pub fn complaints(&self) -> Vec<String> {
        let mut complaints = Vec::new();
        if let Some(error) = self.write_error.get() {
            complaints.push(format!("some of the command's output could not be written: {error}"));
        }
        if self.is_cut_off.load(Relaxed) && self.flows().iter().any(|flow| flow.has_late_output) {
            complaints.push("a process that the command left behind is still writing; the rest is lost".to_owned());
        }
        complaints
    }

    fn flows(&self) -> MutexGuard<'_, Vec<Flow>> {
        self.flows.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note_read(&self, index: usize, bytes: usize) {
        let flow = &mut self.flows()[index];
        if let Some(exited_at) = self.exited_at.get() {
            flow.waited = flow.waited_in_all(*exited_at);
            flow.bytes += bytes;
            flow.has_late_output = flow.waited > LATE || flow.bytes > LARGEST_PIPE_BYTES;
        }
        flow.waiting_since = None;
    }

    fn only_a_daemon_is_left(&self) -> bool {
        let Some(exited_at) = self.exited_at.get().filter(|at| at.elapsed() >= GRACE) else { return false };
        self.flows().iter().all(|flow| flow.waited_in_all(*exited_at) >= GRACE || flow.bytes > LARGEST_PIPE_BYTES)
    }
}

/// The copy. Streams are mixed only at line ends.
pub struct Pumps {
    chunks: Receiver<(StdStream, Vec<u8>)>,
    /// For each stream, what has come since its last line end.
    unfinished: [Vec<u8>; 2],
    current: Cursor<Vec<u8>>,
    shared: Arc<PumpState>,
    status: Option<Status>,
}

impl Pumps {
    /// Starts a thread for each pipe.
    pub fn start(pipes: Vec<Pipe>, shared: &Arc<PumpState>) -> Self {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        shared.flows().resize_with(pipes.len(), Flow::default);
        for (index, pipe) in pipes.into_iter().enumerate() {
            let sender = sender.clone();
            let shared = shared.clone();
            std::thread::spawn(move || pump(index, pipe, &sender, &shared));
        }
        Self {
            chunks,
            unfinished: Default::default(),
            current: Cursor::default(),
            shared: shared.clone(),
            status: shared.is_quiet.then(Status::start),
        }
    }

    /// `None` once the pipes are closed, or only a daemon can be holding them open.
    fn next_chunk(&mut self) -> Option<(StdStream, Vec<u8>)> {
        while !self.shared.is_cut_off.load(Relaxed) {
            let received = self.chunks.recv_timeout(TICK);
            if let Some(status) = &mut self.status {
                status.update(received.as_ref().map_or(&[], |(_, chunk)| chunk));
            }
            match received {
                Err(RecvTimeoutError::Disconnected) => return None,
                received => {
                    self.shared.is_cut_off.store(self.shared.only_a_daemon_is_left(), Relaxed);
                    if let Ok(chunk) = received {
                        return Some(chunk);
                    }
                }
            }
        }
        self.chunks.try_recv().ok()
    }
}

impl Read for Pumps {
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
fn pump(index: usize, (stream, mut pipe): Pipe, copy: &SyncSender<(StdStream, Vec<u8>)>, shared: &PumpState) {
    let mut buffer = vec![0; CHUNK_BYTES];
    let mut has_reader = true;
    loop {
        shared.flows()[index].waiting_since.get_or_insert_with(Instant::now);
        // Closing our end shows the command the closed pipe that it would have met without us.
        if !has_reader {
            return;
        }
        let chunk = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            // A terminal's end is an error.
            Ok(0) | Err(_) => return,
            Ok(count) => &buffer[..count],
        };
        // A daemon must not write into the diagnosis.
        if shared.is_cut_off.load(Relaxed) {
            continue;
        }
        shared.note_read(index, chunk.len());
        if let Err(error) = shared.files.iter().try_for_each(|mut file| file.write_all(chunk)) {
            drop(shared.write_error.set(error));
        }
        let written = match stream {
            _ if shared.is_quiet => Ok(()),
            StdStream::Stdout => {
                shared.stdout_is_mid_line.store(!chunk.ends_with(b"\n"), Relaxed);
                write_patiently(io::stdout().lock(), chunk)
            }
            StdStream::Stderr => write_patiently(io::stderr().lock(), chunk),
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => has_reader = false,
            Err(error) => drop(shared.write_error.set(error)),
            Ok(()) => {}
        }
        // The output goes on even if nobody wants the copy.
        let _ = copy.send((stream, chunk.to_vec()));
    }
}
