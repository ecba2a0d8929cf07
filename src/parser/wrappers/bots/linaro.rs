//! The mail of Linaro's toolchain CI, which sets the results after a commit against those before it.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "notification/linaro",
    fit: Fit::Markup,
    literals: OPENINGS,
    examples: &[
        fails("Our automatic CI has detected problems related to your patch(es)."),
        gives(
            "[TCWG CI] Regression caused by linux: x\n# First few build errors in logs:\n\
                # 00:01:02 fs/a.c:1:2: error: new\nfrom\n# 00:01:02 fs/b.c:1:2: error: old",
            Kind::CompileError,
            "new",
        )
        .at("fs/a.c:1:2"),
    ],
    read: Reading::With(read_opening),
}])
.relaying(&["| # "]);

const OPENINGS: &[&str] = &[
    "automatic CI has detected problems", "[TCWG CI] Regression caused by", "identified regression in *",
    "not identify regression in *",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    /// The commit's message, the results before it and what it has mended are all this.
    #[default]
    Prose,
    Scores,
    Log,
}

#[derive(Default)]
struct Mail {
    section: Section,
    quote_depth: u16,
}

fn read_opening(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !contains_any(at.text(), OPENINGS) {
        return None;
    }
    let quote_depth = at.line().quote_depth();
    // A reply may bring the log that the mail lacks.
    if quote_depth == 0 && notes.facts.build.builder.is_none() {
        notes.open(Scope::Job, Ending::Unknown);
    }
    notes.close(ScopeKind::Job, Ending::Failed);
    at.before()
        .take(1)
        .filter(|line| line.trimmed() == "Dear contributor,")
        .for_each(|line| line.set_role(Role::Frame));
    *notes.state::<Mail>() = Mail { section: Section::Prose, quote_depth };
    notes.follow::<Mail>(follow);
    read_prose(at.text(), notes);
    Some(Role::Frame)
}

fn section_from(text: &str) -> Option<Section> {
    let ends = [
        "from (for ", "Used configuration", "Configuration details", "The configuration of this",
        "You can find the failure", "Artifacts of ", "THIS IS THE END", "-----------------8<", "improvements.sum",
        "progressions.sum", "fixes.sum",
    ];
    if text.eq_ignore_ascii_case("from") || starts_with_any(text, &ends) {
        Some(Section::Prose)
    } else if starts_with_any(text, &["Results changed to", "Results regressed to"]) {
        Some(Section::Scores)
    } else {
        starts_with_any(text, &["regressions.sum", "First few errors in logs"]).then_some(Section::Log)
    }
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text().trim_start_matches(['|', '#', ' ']);
    let mail = notes.state::<Mail>();
    if at.line().quote_depth() < mail.quote_depth {
        return Follow::Pass;
    }
    let starts_errors = text.starts_with("First few build errors")
        && (mail.section == Section::Scores || at.previous_text().contains("[TCWG"));
    if let Some(section) = section_from(text).or(starts_errors.then_some(Section::Log)) {
        mail.section = section;
        return Follow::Claim(Role::Frame);
    }
    match mail.section {
        Section::Log if !text.is_empty() && !text.starts_with("... and ") => return Follow::Pass,
        Section::Scores => return Follow::Claim(Role::Context),
        _ => {}
    }
    if let Some(benchmark) =
        text.strip_prefix("- ").filter(|text| contains_any(text, &[" slowed down by ", " grew in size by "]))
    {
        notes.error(found(at, Kind::TestFailure, benchmark));
        return Follow::Claim(Role::Diagnostic);
    }
    read_prose(text, notes);
    Follow::Claim(Role::Frame)
}

fn read_prose(text: &str, notes: &mut Notes) {
    let build = &mut notes.facts.build;
    if build.builder.is_none() {
        build.builder = pattern!(r"(?:^In|config\w*\*?) +(tcwg_[\w/.-]*\w(?: \w+-[\w-]+)?)")
            .groups(text)
            .and_then(|[name]| non_empty(name));
    }
    if build.revision.is_none() {
        build.revision =
            pattern!(r"^commit (?:\S+-g)?([0-9a-f]{8,40})$").groups(text).and_then(|[hash]| non_empty(hash));
    }
}
