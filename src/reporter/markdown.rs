//! A job summary or pull request comment.
//!
//! Whatever could be markup, a mention or a link is put in a code span, where GitHub and GitLab leave it alone.

use super::batch::{self, Failure};
use super::facts::{self, Fact};
use super::inert;
use crate::model::{Diagnosis, Evidence, Report, Verdict};
use crate::text::{clipped, counted, listed};

/// GitHub refuses a comment of 65,536 characters or more.
const MOST_BYTES: usize = 60_000;
const MOST_FAILURES: usize = 10;
const LINE_BYTES: usize = 600;

pub fn render(diagnosis: &Diagnosis, all: bool) -> String {
    let (mut out, footer) = match &diagnosis.reports[..] {
        [report] => (heading(report), fact_list(&facts::links(report, false))),
        _ => (format!("## {}\n", batch::tally(diagnosis)), fact_list(&batch::ungrouped(diagnosis, 10))),
    };
    let failures = batch::failures(diagnosis);
    let mut shown = 0;
    for failure in failures.iter().take(if all { usize::MAX } else { MOST_FAILURES }) {
        let section = section(failure, diagnosis.reports.len() > 1);
        if out.len() + section.len() + footer.len() > MOST_BYTES {
            break;
        }
        out += &section;
        shown += 1;
    }
    if shown < failures.len() {
        out += &format!(
            "\n{} not shown; the JSON report has them all.\n",
            counted(failures.len() - shown, "more finding")
        );
    }
    let warnings: Vec<Fact> = diagnosis
        .reports
        .iter()
        .flat_map(|report| &report.warnings)
        .take(3)
        .map(|warning| ("warning", clipped(warning, 200)))
        .collect();
    let footer = footer + &fact_list(&warnings);
    // Without a blank line after `</details>`, whatever is appended to a job summary would be read as HTML.
    if footer.is_empty() { out + "\n" } else { format!("{out}\n---\n\n{footer}\n") }
}

fn heading(report: &Report) -> String {
    let title = prose(&facts::title(report));
    match report.verdict {
        Verdict::Failed => format!("## Failed: {title}\n"),
        Verdict::Unknown => format!("## Unknown: {title}\n\n{}\n", facts::NO_VERDICT),
        Verdict::Passed if report.tested_nothing() => {
            format!("## Passed, but nothing was tested: {title}\n\n{}", fact_list(&facts::coverage(report)))
        }
        Verdict::Passed => format!("## Passed: {title}\n"),
    }
}

fn section(failure: &Failure, is_batch: bool) -> String {
    let seen_in = is_batch
        .then(|| ("seen in", format!("{}: {}", counted(failure.inputs.len(), "log"), listed(&failure.inputs, 20))));
    let Some(finding) = failure.finding else {
        return format!(
            "\n{}\n\n{}{}",
            facts::NO_CAUSE,
            fact_list(seen_in.as_slice()),
            folded("Its last lines", &failure.report.last_lines)
        );
    };
    let place = facts::place(finding).map_or(String::new(), |place| format!(" at {}", code(&place.to_string())));
    let label = facts::label(finding);
    let mut out = format!(
        "\n### {}{}{place}\n\n{}",
        label[..1].to_uppercase(),
        &label[1..],
        fenced(
            [finding.message.as_str()].into_iter().chain(
                finding
                    .symbols
                    .iter()
                    .take(10)
                    .filter(|_| finding.symbols.len() > 1)
                    .map(|symbol| symbol.name.as_str())
            ),
            ""
        )
    );
    let details: Vec<Fact> =
        seen_in.into_iter().chain(facts::details(failure.report, finding, false)).take(20).collect();
    out += &format!("\n{}{}", fact_list(&details), folded("Evidence", &finding.evidence));
    out
}

fn fact_list(facts: &[Fact]) -> String {
    let item = |(label, text): &Fact| {
        let (first, verbatim) = text.split_once('\n').unwrap_or((text, ""));
        let is_plain_url = crate::text::starts_with_any(first, &["https://", "http://"])
            && first.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":/#._-?=%&~+".contains(&byte));
        let shown = match *label {
            "build" | "change" | "known" if is_plain_url && first.len() < LINE_BYTES => format!("<{}>", inert(first)),
            "reproduce" | "configure" => code(first),
            _ => prose(first),
        };
        format!(
            "- **{label}:** {shown}\n{}",
            if verbatim.is_empty() { String::new() } else { fenced(verbatim.lines().take(4), "  ") }
        )
    };
    facts.iter().map(item).collect()
}

fn folded(summary: &str, lines: &[Evidence]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    format!(
        "\n<details><summary>{summary}</summary>\n\n{}\n</details>\n",
        fenced(lines.iter().take(20).map(|line| line.text.as_str()), "")
    )
}

/// More backticks than any run of them in the text.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(least - 1) + 1)
}

fn fenced<'a>(lines: impl Iterator<Item = &'a str>, indent: &str) -> String {
    let body: String = lines.map(|line| format!("{indent}{}\n", inert(&clipped(line, LINE_BYTES)))).collect();
    let fence = ticks(&body, 3);
    format!("{indent}{fence}text\n{body}{indent}{fence}\n")
}

fn code(text: &str) -> String {
    let text = inert(&clipped(text, LINE_BYTES));
    let (ticks, pad) = (ticks(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

fn prose(text: &str) -> String {
    let is_plain = |word: &str| {
        word.trim_matches(['"', '(', ')', ',', '.', ';', ':'])
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '\''))
            && !word.starts_with(':')
            && !word.starts_with("GH-")
    };
    let word = |word: &str| {
        let bare = word.trim_end_matches([',', ';']);
        if is_plain(word) { word.to_owned() } else { code(bare) + &word[bare.len()..] }
    };
    clipped(text, LINE_BYTES).split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}
