//! `--tee`: copies the input to standard output as it arrives.

use super::guarded;
use super::output::{Sharing, print};
use crate::input::{Outcomes, Source};
use crate::triage::Triage;
use std::io::{self, Read};

struct Tee<R> {
    input: R,
    at_line_start: bool,
    failure: Option<anyhow::Error>,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        if count > 0 && self.failure.is_none() {
            self.at_line_start = buffer[count - 1] == b'\n';
            self.failure = print(&buffer[..count]).err();
        }
        Ok(count)
    }
}

/// The input is copied to its end whatever becomes of the diagnosis, so the build never meets a closed pipe.
pub fn copy_and_diagnose(sources: &[Source], triage: anyhow::Result<Triage>) -> (Outcomes, Sharing) {
    let mut outcomes = Outcomes::new();
    let mut at_line_start = true;
    for source in sources {
        let Ok(input) = source.open().map_err(|error| outcomes.push(Err(error))) else { continue };
        let mut tee = Tee { input, at_line_start, failure: None };
        let name = source.name();
        outcomes.extend(triage.iter().flat_map(|triage| guarded(&name, || triage.stream(&name, &mut tee))));
        let unread = io::copy(&mut tee, &mut io::sink()).err().map(|error| anyhow::Error::new(error).context(name));
        outcomes.extend(unread.into_iter().chain(tee.failure).map(Err));
        at_line_start = tee.at_line_start;
    }
    outcomes.extend(triage.err().map(Err));
    (outcomes, Sharing::AfterBuild { at_line_start })
}
