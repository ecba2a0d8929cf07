//! Zip archives, such as the download of a GitHub Actions run.

use super::unpack::{ByteStream, Unpacker};
use crate::input::Visitor;
use crate::model::Unread;
use crate::support::limits::ARCHIVE_MEMBERS;
use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read};
use tempfile::NamedTempFile;
use zip::ZipArchive;

/// What each member starts with, and so the archive too.
pub const MAGIC: &[u8; 4] = b"PK\x03\x04";

/// The zip format's numbers for the methods that can be read.
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
const BZIP2: u16 = 12;

/// Visits the members in parallel. One that cannot be read costs only its own result.
pub fn read<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    mut input: ByteStream,
    depth: usize,
) -> Result<Vec<Result<V::Output>>> {
    // The list of members is at the end, and the input may be a pipe.
    let mut spool = NamedTempFile::new().context("no temporary file for the archive")?;
    if let Err(error) = io::copy(&mut input, &mut spool)
        && error.kind() != io::ErrorKind::UnexpectedEof
    {
        return Err(error.into());
    }
    let open = || anyhow::Ok(ZipArchive::new(BufReader::new(spool.reopen()?))?);
    let Ok(mut archive) = open() else { return salvage(unpacker, name, BufReader::new(spool.reopen()?), depth) };
    ensure!(archive.len() <= ARCHIVE_MEMBERS, "the archive has more than {ARCHIVE_MEMBERS} members");
    let mut names = Vec::new();
    for index in 0..archive.len() {
        names.push(archive.by_index_raw(index)?.name()?.to_string());
    }
    let wanted = logs_among(&names);
    ensure!(!wanted.is_empty(), "the archive holds no files");

    let read_member = |archive: &mut Result<ZipArchive<_>>, index: &usize| {
        // The member that passed the limit has said so.
        if unpacker.expansion.is_exceeded() {
            return Vec::new();
        }
        let member_name = format!("{name}!{}", names[*index]);
        let archive = match archive {
            Ok(archive) => archive,
            Err(error) => return vec![Err(anyhow!("{member_name}: {error}"))],
        };
        match archive.by_index(*index) {
            Ok(member) => unpacker.unpack_layer(&member_name, Box::new(unpacker.expansion.unpacked(member)), depth),
            Err(error) => vec![Err(anyhow::Error::new(error).context(member_name))],
        }
    };
    // Each thread opens the archive for itself, since reading moves a position in the file.
    Ok(wanted.par_iter().map_init(open, read_member).flatten().collect())
}

/// GitHub stores each job twice: whole as `1_job.txt`, and by step in the folder `job`.
fn logs_among(names: &[String]) -> Vec<usize> {
    let jobs: HashSet<&str> = names.iter().filter_map(|name| job_of(name)).collect();
    let mut wanted = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let is_copy = name.split_once('/').is_some_and(|(folder, _)| jobs.contains(folder) || folder == "__MACOSX");
        if !is_copy && !name.ends_with('/') {
            wanted.push(index);
        }
    }
    wanted
}

/// `job` for `1_job.txt`.
fn job_of(name: &str) -> Option<&str> {
    let (number, job) = name.strip_suffix(".txt")?.split_once('_')?;
    if number.parse::<i32>().is_ok() { Some(job) } else { None }
}

/// Without the list at the end, members are found by their own headers. The zip crate cannot do
/// that for members whose size follows their data, which is how CI systems stream them.
fn salvage<V: Visitor>(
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

/// The results of the members that were read before the damage, of which the last has the rest as unread.
pub fn finish_damaged<V: Visitor>(
    unpacker: &Unpacker<V>,
    name: &str,
    mut results: Vec<Result<V::Output>>,
) -> Result<Vec<Result<V::Output>>> {
    let Some(last) = results.iter_mut().flatten().last() else {
        bail!("the archive is cut off or damaged, and no log in it can be read")
    };
    let reason = "the archive is cut off or damaged; later members may be missing";
    unpacker.visitor.warn(last, reason);
    unpacker.visitor.leave_unread(last, Unread { input: name.to_owned(), reason: reason.to_owned() });
    Ok(results)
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
