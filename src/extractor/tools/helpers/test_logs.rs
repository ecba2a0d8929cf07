//! The files in which ctest and Meson keep what their tests printed.

use crate::extractor::tools::build::meson::rerun::Test as MesonTest;
use crate::extractor::tools::tests::ctest::rerun::Test as CtestTest;
use crate::extractor::tools::tests::ctest::{TestRun, seconds_at_end};
use crate::model::Finding;

/// A test's output in the form that its driver would have printed it.
pub struct Replay {
    pub text: String,
    /// How many of its lines stand before the output.
    pub heading_lines: u64,
    /// How many lines of the file do.
    pub lines_above: u64,
}

/// The file, within the build folder, that may hold the reason which the console lacks for this failed test.
pub fn file_for(finding: &Finding) -> Option<&'static str> {
    let is_bare = finding.location.is_none() && finding.evidence.len() == 1;
    let rerun = finding.rerun.as_ref()?;
    if let Some(CtestTest { has_run, .. }) = rerun.subject_as() {
        return (*has_run && is_bare).then_some("Testing/Temporary/LastTest.log");
    }
    let MesonTest { is_output_cut, .. } = rerun.subject_as()?;
    (is_bare || *is_output_cut).then_some("meson-logs/testlog.txt")
}

/// Nothing if the file is from another run.
pub fn replay(finding: &Finding, file: &[&str]) -> Option<Replay> {
    let (name, result_line) = (&finding.tests.first()?.name, &finding.evidence.first()?.text);
    let rerun = finding.rerun.as_ref()?;
    if let Some(CtestTest { run, .. }) = rerun.subject_as() {
        return ctest(file, name, result_line, run);
    }
    meson(file, name, result_line, &rerun.subject_as::<MesonTest>()?.command)
}

/// The file must have the same tests as the console, each with the same result and duration.
fn ctest(file: &[&str], wanted: &str, result_line: &str, run: &TestRun) -> Option<Replay> {
    let logged = TestRun::default();
    let mut output = None;
    let mut at = 0;
    let next =
        |from: usize, is_it: fn(&str) -> bool| Some(from + file.get(from..)?.iter().position(|line| is_it(line))?);
    while let Some(heading) = next(at, |line| ctest_heading(line).is_some()) {
        let name = ctest_heading(file[heading])?;
        let start = next(heading, |line| line == "Output:")? + 2;
        let end = next(start, |line| line.ends_with("<end of output>"))?;
        let has_failed = file.get(end + 3)?.starts_with("Test Fail");
        logged.add(name, has_failed, seconds_at_end(file[end + 1])?);
        if has_failed && name == wanted {
            output = Some((start, end));
        }
        at = end;
    }
    let (start, end) = output.filter(|_| logged.is_same(run))?;
    let printed = file[start..=end].join("\n");
    let text = format!("{result_line}\n{}\n", printed.strip_suffix("<end of output>")?);
    Some(Replay { text, heading_lines: 1, lines_above: start as u64 })
}

/// The name in `1/2 Test: cart`.
fn ctest_heading(line: &str) -> Option<&str> {
    let (counter, name) = line.split_once(" Test: ")?;
    counter.split_once('/').filter(|(number, _)| number.parse::<u32>().is_ok()).map(|_| name)
}

/// The file's summary must have the console's line, with its place, result and duration. The command must be the same
/// too, which holds a number that Meson draws anew for each run.
fn meson(file: &[&str], wanted: &str, result_line: &str, command: &str) -> Option<Replay> {
    file.iter().find(|line| line.split_whitespace().eq(result_line.split_whitespace()))?;
    let field = |line: &str, name: &str| line.strip_prefix(name).map(|value| value.trim().to_owned());
    let heading = file.iter().position(|line| field(line, "test:").is_some_and(|name| name == wanted))?;
    let command_line = heading + file[heading..].iter().position(|line| line.starts_with("command:"))?;
    if !command.is_empty() && field(file[command_line], "command:")? != command {
        return None;
    }
    let mut text = format!("{result_line}\n―――― ✀  ――――\n");
    let is_end = |line: &str| line.len() == RULE_WIDTH && line.bytes().all(|byte| byte == b'=');
    for line in file[command_line + 1..].iter().take_while(|line| !is_end(line)) {
        let is_heading = line.len() == RULE_WIDTH && matches!(line.trim_matches('-'), " stdout " | " stderr ");
        text += if is_heading { "stdout:" } else { line };
        text.push('\n');
    }
    text += "――――\n";
    Some(Replay { text, heading_lines: 2, lines_above: command_line as u64 + 1 })
}

const RULE_WIDTH: usize = 78;
