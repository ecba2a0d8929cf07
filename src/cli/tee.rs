//! `--tee`: copies the input to standard output as it arrives.

use super::guarded;
use super::output::{Sharing, print};
use crate::input::Source;
use crate::model::Report;
use crate::triage::Triage;
use anyhow::Result;
use std::io::{self, Read};

/// Prints what is read through it.
struct Tee<R> {
    input: R,
    at_line_start: bool,
    /// After a write has failed, reading goes on without printing.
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
pub fn copy_and_diagnose(
    sources: &[Source],
    triage: Result<&Triage>,
    on_failed_copy: &mut dyn FnMut(anyhow::Error),
) -> (Vec<Result<Report>>, Sharing) {
    let mut results = Vec::new();
    let mut at_line_start = true;
    for source in sources {
        let input = match source.open() {
            Ok(input) => input,
            Err(error) => {
                results.push(Err(error));
                continue;
            }
        };
        let mut tee = Tee { input, at_line_start, failure: None };
        let name = source.name();
        if let Ok(triage) = &triage {
            results.extend(guarded(&name, || triage.diagnose_bytes(&name, &mut tee)));
        }
        if let Err(error) = io::copy(&mut tee, &mut io::sink()) {
            results.push(Err(anyhow::Error::new(error).context(name)));
        }
        if let Some(error) = tee.failure {
            on_failed_copy(error);
        }
        at_line_start = tee.at_line_start;
    }
    if let Err(error) = triage {
        results.push(Err(error));
    }
    (results, Sharing::AfterBuild { at_line_start })
}
