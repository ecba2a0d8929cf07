//! Writes one output to its path, whole or not at all.

use super::output::write_patiently;
use same_file::Handle;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// GitHub's runner names files in these, to which every command of a step adds its own lines.
const SHARED_FILE_VARIABLES: &[&str] = &["GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_ENV"];
/// Their entries stand for files that a process has open, as `/dev/fd/3` does.
const DESCRIPTOR_FOLDERS: &[&str] = &["/proc", "/dev/fd"];
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    survive_the_file_size_limit()?;
    let existing = match fs::metadata(path) {
        Ok(existing) => existing,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return rename_into_place(temporary_beside(&link_target(path))?, &link_target(path), bytes);
        }
        Err(error) => return Err(error),
    };
    if !existing.is_file() {
        // A pipe or a device keeps nothing that a failed write could spoil.
        return fs::write(path, bytes);
    }
    let file = File::options().write(true).open(path)?;
    let handle = Handle::from_file(file)?;
    let is_same = |other: io::Result<Handle>| other.is_ok_and(|other| other == handle);
    if is_same(Handle::stdout()) {
        return write_patiently(io::stdout().lock(), bytes);
    }
    if is_same(Handle::stderr()) {
        return write_patiently(io::stderr().lock(), bytes);
    }
    let target = link_target(path);
    let mut shared = SHARED_FILE_VARIABLES.iter().filter_map(std::env::var_os).map(PathBuf::from);
    if is_descriptor(&target) || shared.any(|shared| shared.is_file() && is_same(Handle::from_path(shared))) {
        return append(path, bytes);
    }
    // Windows replaces no file that is open.
    drop(handle);
    replace(&target, &existing, bytes)
}

/// By default the signal ends the process, which would leave the temporary file behind.
fn survive_the_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}

/// Where the symbolic links lead, whether or not a file is there.
fn link_target(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => break,
        }
    }
    path
}

fn is_descriptor(path: &Path) -> bool {
    let Ok(folder) = folder_of(path).canonicalize() else { return false };
    DESCRIPTOR_FOLDERS.iter().any(|descriptors| folder.starts_with(descriptors))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// With the permissions that any new file gets.
fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(".buildtriage-").make_in(folder_of(path), |name| File::create_new(name))
}

fn rename_into_place(mut temporary: tempfile::NamedTempFile, path: &Path, bytes: &[u8]) -> io::Result<()> {
    temporary.as_file_mut().write_all(bytes)?;
    temporary.persist(path)?;
    Ok(())
}

fn replace(path: &Path, existing: &Metadata, bytes: &[u8]) -> io::Result<()> {
    // A file may be writable in a folder that is not.
    let Ok(temporary) = temporary_beside(path) else { return overwrite(path, bytes) };
    if !can_stand_for(&temporary.as_file().metadata()?, existing) {
        return overwrite(path, bytes);
    }
    temporary.as_file().set_permissions(existing.permissions())?;
    match rename_into_place(temporary, path, bytes) {
        // The file is mounted by itself, as containers do it.
        Err(error) if error.kind() == io::ErrorKind::ResourceBusy => overwrite(path, bytes),
        outcome => outcome,
    }
}

/// A rename must not change the owner, or leave the old text under the file's other names.
#[cfg(unix)]
fn can_stand_for(new: &Metadata, old: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (new.uid(), new.gid()) == (old.uid(), old.gid()) && old.nlink() == 1
}

#[cfg(not(unix))]
fn can_stand_for(_: &Metadata, _: &Metadata) -> bool {
    true
}

/// Puts the old text back if the new one cannot be written. That needs no room, since nothing was cut off before.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let mut old = Vec::new();
    file.read_to_end(&mut old)?;
    let mut fill = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    };
    let outcome = fill(bytes);
    if outcome.is_err() {
        // The first error is the one to report.
        let _ = fill(&old);
    }
    outcome
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    let old_length = file.metadata()?.len();
    let outcome = file.write_all(bytes);
    if outcome.is_err() {
        // The first error is the one to report.
        let _ = file.set_len(old_length);
    }
    outcome
}
