//! Streams the text that a format holds, as its reader makes it piece by piece.

use std::io::{self, Cursor, Read};

/// The reader of a format that has a log inside.
pub trait Rewrite {
    /// Adds the next piece of text, which may be empty. Returns false at the end.
    fn next_piece(&mut self, text: &mut Vec<u8>) -> io::Result<bool>;
}

pub struct Rewritten<F> {
    format: F,
    piece: Cursor<Vec<u8>>,
    /// How the format ended. It is told after the last piece.
    ending: Option<io::Result<()>>,
}

impl<F: Rewrite> Rewritten<F> {
    pub fn new(format: F) -> Self {
        Self { format, piece: Cursor::default(), ending: None }
    }
}

impl<F: Rewrite> Read for Rewritten<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.piece.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if let Some(ending) = &mut self.ending {
                return std::mem::replace(ending, Ok(())).map(|()| 0);
            }
            self.piece.set_position(0);
            self.piece.get_mut().clear();
            match self.format.next_piece(self.piece.get_mut()) {
                Ok(true) => {}
                outcome => self.ending = Some(outcome.map(drop)),
            }
        }
    }
}

/// Adds lines that share one line of the input. A lone CR ends a line without changing its number.
pub fn push_on_one_line(lines: &[u8], text: &mut Vec<u8>) {
    text.extend(lines.iter().map(|byte| if *byte == b'\n' { b'\r' } else { *byte }));
}
