//! Reads a command's output once: for its findings, its length, its new warnings and the copy that is kept.

use super::kept::KeptRun;
use super::warnings::NewWarnings;
use crate::cli::guarded;
use crate::input::Log;
use crate::model::{Report, Verdict};
use crate::triage::Triage;
use crate::triage::scan::scan;
use anyhow::Result;
use std::io::{self, Read};

pub struct Reading {
    /// It is not explained yet.
    pub report: Result<Report>,
    pub lines: u64,
}

impl Reading {
    pub fn of(report: Report) -> Self {
        Self { report: Ok(report), lines: 0 }
    }
}

/// It reads to the end, whatever becomes of the diagnosis.
pub fn read(
    output: impl Read,
    kept: Option<&mut KeptRun>,
    name: &str,
    verdict: impl FnOnce() -> Verdict,
    triage: &Triage,
) -> Reading {
    let mut watched =
        Watched { output, lines: 0, kept, warnings: triage.explainer.change().map(NewWarnings::in_lines_of) };
    let mut report =
        guarded(name, || vec![scan(Log::of_command(name, &mut watched, verdict), &triage.scan_options)]).remove(0);
    // An error would have reached the report.
    let _ = io::copy(&mut watched, &mut io::sink());
    if let Some((report, warnings)) = report.as_mut().ok().zip(watched.warnings)
        && report.verdict == Verdict::Passed
    {
        report.new_warnings = warnings.found;
    }
    Reading { report, lines: watched.lines }
}

struct Watched<'w, R> {
    output: R,
    lines: u64,
    kept: Option<&'w mut KeptRun>,
    warnings: Option<NewWarnings<'w>>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.output.read(buffer)?;
        let bytes = &buffer[..count];
        self.lines += memchr::memchr_iter(b'\n', bytes).count() as u64;
        if let Some(kept) = &mut self.kept {
            kept.add(bytes);
        }
        if let Some(warnings) = &mut self.warnings {
            warnings.add(bytes);
        }
        Ok(count)
    }
}
