//! Reads a log that is pasted into the terminal.

use std::io::{self, Read};

/// A terminal's line mode cuts lines at a few thousand bytes, so it is turned off while we read.
#[cfg(unix)]
pub fn read() -> io::Result<Vec<u8>> {
    use rustix::termios::{InputModes, LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

    let stdin = io::stdin();
    let saved = tcgetattr(&stdin)?;
    let mut unbuffered = saved.clone();
    // Ctrl-C is read as a byte too, so that the terminal is always put back.
    unbuffered.local_modes.remove(LocalModes::ICANON | LocalModes::ISIG | LocalModes::IEXTEN | LocalModes::ECHO);
    unbuffered.input_modes.remove(InputModes::IXON | InputModes::ICRNL);
    unbuffered.special_codes[SpecialCodeIndex::VMIN] = 1;
    unbuffered.special_codes[SpecialCodeIndex::VTIME] = 0;
    tcsetattr(&stdin, OptionalActions::Now, &unbuffered)?;
    eprintln!("Paste the log or the mail, then press Ctrl-D. Ctrl-C cancels.");
    let pasted = until_control_key(&mut stdin.lock());
    tcsetattr(&stdin, OptionalActions::Now, &saved)?;
    eprint!("\r\x1b[K");
    pasted
}

/// Shows a count in place of the text, which would scroll the screen away and could hold escape sequences.
#[cfg(unix)]
fn until_control_key(terminal: &mut io::StdinLock) -> io::Result<Vec<u8>> {
    const CTRL_C: u8 = 3;
    const CTRL_D: u8 = 4;
    // As large as standard input's own buffer, so that no bytes wait there unseen.
    const CHUNK_BYTES: usize = 8 << 10;

    let mut pasted = Vec::new();
    let mut chunk = [0; CHUNK_BYTES];
    let mut lines = 0;
    let mut lines_shown = 0;
    let mut after_return = false;
    loop {
        let count = terminal.read(&mut chunk)?;
        for byte in &chunk[..count] {
            match *byte {
                CTRL_C => return Err(io::Error::other("cancelled")),
                CTRL_D => return Ok(pasted),
                // Terminals send a pasted line end as CR, LF or both.
                b'\n' if after_return => {}
                b'\n' | b'\r' => {
                    pasted.push(b'\n');
                    lines += 1;
                }
                other => pasted.push(other),
            }
            after_return = *byte == b'\r';
        }
        if count == 0 {
            return Ok(pasted);
        }
        if lines > lines_shown && rustix::io::ioctl_fionread(&*terminal)? == 0 {
            eprint!("\r{} so far", crate::support::text::counted(lines, "line"));
            lines_shown = lines;
        }
    }
}

#[cfg(not(unix))]
pub fn read() -> io::Result<Vec<u8>> {
    eprintln!("Paste the log or the mail, then press Ctrl-Z and Enter on a line of its own.");
    let mut pasted = Vec::new();
    io::stdin().read_to_end(&mut pasted)?;
    Ok(pasted)
}
