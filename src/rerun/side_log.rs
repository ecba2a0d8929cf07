//! The file in which a test driver keeps what its tests printed, beside the console.

use crate::model::Finding;

/// A failed test whose driver has such a file.
pub trait SideLog {
    /// Its path within the build folder, if it may hold a reason that the console lacks.
    fn path(&self, finding: &Finding) -> Option<&'static str>;

    /// What the test printed. Nothing, if the file is from another run.
    fn output<'f>(&self, finding: &Finding, file: &[&'f str]) -> Option<Printed<'f>>;
}

pub struct Printed<'f> {
    /// How many lines of the file stand before these.
    pub lines_above: u64,
    /// The driver's own headings among them are blank.
    pub lines: Vec<&'f str>,
}

/// Whether the console has only the line with the test's result.
pub fn is_bare(finding: &Finding) -> bool {
    finding.location.is_none() && finding.key_lines().count() == 1
}
