//! What differs between platforms when a command is wrapped: signals, exit codes and shared streams.

#[cfg(unix)]
mod unix {
    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::{SignalsInfo, exfiltrator::WithOrigin};
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, ExitStatus};

    pub struct Forwarder(Option<SignalsInfo<WithOrigin>>);

    impl Forwarder {
        /// Called before the child starts, so that no signal falls in between.
        pub fn listen() -> Self {
            Self(SignalsInfo::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2]).ok())
        }

        pub fn wait_for(self, child: &mut Child) -> io::Result<ExitStatus> {
            let Some(mut signals) = self.0 else { return child.wait() };
            let (handle, pid) = (signals.handle(), Pid::from_child(child));
            std::thread::spawn(move || {
                // What the terminal sends has reached the child already, since it is in our process group.
                let sent_to_us = signals.forever().filter(|origin| origin.process.is_some() || origin.signal == SIGHUP);
                for signal in sent_to_us.filter_map(|origin| Signal::from_named_raw(origin.signal)) {
                    // It fails only if the child has just ended.
                    let _ = kill_process(pid, signal);
                }
            });
            let status = child.wait();
            handle.close();
            status
        }
    }

    pub fn exit_code(status: ExitStatus) -> i32 {
        status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1)
    }

    pub fn streams_are_one() -> bool {
        let identity = |stat: rustix::fs::Stat| (stat.st_dev, stat.st_ino);
        rustix::fs::fstat(io::stdout())
            .map(identity)
            .is_ok_and(|out| rustix::fs::fstat(io::stderr()).map(identity) == Ok(out))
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
        status.code().unwrap_or(1)
    }

    pub fn streams_are_one() -> bool {
        false
    }
}

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;
