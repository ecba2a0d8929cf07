//! Zip archives, such as the download of a GitHub Actions run.

use super::cut_zip;
use super::unpack::{ByteStream, Unpacker};
use crate::input::Visitor;
use crate::model::Unread;
use crate::support::limits::ARCHIVE_MEMBERS;
use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::io::{self, BufReader};
use tempfile::NamedTempFile;
use zip::ZipArchive;

/// What each member starts with, and so the archive too.
pub const MAGIC: &[u8; 4] = b"PK\x03\x04";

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
    let Ok(mut archive) = open() else { return cut_zip::read(unpacker, name, BufReader::new(spool.reopen()?), depth) };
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
