//! A command that runs apart from the terminal, so that it can be stopped with all that it has started.

use super::Signal;
use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use rustix::process::{Pid, kill_process_group, test_kill_process_group};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// ninja needs it to stop its own commands, each of which has a group of its own.
const TIME_TO_STOP: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(10);

/// What is left of it is stopped when it is dropped.
pub struct Group(pub Child);

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        super::share_our_death(command);
        command.process_group(0).spawn().map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.0);
        // These calls fail once all have ended.
        let _ = kill_process_group(group, rustix::process::Signal::TERM);
        let asked = Instant::now();
        while test_kill_process_group(group).is_ok() && asked.elapsed() < TIME_TO_STOP {
            let _ = self.0.try_wait();
            std::thread::sleep(TICK);
        }
        let _ = kill_process_group(group, rustix::process::Signal::KILL);
        let _ = self.0.wait();
    }
}

/// Holds a request to stop back until we have tidied up.
pub struct Interrupts(Arc<AtomicUsize>);

impl Interrupts {
    pub fn hold_back() -> io::Result<Self> {
        let received = Arc::default();
        for number in [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|number| !Signal(*number).is_ignored()) {
            signal_hook::flag::register_usize(number, Arc::clone(&received), number as usize)?;
        }
        Ok(Self(received))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Relaxed) != 0
    }

    pub fn obey(&self) {
        Signal(self.0.load(Relaxed) as i32).die_of_it_if_request_to_stop();
    }
}
