//! Gives the command a terminal where we have one, and a pipe elsewhere.

use crate::cli::run::pumps::{Pipe, StdStream};
use rustix::fs::{Mode, OFlags, fstat, open};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, OutputModes, tcgetattr, tcgetwinsize, tcsetattr, tcsetwinsize};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::process::Command;

/// A pseudo-terminal that stands in for the real one, so that the command keeps its colour and status line.
pub struct Terminal {
    real: OwnedFd,
    our_end: OwnedFd,
}

impl Terminal {
    /// Also returns the command's end. It fails if `real` is no terminal.
    fn like(real: BorrowedFd) -> io::Result<(Self, OwnedFd)> {
        let mut modes = tcgetattr(real)?;
        let our_end = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&our_end, FdFlags::CLOEXEC)?;
        grantpt(&our_end)?;
        unlockpt(&our_end)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let its_end = open(ptsname(&our_end, Vec::new())?, flags, Mode::empty())?;
        // The real terminal turns LF into CR LF, and once is enough.
        modes.output_modes.remove(OutputModes::OPOST);
        tcsetattr(&its_end, OptionalActions::Now, &modes)?;
        let terminal = Self { real: real.try_clone_to_owned()?, our_end };
        terminal.copy_size();
        Ok((terminal, its_end))
    }

    pub fn copy_size(&self) {
        // Without a size, programs assume one.
        let _ = tcgetwinsize(&self.real).and_then(|size| tcsetwinsize(&self.our_end, size));
    }
}

/// Sets the command's standard output and error, and returns our ends.
pub fn connect(command: &mut Command) -> io::Result<(Vec<Pipe>, Vec<Terminal>)> {
    let mut pipes: Vec<Pipe> = Vec::new();
    let mut terminals = Vec::new();
    let mut stand_in = |stream, real: BorrowedFd| -> io::Result<OwnedFd> {
        if let Ok((terminal, its_end)) = Terminal::like(real) {
            pipes.push((stream, Box::new(File::from(terminal.our_end.try_clone()?))));
            terminals.push(terminal);
            return Ok(its_end);
        }
        let (reader, writer) = io::pipe()?;
        pipes.push((stream, Box::new(reader)));
        Ok(writer.into())
    };
    let stdout = stand_in(StdStream::Stdout, io::stdout().as_fd())?;
    // One pipe keeps the order of the two streams where they end up in one place anyway.
    let stderr =
        if streams_are_one() { stdout.try_clone()? } else { stand_in(StdStream::Stderr, io::stderr().as_fd())? };
    command.stdout(stdout).stderr(stderr);
    Ok((pipes, terminals))
}

/// Whether standard output and standard error are one file, pipe or terminal.
fn streams_are_one() -> bool {
    let (Ok(out), Ok(err)) = (fstat(io::stdout()), fstat(io::stderr())) else { return false };
    out.st_dev == err.st_dev && out.st_ino == err.st_ino
}
