//! Passes on the signals that were sent to us alone, so that the command gets each one once.

use super::Signal;
use super::streams::Terminal;
use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use rustix::process::{Pid, getpgid, getpgrp, kill_process};
use signal_hook::iterator::{Handle, SignalsInfo, exfiltrator::WithOrigin};
use signal_hook::low_level::siginfo::Origin;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const FORWARDED: [i32; 8] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH];
/// A command that fails later than this has survived the request, and fails for a reason of its own.
const TIME_TO_STOP: Duration = Duration::from_secs(30);
/// The signal that ended the command may reach us late, or twice. That must not cost the diagnosis.
const ECHO_TIME: Duration = Duration::from_secs(1);

type Signals = SignalsInfo<WithOrigin>;

/// Without handlers, nothing is forwarded.
pub struct Listener {
    signals: Option<Signals>,
    witness: Option<Witness>,
}

/// Ends the forwarding, and receives the last request to stop.
pub struct Forwarder(Option<(Handle, Receiver<Option<Signal>>)>);

fn listen() -> Option<Signals> {
    Signals::new(FORWARDED.into_iter().filter(|number| !Signal(*number).is_ignored())).ok()
}

impl Listener {
    pub fn new() -> Self {
        if Signal(SIGCHLD).is_ignored() {
            // SAFETY: no handler is installed. While the signal is ignored, a child's status is thrown away.
            unsafe { libc::signal(SIGCHLD, libc::SIG_DFL) };
        }
        Self { signals: listen(), witness: Witness::start() }
    }

    pub fn forward_to(self, child: &Child, terminals: Vec<Terminal>) -> Forwarder {
        let Some(mut signals) = self.signals else { return Forwarder(None) };
        let handle = signals.handle();
        let (sender, receiver) = channel();
        let mut target =
            Target { pid: Pid::from_child(child), terminals, witness: self.witness, group_signals: Vec::new() };
        std::thread::spawn(move || {
            let mut last_request = None;
            let mut note = |number| {
                if Signal(number).is_request_to_stop() {
                    last_request = Some((Signal(number), Instant::now()));
                }
            };
            for origin in signals.forever() {
                note(origin.signal);
                target.forward(&origin);
            }
            // The child may have ended of a signal before we came to it.
            signals.pending().for_each(|origin| note(origin.signal));
            target.witness.and_then(Witness::dismiss).into_iter().for_each(note);
            let request = last_request.filter(|(_, time)| time.elapsed() < TIME_TO_STOP).map(|(signal, _)| signal);
            let _ = sender.send(request);
            obey_requests_to_stop();
        });
        Forwarder(Some((handle, receiver)))
    }
}

impl Forwarder {
    /// For when the child has ended. Returns the request to stop that it may have ended of.
    pub fn finish(self) -> Option<Signal> {
        let (handle, receiver) = self.0?;
        handle.close();
        receiver.recv().ok()?
    }
}

/// Once the command is gone, a signal is for us: the diagnosis may be slow, or its reader stuck.
fn obey_requests_to_stop() {
    std::thread::sleep(ECHO_TIME);
    let Some(mut signals) = listen() else { return };
    for origin in signals.forever() {
        Signal(origin.signal).die_of_it_if_request_to_stop();
    }
}

struct Target {
    pid: Pid,
    terminals: Vec<Terminal>,
    witness: Option<Witness>,
    /// What witnesses died of and when, until that signal is handled. A later one may reach us before it.
    group_signals: Vec<(i32, Instant)>,
}

impl Target {
    fn forward(&mut self, origin: &Origin) {
        if origin.signal == SIGWINCH {
            // The command has had the signal too, but perhaps before its terminal had the new size.
            self.terminals.iter().for_each(Terminal::copy_size);
        } else if self.was_for_group(origin) && getpgid(Some(self.pid)) == Ok(getpgrp()) {
            return;
        }
        if let Some(signal) = rustix::process::Signal::from_named_raw(origin.signal) {
            // It fails only if the child has just ended.
            let _ = kill_process(self.pid, signal);
        }
    }

    fn was_for_group(&mut self, origin: &Origin) -> bool {
        let witness = std::mem::replace(&mut self.witness, Witness::start());
        let is_from_keyboard = origin.process.is_none() && matches!(origin.signal, SIGINT | SIGQUIT);
        // Two signals may reach us as one, and what is left of them must not swallow a later one.
        self.group_signals.retain(|(_, time)| time.elapsed() < ECHO_TIME);
        self.group_signals.extend(witness.and_then(Witness::dismiss).map(|signal| (signal, Instant::now())));
        let position = self.group_signals.iter().position(|(signal, _)| *signal == origin.signal);
        position.map(|position| self.group_signals.remove(position)).is_some() || is_from_keyboard
    }
}

/// An idle process in our group. Nothing in a signal says whether it went to the whole group, but this one's death does.
struct Witness(Child);

impl Witness {
    fn start() -> Option<Self> {
        let mut command = Command::new("/bin/sh");
        // It ends with its input, so also when we do.
        command.args(["-c", "ulimit -c 0; read line"]).env_clear();
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Self)
    }

    /// Closes its input, and returns the signal that it had died of.
    fn dismiss(mut self) -> Option<i32> {
        self.0.wait().ok()?.signal()
    }
}
