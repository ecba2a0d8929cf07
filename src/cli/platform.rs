//! What differs between platforms when a command is wrapped: signals, exit codes and shared streams.

/// The code of a command whose own is not known.
pub const UNKNOWN_FAILURE: i32 = 1;

#[cfg(unix)]
mod unix {
    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::{SignalsInfo, exfiltrator::WithOrigin};
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, ExitStatus};

    /// A shell reports a death by signal as this plus the signal's number.
    const SIGNAL_BASE: i32 = 128;

    /// Passes the signals that are sent to us on to the child. Without handlers it only waits.
    pub struct Forwarder(Option<SignalsInfo<WithOrigin>>);

    impl Forwarder {
        /// Called before the child starts, so that no signal falls in between.
        pub fn listen() -> Self {
            Self(SignalsInfo::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2]).ok())
        }

        pub fn wait_for(self, child: &mut Child) -> io::Result<ExitStatus> {
            let Some(mut signals) = self.0 else { return child.wait() };
            let handle = signals.handle();
            let pid = Pid::from_child(child);
            std::thread::spawn(move || {
                for origin in signals.forever() {
                    // What the terminal sends has reached the child already, since it is in our process group.
                    let is_for_us_alone = origin.process.is_some() || origin.signal == SIGHUP;
                    if is_for_us_alone && let Some(signal) = Signal::from_named_raw(origin.signal) {
                        // It fails only if the child has just ended.
                        let _ = kill_process(pid, signal);
                    }
                }
            });
            let status = child.wait();
            handle.close();
            status
        }
    }

    pub fn exit_code(status: ExitStatus) -> i32 {
        if let Some(signal) = status.signal() {
            return SIGNAL_BASE + signal;
        }
        status.code().unwrap_or(super::UNKNOWN_FAILURE)
    }

    /// Whether standard output and standard error are one file, pipe or terminal.
    pub fn streams_are_one() -> bool {
        let (Ok(out), Ok(err)) = (rustix::fs::fstat(io::stdout()), rustix::fs::fstat(io::stderr())) else {
            return false;
        };
        out.st_dev == err.st_dev && out.st_ino == err.st_ino
    }
}

#[cfg(not(unix))]
mod other {
    use std::process::{Child, ExitStatus};

    /// A Windows console sends Ctrl-C to the child itself.
    pub struct Forwarder;

    impl Forwarder {
        pub fn listen() -> Self {
            Self
        }

        pub fn wait_for(self, child: &mut Child) -> std::io::Result<ExitStatus> {
            child.wait()
        }
    }

    pub fn exit_code(status: ExitStatus) -> i32 {
        status.code().unwrap_or(super::UNKNOWN_FAILURE)
    }

    pub fn streams_are_one() -> bool {
        false
    }
}

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;
