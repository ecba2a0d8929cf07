//! What a signal means for the command that it ends.

use libc::{
    SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGKILL, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGXCPU, SIGXFSZ,
};
use rustix::process::{Resource, Rlimit, setrlimit};
use signal_hook::low_level::{emulate_default_handler, signal_name};
use std::fmt;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Signal(pub(super) i32);

impl Signal {
    pub fn number(self) -> i32 {
        self.0
    }

    pub fn is_request_to_stop(self) -> bool {
        matches!(self.0, SIGHUP | SIGINT | SIGQUIT | SIGTERM)
    }

    /// A program that aborts has most often just said why.
    pub fn follows_last_words(self) -> bool {
        self.0 == SIGABRT
    }

    pub fn hint(self) -> Option<&'static str> {
        match self.0 {
            SIGHUP => Some("its terminal or connection was closed"),
            SIGTERM => Some("the signal most often comes from a time limit, a cancelled job or a shutdown"),
            SIGKILL => Some("the signal most often comes when memory or time has run out"),
            SIGPIPE => Some("whatever read its output had stopped reading"),
            _ => None,
        }
    }

    /// A shell leaves a loop only if its command dies of the signal. After a crash it would report ours.
    pub fn die_of_it_if_request_to_stop(self) {
        if self.is_request_to_stop() {
            // Our core would replace the command's. If either call fails, the exit code says as much.
            let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
            let _ = emulate_default_handler(self.0);
        }
    }

    /// As under `nohup`. A handler of ours would undo that for the command.
    pub(super) fn is_ignored(self) -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(self.0, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(name) = signal_name(self.0) else { return write!(out, "signal {}", self.0) };
        let meaning = match self.0 {
            SIGINT => "interrupt",
            SIGSEGV => "segmentation fault",
            SIGBUS => "bus error",
            SIGILL => "illegal instruction",
            SIGFPE => "arithmetic error",
            SIGXCPU => "limit on CPU time",
            SIGXFSZ => "limit on file size",
            _ => return out.write_str(name),
        };
        write!(out, "{name} ({meaning})")
    }
}
