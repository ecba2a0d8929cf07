//! Zip archives, such as the download of a GitHub Actions run.

use super::unpack::Stream;
use super::{Outcomes, Unpacker};
use crate::limits::ARCHIVE_MEMBERS;
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use std::io::{self, BufRead, BufReader, Read};
use tempfile::NamedTempFile;
use zip::ZipArchive;

pub(super) fn read(unpacker: &Unpacker, name: &str, mut input: Stream, depth: usize) -> Result<Outcomes> {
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
    let names: Vec<String> = (0..archive.len())
        .map(|index| anyhow::Ok(archive.by_index_raw(index)?.name()?.to_string()))
        .collect::<Result<_>>()?;
    let wanted = logs_among(&names);
    ensure!(!wanted.is_empty(), "the archive holds no files");
    let read_member = |archive: &mut Result<ZipArchive<_>>, index: &usize| -> Outcomes {
        let member_name = format!("{name}!{}", names[*index]);
        match archive.as_mut().map(|archive| archive.by_index(*index)) {
            _ if unpacker.expansion.is_exceeded() => Vec::new(),
            Ok(Ok(member)) => unpacker.unpack_layer(&member_name, Box::new(unpacker.expansion.unpacked(member)), depth),
            Ok(Err(error)) => vec![Err(anyhow::Error::new(error).context(member_name))],
            Err(error) => vec![Err(anyhow::anyhow!("{member_name}: {error}"))],
        }
    };
    Ok(wanted.par_iter().map_init(open, read_member).flatten().collect())
}

/// GitHub stores each job twice: whole as `1_job.txt`, and by step in the folder `job`.
fn logs_among(names: &[String]) -> Vec<usize> {
    let job_of = |name: &String| {
        Some(
            name.strip_suffix(".txt")?
                .split_once('_')
                .filter(|(number, _)| number.parse::<i32>().is_ok())?
                .1
                .to_owned(),
        )
    };
    let jobs: std::collections::HashSet<String> = names.iter().filter_map(job_of).collect();
    let is_copy =
        |name: &str| name.split_once('/').is_some_and(|(folder, _)| jobs.contains(folder) || folder == "__MACOSX");
    (0..names.len()).filter(|index| !names[*index].ends_with('/') && !is_copy(&names[*index])).collect()
}

/// Without the list at the end, members are found by their own headers. The zip crate cannot do
/// that for members whose size follows their data, which is how CI systems stream them.
fn salvage(unpacker: &Unpacker, name: &str, mut input: impl BufRead, depth: usize) -> Result<Outcomes> {
    let mut outcomes = Outcomes::new();
    let mut header = [0; 26];
    while outcomes.len() < ARCHIVE_MEMBERS
        && skip_to_member(&mut input)
        && input.read_exact(&mut header).is_ok()
        && !unpacker.expansion.is_exceeded()
    {
        let number = |at: usize, bytes: usize| {
            header[at..at + bytes].iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte))
        };
        let (method, packed_size, name_size, extra_size) = (number(4, 2), number(14, 4), number(22, 2), number(24, 2));
        let mut member_name = Vec::new();
        input.by_ref().take(name_size).read_to_end(&mut member_name)?;
        io::copy(&mut input.by_ref().take(extra_size), &mut io::sink())?;
        let member: Stream = match method {
            _ if member_name.ends_with(b"/") => continue,
            8 => Box::new(flate2::bufread::DeflateDecoder::new(&mut input)),
            0 => Box::new(input.by_ref().take(packed_size)),
            _ => continue,
        };
        let member_name = format!("{name}!{}", String::from_utf8_lossy(&member_name));
        outcomes.extend(unpacker.unpack_layer(&member_name, Box::new(unpacker.expansion.unpacked(member)), depth));
    }
    let Some(last) = outcomes.iter_mut().flatten().last() else {
        bail!("the archive is cut off or damaged, and no log in it can be read")
    };
    last.warnings.push("the archive is cut off or damaged; later members may be missing".into());
    Ok(outcomes)
}

fn skip_to_member(input: &mut impl BufRead) -> bool {
    let mut recent = 0u32;
    input.bytes().map_while(Result::ok).any(|byte| {
        recent = recent << 8 | u32::from(byte);
        recent == u32::from_be_bytes(*b"PK\x03\x04")
    })
}
