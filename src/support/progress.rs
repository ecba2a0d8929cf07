//! A count of the logs read so far, on a terminal's standard error.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Also how long a job must take before anything is drawn.
const PAUSE: Duration = Duration::from_millis(200);
pub const ERASE_LINE: &str = "\r\x1b[K";

#[derive(Default)]
pub struct Progress(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    done: usize,
    total: usize,
    next_drawing: Option<Instant>,
    is_drawn: bool,
}

impl Progress {
    pub fn expect(&self, more: usize) {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        counts.total += more;
        counts.next_drawing.get_or_insert(Instant::now() + PAUSE);
    }

    pub fn advance(&self) {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        counts.done += 1;
        let is_due = counts.next_drawing.is_some_and(|time| time <= Instant::now());
        let text = if counts.done >= counts.total && std::mem::take(&mut counts.is_drawn) {
            ERASE_LINE.to_owned()
        } else if counts.done < counts.total && is_due && std::io::stderr().is_terminal() {
            counts.next_drawing = Some(Instant::now() + PAUSE);
            counts.is_drawn = true;
            format!("{ERASE_LINE}read {} of {} logs", counts.done, counts.total)
        } else {
            return;
        };
        // A terminal that has gone needs no progress.
        let _ = std::io::stderr().write_all(text.as_bytes());
    }
}
