//! Turns a failed CI build's log into a compact diagnosis.
//!
//! Data flows one way: `input`, `parser`, `extractor`, `explain`, `redact`, `history`, `reporter`. The supported
//! interfaces are the command line and its JSON; [`diagnose`] gives that JSON without a process.

mod cli;
mod explain;
mod extractor;
mod history;
mod input;
mod model;
mod parser;
mod redact;
mod reporter;
mod rerun;
mod support;
mod triage;

#[doc(hidden)]
pub use cli::main;
#[cfg(feature = "trainer")]
#[doc(hidden)]
pub use extractor::train;

/// Diagnoses a log, mail or archive, and returns what `--format json` prints for it, with secrets redacted.
///
/// ```
/// let log = "cart.c:3:5: error: 'total' undeclared\nmake: *** [cart.o] Error 1\n";
/// let json = buildtriage::diagnose("build.log", log.as_bytes())?;
/// assert_eq!(json["reports"][0]["findings"][0]["location"]["line"], 3);
/// # anyhow::Ok(())
/// ```
///
/// # Errors
///
/// If the input, or a log in it, cannot be read or is past a limit.
pub fn diagnose(name: &str, input: impl std::io::Read) -> anyhow::Result<serde_json::Value> {
    let results = triage::Triage::default().diagnose_bytes(name, input);
    let redactor = redact::Redactor::of_this_process();
    let reports = results.into_iter().map(|report| redactor.report(report?)).collect::<anyhow::Result<_>>();
    let reports = reports.map_err(|error| anyhow::anyhow!(redactor.text(&format!("{error:#}"))))?;
    let diagnosis = history::of_batch(reports);
    let stored_unread = diagnosis.reports.iter().flat_map(|report| &report.unread_beside);
    let stored_unread = stored_unread.map(|unread| redactor.unread(unread)).collect();
    Ok(serde_json::to_value(diagnosis.with_unread(stored_unread))?)
}
