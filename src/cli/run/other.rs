//! Runs a command where there are no signals. A Windows console sends Ctrl-C to the command itself.

use super::ending::Ending;
use super::pumps::{Pipe, StdStream, one_pipe};
use std::process::{Child, Command};
use std::{fmt, io};

pub struct Running(Child);

pub fn start(mut command: Command, is_quiet: bool) -> io::Result<(Running, Vec<Pipe>)> {
    if is_quiet {
        let pipes = one_pipe(&mut command)?;
        return Ok((Running(command.spawn()?), pipes));
    }
    let (stdout, stdout_writer) = io::pipe()?;
    let (stderr, stderr_writer) = io::pipe()?;
    let child = command.stdout(stdout_writer).stderr(stderr_writer).spawn()?;
    Ok((Running(child), vec![(StdStream::Stdout, Box::new(stdout)), (StdStream::Stderr, Box::new(stderr))]))
}

impl Running {
    pub fn wait(mut self) -> Ending {
        self.0.wait().ok().and_then(|status| status.code()).map_or(Ending::UNKNOWN, Ending::Exited)
    }
}

/// It is stopped when it is dropped, but what it has started is not.
pub struct Group(pub Child);

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It fails if the command has ended.
        let _ = self.0.kill();
    }
}

/// Ctrl-C ends us at once.
pub struct Interrupts;

impl Interrupts {
    pub fn hold_back() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn has_come(&self) -> bool {
        false
    }

    pub fn obey(&self) {}
}

/// There is none.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Signal {}

impl Signal {
    pub fn number(self) -> i32 {
        match self {}
    }

    pub fn is_request_to_stop(self) -> bool {
        match self {}
    }

    pub fn follows_last_words(self) -> bool {
        match self {}
    }

    pub fn hint(self) -> Option<&'static str> {
        match self {}
    }

    pub fn die_of_it_if_request_to_stop(self) {}
}

impl fmt::Display for Signal {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        match *self {}
    }
}
