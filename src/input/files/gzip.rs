//! gzip as its own tool reads it: any number of members, and the zeros with which tapes and uploads pad them.
//! flate2's `MultiGzDecoder` takes that padding for damage, as the test below shows.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};

const BUFFER_BYTES: usize = 32 << 10;

pub struct Decoder<R> {
    /// `None` after the last.
    member: Option<GzDecoder<BufReader<R>>>,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        Self { member: Some(GzDecoder::new(BufReader::with_capacity(BUFFER_BYTES, input))) }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let finished = self.member.take();
            if has_more {
                self.member = finished.map(|member| GzDecoder::new(member.into_inner()));
            }
        }
        Ok(0)
    }
}

/// Returns whether anything follows them.
fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = input.fill_buf()?;
        let zeros = bytes.iter().take_while(|byte| **byte == 0).count();
        if zeros == 0 {
            return Ok(!bytes.is_empty());
        }
        input.consume(zeros);
    }
}

#[cfg(test)]
mod tests {
    use super::Decoder;
    use flate2::read::{GzEncoder, MultiGzDecoder};
    use std::io::{Read, read_to_string};

    #[test]
    fn padding_that_flate2_refuses_is_passed_over() {
        let mut padded = Vec::new();
        GzEncoder::new(&b"a line\n"[..], flate2::Compression::fast()).read_to_end(&mut padded).unwrap();
        padded.resize(512, 0);
        assert!(read_to_string(MultiGzDecoder::new(&padded[..])).is_err());
        assert_eq!(read_to_string(Decoder::new(&padded[..])).unwrap(), "a line\n");
    }
}
