//! Reads the files that the flags name, before any log.

use super::args::Flags;
use super::diagnose_all;
use super::output::complain;
use crate::explain::{Baseline, Change, Explainer};
use crate::extractor::project_rules::ProjectRules;
use crate::input;
use crate::reporter::Format;
use crate::triage::Triage;
use anyhow::Context;
use std::path::Path;
use std::sync::Arc;

/// A page has room for the log around a finding, unasked.
const PAGE_CONTEXT_LINES: usize = 4;

/// An option that cannot be used is left out, and the others still apply.
#[derive(Default)]
pub struct Setup {
    pub triage: Triage,
    /// For what a first build or a shallow checkout lacks.
    pub warnings: Vec<String>,
    /// For the user's mistakes.
    pub errors: Vec<anyhow::Error>,
}

impl Setup {
    pub fn read(flags: &Flags) -> Self {
        let mut setup = Self::default();
        match flags.rules.as_deref().map(ProjectRules::load) {
            Some(Ok(rules)) => setup.triage.scan_options.rules = rules,
            Some(Err(error)) => setup.errors.push(error),
            None => {}
        }
        let change = setup.change_under_test(flags);
        // The baseline is read with the project's rules and no other option.
        setup.read_baseline(flags);
        setup.triage.explainer = Explainer::new(flags.source.as_deref(), flags.build_dir.as_deref(), change);
        setup.triage.history = flags.history;
        setup.triage.fetch = flags.fetch;
        let has_page = flags.formats().any(|format| format == Format::Html);
        setup.triage.scan_options.context_lines =
            flags.context.unwrap_or(if has_page { PAGE_CONTEXT_LINES } else { 0 });
        setup.triage.needs_context = flags.context.is_some_and(|lines| lines > 0);
        setup.triage.scan_options.keeps_passed_over = flags.why;
        setup
    }

    pub fn without_error(mut self) -> anyhow::Result<Self> {
        if self.errors.is_empty() { Ok(self) } else { Err(self.errors.remove(0)) }
    }

    fn change_under_test(&mut self, flags: &Flags) -> Option<Change> {
        if let Some(path) = &flags.diff {
            let change = Change::from_file(path).with_context(|| format!("--diff {}", path.display()));
            return change.map_err(|error| self.errors.push(error)).ok();
        }
        let revision = flags.since.as_ref()?;
        let change = Change::since(revision, flags.source.as_deref().unwrap_or(Path::new(".")));
        change.map_err(|error| self.warnings.push(format!("--since {revision} was not used: {error:#}"))).ok()
    }

    fn read_baseline(&mut self, flags: &Flags) {
        let triage = &mut self.triage;
        triage.scan_options.keeps_line_keys = true;
        let mut reports = Vec::new();
        for result in diagnose_all(&input::expand(&flags.baseline, &mut complain), triage) {
            match result {
                Ok(report) => reports.push(report),
                Err(error) => self.warnings.push(format!("a --baseline was not used: {error:#}")),
            }
        }
        triage.scan_options.keeps_line_keys = false;
        let passing_lines = reports.iter_mut().flat_map(|report| std::mem::take(&mut report.line_keys));
        triage.scan_options.passing_lines = Arc::new(passing_lines.collect());
        triage.baseline = Baseline::new(reports);
    }
}
