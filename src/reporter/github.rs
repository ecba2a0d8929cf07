//! GitHub Actions' workflow commands, which become annotations.

use super::{batch, facts, inert};
use crate::model::Diagnosis;
use crate::text::{clipped, counted, normal_path};

/// The runner keeps this many of each level per step, and cuts a message at 4096 characters.
const MOST: usize = 10;
const MESSAGE_BYTES: usize = 3000;

pub fn render(diagnosis: &Diagnosis) -> String {
    let failures = batch::failures(diagnosis);
    let mut out = String::new();
    for (index, failure) in failures.iter().take(MOST).enumerate() {
        let mut properties = Vec::new();
        if let Some(place) = failure.finding.and_then(facts::place) {
            properties.push(("file", normal_path(&place.file)));
            properties.extend(place.line.map(|line| ("line", line.to_string())));
            properties.extend(place.column.map(|column| ("col", column.to_string())));
        }
        properties.push(("title", failure.finding.map_or("build failed".to_owned(), facts::label)));
        let mut message = clipped(&failure.lines().join("\n"), MESSAGE_BYTES);
        if index + 1 == MOST && failures.len() > MOST {
            message += &format!(
                "\n{} past GitHub's limit of {MOST} annotations",
                counted(failures.len() - MOST, "more finding")
            );
        }
        out += &command("error", &properties, &message);
    }
    for report in
        diagnosis.reports.iter().filter(|report| report.tested_nothing()).take(MOST - failures.len().min(MOST))
    {
        let lines: Vec<String> =
            facts::coverage(report).iter().map(|(label, text)| inert(&format!("{label}: {text}"))).collect();
        out += &command(
            "notice",
            &[("title", "nothing was tested".to_owned())],
            &clipped(&lines.join("\n"), MESSAGE_BYTES),
        );
    }
    out
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let escaped = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", escaped(&inert(value)).replace(':', "%3A").replace(',', "%2C"))
    };
    format!("::{level} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), escaped(message))
}
