//! Reports that an earlier run wrote as JSON.

mod schema_1;

use crate::model::{Diagnosis, Report, SCHEMA, Unread};
use anyhow::{Context, Result, ensure};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// The error for a stored file that has no report, with what its run could not read.
#[derive(Debug)]
pub struct NothingWasRead(pub Vec<Unread>);

impl fmt::Display for NothingWasRead {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("the run that wrote this report could read no log")
    }
}

impl std::error::Error for NothingWasRead {}

pub fn reports(json: &[u8]) -> Result<Vec<Report>> {
    /// Read first, since the rest of another schema may have any form.
    #[derive(serde::Deserialize)]
    struct Version {
        schema: u32,
    }
    let Version { schema } = serde_json::from_slice(json).context("not a whole buildtriage report")?;
    ensure!(
        (1..=SCHEMA).contains(&schema),
        "the report has schema {schema}, and this release reads schemas 1 to {SCHEMA}"
    );
    let mut diagnosis: Diagnosis = serde_json::from_slice(json).context("not a valid buildtriage report")?;
    for report in &mut diagnosis.reports {
        report.is_stored = true;
        if schema == 1 {
            schema_1::migrate(report);
        }
        let has_identities = report.findings.iter().all(|finding| !finding.cause_id.is_empty());
        ensure!(has_identities, "not a valid buildtriage report: a finding has no cause_id");
    }
    let of_logs: HashSet<&Unread> = diagnosis.reports.iter().flat_map(|report| &report.unread).collect();
    diagnosis.unread.retain(|unread| !of_logs.contains(unread));
    match diagnosis.reports.first_mut() {
        Some(first) => first.unread_beside = diagnosis.unread,
        None if diagnosis.unread.is_empty() => {}
        None => return Err(NothingWasRead(diagnosis.unread).into()),
    }
    Ok(diagnosis.reports)
}

/// Each job may have called its log `build.log`. Reports that share a name take those of their files.
pub fn name_apart(results: &mut [Result<Report>]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for report in results.iter().flatten() {
        *counts.entry(report.input.clone()).or_default() += 1;
    }
    for report in results.iter_mut().flatten() {
        // A link that shows twice is one build.
        let is_shared = counts[&report.input] > 1 && !report.input.contains("://");
        if let Some(file) = report.stored_as.take().filter(|_| is_shared) {
            report.input = file;
        }
    }
}
