//! What there is to say about a report and a finding, in words that every format shares.

use crate::model::{Confidence, Evidence, Finding, Kind, Location, Novelty, Relation, Report, Verdict};
use crate::text::{counted, flattened, is_absolute, is_system_file, listed, normal_path};

pub const NO_CAUSE: &str = "The build failed, but this log does not show why.";
pub const NO_VERDICT: &str = "This log shows neither a failure nor a successful end.";

/// A label and its text. Lines after the text's first are to be taken as they stand.
pub type Fact = (&'static str, String);

/// `builder #12, step 7 "compile"`, or the input's name.
pub fn title(report: &Report) -> String {
    let build = &report.build;
    let mut title = build.builder.clone().unwrap_or_else(|| report.input.clone());
    title.extend(build.number.map(|number| format!(" #{number}")));
    let blamed = report.findings.first().map_or(&[][..], |finding| &finding.steps);
    let failed = report
        .steps
        .iter()
        .filter(|step| if blamed.is_empty() { step.status == Verdict::Failed } else { blamed.contains(&step.number) });
    // An annotated builder's outer step repeats the inner one, which has the useful name.
    let step = failed.min_by_key(|step| step.name == "annotate");
    let step = step.filter(|step| report.verdict == Verdict::Failed && step.name != report.input);
    title.extend(step.map(|step| format!(", step {} \"{}\"", step.number, step.name)));
    title
}

pub fn label(finding: &Finding) -> String {
    let label = finding.kind.label();
    if finding.confidence == Confidence::Low { format!("{label} (a guess)") } else { label.to_owned() }
}

pub fn headline(finding: &Finding) -> String {
    format!("{}: {}", label(finding), finding.message)
}

/// Where the reader should look: not in a system header, if the project's own line is known.
pub fn place(finding: &Finding) -> Option<&Location> {
    let location = finding.location.as_ref()?;
    Some(
        finding
            .origin
            .as_ref()
            .filter(|_| is_system_file(&location.file) || is_absolute(&location.file))
            .unwrap_or(location),
    )
}

/// For formats that show nothing without a position: the finding's, or else its line in the log.
pub fn anchor(report: &Report, finding: Option<&Finding>) -> (String, u64, Option<u32>) {
    if let Some(place) = finding.and_then(place) {
        return (normal_path(&place.file), place.line.unwrap_or(1).into(), place.column);
    }
    let is_file = report.input != crate::model::STDIN_NAME && !report.input.contains([' ', ':']);
    let log = match normal_path(&report.input) {
        _ if !is_file => "build.log".to_owned(),
        path if is_absolute(&path) || path.starts_with("..") => crate::text::file_name(&path).to_owned(),
        path => path,
    };
    (log, finding.map_or(1, |finding| finding.log_line.max(1)), None)
}

/// The evidence that says more than the headline and the symbols do.
pub fn excerpt(finding: &Finding) -> Vec<&Evidence> {
    let message = flattened(&finding.message);
    // Lines that end in a lone CR share a number.
    let lines_are_numbered = finding.evidence.iter().filter(|line| line.log_line == finding.log_line).count() == 1;
    let repeats = |line: &Evidence| {
        let text = flattened(&line.text);
        let tail = text.rsplit(": ").next().unwrap_or(&text);
        let names_test = finding.tests.iter().any(|test| text.contains(&test.name)) && !text.contains("RUN:")
            || text.contains(" stdout ----");
        line.log_line == finding.log_line && lines_are_numbered
            || names_test
            || (tail.len() > 15 || text.len() > 5 && tail == text)
                && message.contains(tail.trim_matches(['*', ' ']))
                && !text.contains(" | ")
    };
    finding.evidence.iter().filter(|line| finding.symbols.is_empty() && !repeats(line)).collect()
}

/// Everything but the headline, the position and the evidence.
pub fn details(report: &Report, finding: &Finding, all: bool) -> Vec<Fact> {
    let most = if all { usize::MAX } else { 3 };
    let mut facts = Vec::new();
    let mut add = |label, text: String| facts.extend((!text.is_empty()).then_some((label, text)));
    add("from", finding.origin.iter().map(ToString::to_string).collect());
    add(
        "included",
        listed(&finding.include_chain.iter().rev().map(|place| format!("from {place}")).collect::<Vec<_>>(), most),
    );
    let mut uses: Vec<String> = Vec::new();
    let mut definitions: Vec<&str> = Vec::new();
    for symbol in finding.symbols.iter().take(if all { usize::MAX } else { 50 }) {
        let short = |(file, function): (&str, &str)| {
            if function.is_empty() {
                file.to_owned()
            } else {
                format!("{file} ({})", if all { function } else { unqualified(function) })
            }
        };
        symbol.uses().map(short).for_each(|place| crate::text::push_new(&mut uses, place));
        let shown = if finding.kind == Kind::DuplicateSymbol { usize::MAX } else { 1 };
        symbol.defined_in.iter().take(shown).for_each(|file| crate::text::push_new(&mut definitions, file.as_str()));
    }
    add("used in", listed(&uses, most));
    add("defined in", listed(&definitions, most.max(4)));
    let other_tests = finding.tests.iter().skip(1).filter(|test| all || !test.is_shard());
    add("also", listed(&other_tests.map(|test| &test.name).collect::<Vec<_>>(), most));
    let named_above = finding.targets.len() == 1
        && (finding.message.ends_with(&finding.targets[0]) || finding.targets[0] == "all" || !finding.tests.is_empty());
    add(
        if finding.targets.len() > 1 { "targets" } else { "target" },
        if named_above { String::new() } else { listed(&finding.targets, most) },
    );
    add("known", finding.known_issue.clone().unwrap_or_default());
    add(
        "baseline",
        match (finding.baseline, &finding.baseline_match) {
            (Some(Novelty::Existing), Some(place)) => format!("existing: {place}"),
            (Some(_), _) => "new: the baseline does not have this failure".to_owned(),
            (None, _) => String::new(),
        },
    );
    add(
        "your change",
        finding.change.as_ref().map_or(String::new(), |link| match link.relation {
            Relation::Related => format!("related: {}", link.reason),
            Relation::Unrelated => format!("unrelated: {}", link.reason),
            Relation::Unknown => format!("unknown: {}", link.reason),
        }),
    );
    finding.hints.iter().for_each(|hint| add("hint", hint.clone()));
    add("reproduce", finding.reproduce.clone().unwrap_or_default());
    if let Some(edge) = report.edge_of(finding).filter(|_| all) {
        add(
            "command",
            edge.command
                .iter()
                .map(|command| {
                    format!("{command}{}", if edge.command_is_partial { " [the log lost the rest]" } else { "" })
                })
                .collect(),
        );
    }
    add("log", log_position(finding));
    facts
}

/// `f()` for `(anonymous namespace)::A::f()`.
fn unqualified(function: &str) -> &str {
    let function = function.trim_start_matches("(anonymous namespace)::");
    let name_end = function.find(['(', '<']).unwrap_or(function.len());
    &function[function[..name_end].rfind("::").map_or(0, |colons| colons + 2)..]
}

fn log_position(finding: &Finding) -> String {
    let mut position = format!("line {}", finding.log_line);
    position.extend(finding.log_part.as_ref().map(|part| format!(" of {part}")));
    if let [earlier @ .., last] = &finding.steps[..]
        && !earlier.is_empty()
    {
        let earlier: Vec<String> = earlier.iter().map(u32::to_string).collect();
        position += &format!(" (steps {} and {last} show the same failure)", listed(&earlier, 5));
    }
    position
}

/// Where to find the build and the change.
pub fn links(report: &Report, all: bool) -> Vec<Fact> {
    let build = &report.build;
    let commit =
        [&build.revision, &build.subject].into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" ");
    let previous =
        build.previous.map(|verdict| if verdict == Verdict::Passed { "passed" } else { "failed too" }.to_owned());
    let configure =
        build.configure.clone().filter(|command| !report.findings.is_empty() && (all || command.len() <= 200));
    let change =
        build.change_url.clone().or_else(|| crate::text::non_empty(&commit).filter(|_| !report.tested_nothing()));
    let facts = [("configure", configure), ("build", build.url.clone()), ("previous", previous), ("change", change)];
    facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// What gn analyze decided, and the suites that did not run.
pub fn coverage(report: &Report) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some((analysis, status)) =
        report.gn_analyze.as_ref().and_then(|analysis| Some((analysis, analysis.status.as_deref()?)))
    {
        let files = format!("{} ({})", counted(analysis.files.len(), "changed file"), by_folder(&analysis.files));
        facts.push((
            "gn analyze",
            match status {
                _ if analysis.files.is_empty() => status.to_owned(),
                "No dependency" => format!("{status}: none of the {files} reaches a test target"),
                _ => format!("{status}: {} for {files}", counted(analysis.test_targets.len(), "test target")),
            },
        ));
    }
    facts.extend((!report.skipped.is_empty()).then(|| ("skipped", listed(&report.skipped, 12))));
    facts
}

fn by_folder(files: &[String]) -> String {
    let mut counts = std::collections::BTreeMap::new();
    files.iter().for_each(|file| {
        *counts.entry(file.trim_start_matches('/').split_once('/').map_or(".", |(folder, _)| folder)).or_insert(0) += 1
    });
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let share = |(folder, count)| match folder {
        "." => format!("{count} at the top"),
        _ => format!("{count} in {folder}/"),
    };
    listed(&counts.into_iter().map(share).collect::<Vec<_>>(), 3)
}

/// The whole of a finding, or of a failure without one, as plain lines.
pub fn plain(report: &Report, finding: Option<&Finding>) -> Vec<String> {
    let fact_lines = |facts: Vec<Fact>| {
        facts
            .into_iter()
            .flat_map(|(label, text)| format!("{label}: {text}").lines().map(str::to_owned).collect::<Vec<_>>())
    };
    let mut lines = vec![finding.map_or(NO_CAUSE.to_owned(), |finding| finding.message.clone())];
    if let Some(finding) = finding {
        lines.extend(
            finding
                .symbols
                .iter()
                .take(10)
                .filter(|_| finding.symbols.len() > 1)
                .map(|symbol| format!("  {}", symbol.name)),
        );
        lines.extend(excerpt(finding).iter().map(|line| line.text.clone()));
        lines.extend(fact_lines(details(report, finding, false)));
    } else {
        lines.extend(report.last_lines.iter().map(|line| line.text.clone()));
    }
    lines.extend(report.build.url.iter().map(|url| format!("build: {url}")));
    lines.iter().map(|line| super::inert(line)).collect()
}
