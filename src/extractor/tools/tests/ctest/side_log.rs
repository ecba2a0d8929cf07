//! `LastTest.log`, in which ctest keeps what its tests printed.

use super::rerun::Test;
use super::{TestRun, seconds_at_end};
use crate::model::Finding;
use crate::rerun::side_log::{Printed, SideLog, is_bare};

const END_OF_OUTPUT: &str = "<end of output>";

impl SideLog for Test {
    fn path(&self, finding: &Finding) -> Option<&'static str> {
        (self.has_run && is_bare(finding)).then_some("Testing/Temporary/LastTest.log")
    }

    /// The file must have the same tests as the console, each with the same result and duration.
    fn output<'f>(&self, finding: &Finding, file: &[&'f str]) -> Option<Printed<'f>> {
        let wanted = &finding.tests.first()?.name;
        let logged = TestRun::default();
        let mut output = None;
        let mut at = 0;
        let next =
            |from: usize, is_it: fn(&str) -> bool| Some(from + file.get(from..)?.iter().position(|line| is_it(line))?);
        while let Some(heading) = next(at, |line| name_in_heading(line).is_some()) {
            let name = name_in_heading(file[heading])?;
            let start = next(heading, |line| line == "Output:")? + 2;
            let end = next(start, |line| line.ends_with(END_OF_OUTPUT))?;
            let has_failed = file.get(end + 3)?.starts_with("Test Fail");
            logged.add(name, has_failed, seconds_at_end(file[end + 1])?);
            if has_failed && name == wanted {
                output = Some((start, end));
            }
            at = end;
        }
        let (start, end) = output.filter(|_| logged.is_same(&self.run))?;
        let lines = file[start..=end].iter().map(|line| line.strip_suffix(END_OF_OUTPUT).unwrap_or(line)).collect();
        Some(Printed { lines_above: start as u64, lines })
    }
}

/// The name in `1/2 Test: cart`.
fn name_in_heading(line: &str) -> Option<&str> {
    let (counter, name) = line.split_once(" Test: ")?;
    counter.split_once('/').filter(|(number, _)| number.parse::<u32>().is_ok()).map(|_| name)
}
