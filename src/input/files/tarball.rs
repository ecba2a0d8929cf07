//! Tar archives, whose members can only be read one after another.

use super::refusal::is_refusal;
use super::unpack::{ByteStream, Unpacker};
use super::zip_archive::finish_damaged;
use crate::input::Visitor;
use crate::support::limits::ARCHIVE_MEMBERS;
use crate::support::text::file_name;
use anyhow::{Result, anyhow, ensure};
use std::io::{self, Read};

const MAGIC_OFFSET: usize = 257;

pub fn is_tar(head: &[u8]) -> bool {
    // POSIX's magic and GNU's. Each has a NUL, which the word in a log would not.
    head.get(MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(b"ustar\0") || rest.starts_with(b"ustar  \0"))
}

pub fn read<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    input: ByteStream,
    depth: usize,
) -> Result<Vec<Result<V::Output>>> {
    let mut archive = tar::Archive::new(input);
    let mut results = Vec::new();
    for (index, entry) in archive.entries()?.enumerate() {
        if index == ARCHIVE_MEMBERS {
            results.push(Err(anyhow!("{name}: only the first {ARCHIVE_MEMBERS} members of the archive were read")));
            break;
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if is_refusal(&error) => return Err(error.into()),
            Err(_) => return finish_damaged(unpacker, name, results),
        };
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let kind = entry.header().entry_type();
        // macOS stores each file's attributes beside it, as `._name`.
        if !(kind.is_file() || kind.is_gnu_sparse()) || file_name(&path).starts_with("._") {
            continue;
        }
        let member = Member { bytes_left: entry.size(), entry };
        // Only the holes of a sparse file make it larger than what has been counted already.
        let member: ByteStream =
            if kind.is_gnu_sparse() { Box::new(unpacker.expansion.unpacked(member)) } else { Box::new(member) };
        results.extend(unpacker.unpack_layer(&format!("{name}!{}", path.trim_start_matches("./")), member, depth));
        if unpacker.expansion.is_exceeded() {
            break;
        }
    }
    ensure!(!results.is_empty(), "the archive holds no files");
    Ok(results)
}

/// Fails if the archive ends within it, which the tar crate passes over in silence.
struct Member<R> {
    entry: R,
    bytes_left: u64,
}

impl<R: Read> Read for Member<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.entry.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.bytes_left > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.bytes_left = self.bytes_left.saturating_sub(count as u64);
        Ok(count)
    }
}
