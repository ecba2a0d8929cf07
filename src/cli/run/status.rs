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
    is_mid_line: bool,
}

impl Status {
    pub fn start() -> Self {
        Self {
            line: StatusLine::default(),
            started: Instant::now(),
            drawn: Instant::now(),
            newest: Vec::new(),
            is_mid_line: false,
        }
    }

    /// Only a whole line: a part of one may hold a part of a secret, which nothing marks as one.
    fn keep_newest_line(&mut self, output: &[u8]) {
        let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut pieces = output.split(is_end);
        if self.is_mid_line {
            pieces.next();
        }
        if let Some(line) = pieces.rev().skip(1).find(|line| !line.trim_ascii().is_empty()) {
            line.clone_into(&mut self.newest);
        }
        self.is_mid_line = output.last().map_or(self.is_mid_line, |last| !is_end(last));
    }

    pub fn update(&mut self, output: &[u8]) {
        self.keep_newest_line(output);
        if self.drawn.elapsed() >= PAUSE && self.line.is_seen() {
            let seconds = self.started.elapsed().as_secs();
            let newest = String::from_utf8_lossy(&self.newest);
            self.line.draw(format!("{}:{:02}  {}", seconds / 60, seconds % 60, anstream::adapter::strip_str(&newest)));
            self.drawn = Instant::now();
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn neither_half_of_a_line_that_came_in_two_pieces_is_shown() {
        let mut status = super::Status::start();
        for piece in ["one\nTOKEN=ma", "", "de0up\n"] {
            status.keep_newest_line(piece.as_bytes());
            assert_eq!(status.newest, b"one");
        }
        status.keep_newest_line(b"two\n");
        assert_eq!(status.newest, b"two");
    }
}
