//! From bytes to UTF-8.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

const UTF_16_LE_MARK: [u8; 2] = [0xff, 0xfe];

/// UTF-16 becomes UTF-8. Other bytes pass, since most lines are never read as text.
pub fn decoded<'a>(input: impl Read + 'a) -> impl Read + 'a {
    let input = Ends { input, first_bytes: Vec::new(), last_byte: None };
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Fails at the end of UTF-16 to which another program has added plain lines, since those were read as gibberish.
struct Ends<R> {
    input: R,
    first_bytes: Vec<u8>,
    last_byte: Option<u8>,
}

impl<R: Read> Read for Ends<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.first_bytes.extend(buffer[..count].iter().take(UTF_16_LE_MARK.len() - self.first_bytes.len()));
        let before = std::mem::replace(&mut self.last_byte, buffer[..count].last().copied());
        // A line of UTF-16 ends in a zero.
        if count == 0 && before == Some(b'\n') && self.first_bytes == UTF_16_LE_MARK {
            return Err(io::Error::other("it starts as UTF-16 and goes on in another encoding"));
        }
        Ok(count)
    }
}
