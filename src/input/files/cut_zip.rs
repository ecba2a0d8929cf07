//! Reads what is left of a zip that has lost its end, and with it the list of its members.
//!
//! CI systems stream their zips, so a member's size follows its data. The zip crate refuses such a member unless it has
//! the list, as the test below shows.

use super::unpack::{ByteStream, Unpacker};
use super::zip_archive::{MAGIC, finish_damaged};
use crate::input::Visitor;
use crate::support::limits::ARCHIVE_MEMBERS;
use anyhow::{Result, anyhow};
use std::io::{self, BufRead, Read};

/// The zip format's numbers for the methods that can be read.
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
const BZIP2: u16 = 12;

/// Finds the members by their own headers.
pub fn read<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    mut input: impl BufRead,
    depth: usize,
) -> Result<Vec<Result<V::Output>>> {
    let mut results = Vec::new();
    while results.len() < ARCHIVE_MEMBERS && !unpacker.expansion.is_exceeded() {
        let Some(header) = MemberHeader::find_next(&mut input) else { break };
        let mut member_name = Vec::new();
        input.by_ref().take(header.name_bytes.into()).read_to_end(&mut member_name)?;
        io::copy(&mut input.by_ref().take(header.extra_bytes.into()), &mut io::sink())?;
        if member_name.ends_with(b"/") {
            continue;
        }
        let member_name = format!("{name}!{}", String::from_utf8_lossy(&member_name));
        let member: ByteStream = match header.method {
            DEFLATED => Box::new(flate2::bufread::DeflateDecoder::new(&mut input)),
            BZIP2 => Box::new(bzip2::bufread::BzDecoder::new(&mut input)),
            STORED => Box::new(input.by_ref().take(header.packed_bytes.into())),
            method => {
                results.push(Err(anyhow!("{member_name}: it is packed with method {method}, which cannot be read")));
                continue;
            }
        };
        results.extend(unpacker.unpack_layer(&member_name, Box::new(unpacker.expansion.unpacked(member)), depth));
    }
    finish_damaged(unpacker, name, results)
}

/// The fields of a zip's "local file header" that lead to the member's data.
struct MemberHeader {
    method: u16,
    packed_bytes: u32,
    name_bytes: u16,
    extra_bytes: u16,
}

impl MemberHeader {
    /// After the magic, and before the name.
    const BYTES: usize = 26;

    /// Leaves the input at the member's name.
    fn find_next(input: &mut impl BufRead) -> Option<Self> {
        let mut recent = [0; MAGIC.len()];
        while recent != *MAGIC {
            recent.rotate_left(1);
            input.read_exact(&mut recent[MAGIC.len() - 1..]).ok()?;
        }
        let mut bytes = [0; Self::BYTES];
        input.read_exact(&mut bytes).ok()?;
        // The offsets are the format's.
        Some(Self {
            method: u16::from_le_bytes([bytes[4], bytes[5]]),
            packed_bytes: u32::from_le_bytes([bytes[14], bytes[15], bytes[16], bytes[17]]),
            name_bytes: u16::from_le_bytes([bytes[22], bytes[23]]),
            extra_bytes: u16::from_le_bytes([bytes[24], bytes[25]]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{DEFLATED, MemberHeader};
    use std::io::Write;
    use zip::write::SimpleFileOptions;

    #[test]
    fn a_streamed_member_that_the_zip_crate_refuses_is_found() {
        let mut writer = zip::ZipWriter::new_stream(Vec::new());
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
        writer.start_file("build.log", options).unwrap();
        writer.write_all(b"a line\n").unwrap();
        let archive = writer.finish().unwrap().into_inner();

        assert!(zip::read::read_zipfile_from_stream(&mut &archive[..]).is_err());
        let header = MemberHeader::find_next(&mut &archive[..]).unwrap();
        assert_eq!((header.method, usize::from(header.name_bytes)), (DEFLATED, "build.log".len()));
    }
}
