//! Runs a command on Unix. It stays in our process group and session, so job control and `/dev/tty` work as ever.

mod forwarder;
mod group;
mod signal;
mod streams;

pub use group::{Group, Interrupts};
pub use signal::Signal;

use super::ending::Ending;
use super::pumps::{Pipe, one_pipe};
use forwarder::{Forwarder, Listener};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

pub struct Running {
    child: Child,
    forwarder: Forwarder,
}

pub fn start(mut command: Command, is_quiet: bool) -> io::Result<(Running, Vec<Pipe>)> {
    let (pipes, terminals) =
        if is_quiet { (one_pipe(&mut command)?, Vec::new()) } else { streams::connect(&mut command)? };
    #[cfg(target_os = "linux")]
    share_our_death(&mut command);
    // Before the child starts, so that no signal falls in between.
    let listener = Listener::new();
    let child = command.spawn()?;
    let forwarder = listener.forward_to(&child, terminals);
    Ok((Running { child, forwarder }, pipes))
}

/// KILL cannot be forwarded, so the kernel is asked to.
#[cfg(target_os = "linux")]
fn share_our_death(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let ask = || {
        // A sandbox may refuse, which is no reason not to build.
        let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
        Ok(())
    };
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(ask) };
}

impl Running {
    pub fn wait(mut self) -> Ending {
        let status = self.child.wait();
        let request_to_stop = self.forwarder.finish();
        let Ok(status) = status else { return Ending::UNKNOWN };
        match (status.signal(), status.code(), request_to_stop) {
            (Some(number), _, _) => Ending::Killed(Signal(number)),
            (_, Some(code), Some(signal)) if code != 0 => Ending::Stopped(signal, code),
            (_, Some(code), _) => Ending::Exited(code),
            _ => Ending::UNKNOWN,
        }
    }
}
