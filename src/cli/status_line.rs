//! One line on a terminal's standard error that is written over, and erased at the end.

use super::secrets::redact_text;
use crate::reporter::{inert, within_columns};
use crate::support::progress::ERASE_LINE;
use std::io::{self, IsTerminal, Write};

const USUAL_COLUMNS: usize = 80;

#[derive(Default)]
pub struct StatusLine {
    is_drawn: bool,
}

impl StatusLine {
    pub fn is_seen(&self) -> bool {
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    pub fn draw(&mut self, text: String) {
        let columns = terminal_size::terminal_size_of(io::stderr()).map_or(USUAL_COLUMNS, |(width, _)| width.0.into());
        // A line that fills the last column may wrap, and then cannot be written over.
        write_over(&within_columns(&inert(&redact_text(text).replace('\t', " ")), columns.saturating_sub(1)));
        self.is_drawn = true;
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        if self.is_drawn {
            write_over("");
        }
    }
}

fn write_over(text: &str) {
    // A terminal that has gone needs no status.
    let _ = io::stderr().write_all(format!("{ERASE_LINE}{text}").as_bytes());
}
