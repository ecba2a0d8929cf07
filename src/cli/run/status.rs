//! What `run --quiet` shows on a terminal in place of the output: the time so far, and the newest line.

use crate::cli::status_line::StatusLine;
use std::time::{Duration, Instant};

/// Between two drawings, and before the first.
const PAUSE: Duration = Duration::from_millis(200);

pub struct Status {
    line: StatusLine,
    started: Instant,
    drawn: Instant,
    newest: Vec<u8>,
}

impl Status {
    pub fn start() -> Self {
        Self { line: StatusLine::default(), started: Instant::now(), drawn: Instant::now(), newest: Vec::new() }
    }

    pub fn update(&mut self, output: &[u8]) {
        // Only a whole line: a part of one may hold a part of a secret, which nothing marks as one.
        let mut whole = output.rsplit(|byte| matches!(byte, b'\n' | b'\r')).skip(1);
        if let Some(line) = whole.find(|line| !line.trim_ascii().is_empty()) {
            line.clone_into(&mut self.newest);
        }
        if self.drawn.elapsed() >= PAUSE && self.line.is_seen() {
            let seconds = self.started.elapsed().as_secs();
            let newest = String::from_utf8_lossy(&self.newest);
            self.line.draw(format!("{}:{:02}  {}", seconds / 60, seconds % 60, anstream::adapter::strip_str(&newest)));
            self.drawn = Instant::now();
        }
    }
}
