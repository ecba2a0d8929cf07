use crate::model::*;

fn finding(kind: Kind, name: &str) -> Finding {
    let tests = if kind == Kind::TestFailure { vec![Test::named(name.to_owned())] } else { Vec::new() };
    Finding { kind, message: name.to_owned(), cause_id: name.to_owned(), tests, ..Finding::default() }
}

/// `.` passes, `t` and `u` fail a test, `c` and `d` fail to compile, `D` with keep-going, `l` fails to link,
/// `m` fills the disk and `?` shows nothing.
fn runs(builder: &str, letters: &str) -> Vec<Report> {
    let run = |(index, letter): (usize, char)| {
        let name = letter.to_ascii_lowercase().to_string();
        let (verdict, findings) = match letter {
            '.' => (Verdict::Passed, Vec::new()),
            '?' => (Verdict::Unknown, Vec::new()),
            't' | 'u' => (Verdict::Failed, vec![finding(Kind::TestFailure, &name)]),
            'l' => (Verdict::Failed, vec![finding(Kind::UndefinedSymbol, &name)]),
            'm' => (Verdict::Failed, vec![finding(Kind::OutOfDisk, &name)]),
            _ => (Verdict::Failed, vec![finding(Kind::CompileError, &name)]),
        };
        let input = format!("{builder}/2026-03-{:02}.log", index + 1);
        Report { input, verdict, findings, kept_going: letter == 'D', ..Report::default() }
    };
    letters.chars().enumerate().map(run).collect()
}

fn cause(reports: Vec<Report>, id: &str) -> Cause {
    super::over_time(reports, &|_| Vec::new()).causes.into_iter().find(|cause| cause.id == id).unwrap()
}

fn state(letters: &str, id: &str) -> &'static str {
    cause(runs("linux", letters), id).state.unwrap().word()
}

#[test]
fn the_four_states() {
    assert_eq!(state("..t", "t"), "new");
    assert_eq!(state(".tt", "t"), "ongoing");
    assert_eq!(state(".t.", "t"), "fixed");
    assert_eq!(state("t.t", "t"), "ongoing");
    assert_eq!(state("t.t.", "t"), "flaky");
    assert_eq!(state("c.c.", "c"), "fixed");
    assert_eq!(state("l.l.l", "l"), "ongoing");
}

#[test]
fn a_run_that_stopped_earlier_says_nothing() {
    for (letters, id) in
        [(".tc", "t"), (".tm", "t"), (".t?", "t"), (".cd", "c"), (".cl", "c"), (".lD", "l"), ("tctct", "t")]
    {
        assert_eq!(state(letters, id), "ongoing", "{letters}");
    }
    for (letters, id) in [(".tu", "t"), (".ct", "c"), (".cD", "c")] {
        assert_eq!(state(letters, id), "fixed", "{letters}");
    }
}

#[test]
fn the_onset_is_that_of_the_present_streak() {
    let onset = cause(runs("linux", "t.ctt"), "t").onset;
    assert_eq!(onset.first_bad.unwrap(), "linux/2026-03-04.log");
    assert_eq!(onset.last_good.unwrap(), "linux/2026-03-02.log");
    let onset = cause([runs("arm", "..t"), runs("x86", ".tt")].concat(), "t").onset;
    assert_eq!(onset.first_bad.unwrap(), "x86/2026-03-02.log");
}

#[test]
fn one_breakage_on_two_builders_is_not_twice() {
    let state = |arm, x86| cause([runs("arm", arm), runs("x86", x86)].concat(), "t").state.unwrap();
    assert_eq!(state(".t...", ".tt.."), State::Fixed);
    assert_eq!(state(".t...", "..t.."), State::Fixed);
    assert_eq!(state(".t...", "...t."), State::Flaky);
    assert_eq!(state(".t...", ".tttt"), State::Ongoing);
}

#[test]
fn one_revision_that_passed_and_failed() {
    let mut reports = runs("linux", "t.");
    reports.iter_mut().for_each(|report| report.build.revision = Some("4b1d".to_owned()));
    assert!(cause(reports.clone(), "t").state_evidence.unwrap().starts_with("one revision failed in linux/2026-03-01"));
    reports.iter_mut().for_each(|report| report.build.number = Some(7));
    assert_eq!(cause(reports, "t").state, Some(State::Fixed));
}

#[test]
fn a_retry_is_evidence_and_a_long_streak_speaks_against_it() {
    let mut reports = runs("linux", ".ttt");
    reports[0].recovered_tests = ["t", "v"].map(|name| Test::named(name.to_owned())).into();
    let causes = super::over_time(reports, &|_| Vec::new()).causes;
    assert_eq!(causes.iter().map(|cause| cause.state.unwrap()).collect::<Vec<_>>(), [State::Flaky; 2]);
    assert!(causes.iter().any(|cause| cause.state_evidence.as_ref().unwrap().ends_with("may be broken now")));
}

#[test]
fn builders_and_order_from_paths() {
    let timelines = |paths: &[&str]| -> Vec<String> {
        let reports: Vec<Report> =
            paths.iter().map(|path| Report { input: (*path).into(), ..Report::default() }).collect();
        let names = |runs: &[Run]| runs.iter().map(|run| run.name.clone()).collect::<Vec<_>>().join(" ");
        super::runs::timelines(&reports).iter().map(|own| format!("{}: {}", own.builder, names(&own.runs))).collect()
    };
    assert_eq!(timelines(&["ci/10/gcc-13.log", "ci/9/gcc-13.log", "ci/9/gcc-14.log"]), ["gcc-13: 9 10", "gcc-14: 9"]);
    assert_eq!(timelines(&["ci/arm-10.log.gz", "ci/arm-9.log"]), ["arm: arm-9.log arm-10.log.gz"]);
    assert_eq!(timelines(&["ci/mac_20260302.txt", "ci/mac_20260301.txt"]), ["mac: 2026-03-01 2026-03-02"]);
    assert_eq!(
        timelines(&["/ci/2026/03/01/a/x.log", "/ci/2026/03/01/b/x.log"]),
        ["a/x: 2026-03-01", "b/x: 2026-03-01"]
    );
    assert_eq!(timelines(&["2.log", "1.log"]), ["build: 1.log 2.log"]);
}

#[test]
fn one_job_of_a_matrix_does_not_mend_another() {
    let state = |inputs: [&str; 2]| {
        let mut reports = runs("linux", "t.");
        for (report, input) in reports.iter_mut().zip(inputs) {
            report.input = input.to_owned();
            report.build = Build { builder: Some("test".to_owned()), number: Some(7), ..Build::default() };
        }
        let cause = cause(reports, "t");
        (cause.state.unwrap(), cause.builders.concat())
    };
    assert_eq!(state(["ci/arm-7.json", "ci/mac-7.json"]), (State::New, "test (arm)".to_owned()));
    assert_eq!(state(["ci/7-1.json", "ci/7-2.json"]), (State::Fixed, "test".to_owned()));
}

#[test]
fn a_run_that_was_not_read_whole_mends_nothing() {
    for letters in ["t.", "tu"] {
        let mut reports = runs("linux", letters);
        reports[1].unread.push(Unread { input: "shard 2".to_owned(), reason: "gone".to_owned() });
        assert_eq!(cause(reports, "t").state, Some(State::Ongoing), "{letters}");
    }
}

#[test]
fn no_commit_is_named_where_the_last_good_run_is_too_long_ago() {
    let windows = |between: usize| {
        let mut reports = runs("linux", &format!(".{}t", "?".repeat(between)));
        reports.iter_mut().enumerate().for_each(|(index, report)| report.input = format!("{index}.log"));
        let asked = std::cell::Cell::new(0);
        let diagnosis = super::over_time(reports, &|_| {
            asked.set(asked.get() + 1);
            Vec::new()
        });
        assert_eq!(diagnosis.causes[0].onset.last_good.as_deref(), Some("0.log"));
        asked.get()
    };
    assert_eq!(windows(super::state::MOST_RUNS_IN_WINDOW - 1), 1);
    assert_eq!(windows(super::state::MOST_RUNS_IN_WINDOW), 0);
}

proptest::proptest! {
    #[test]
    fn the_index_finds_the_runs_that_asking_each_would(
        letters in "[.tucdDlm?]{1,20}",
        totals in proptest::collection::vec(proptest::option::of(1..6u32), 20),
    ) {
        let mut reports = runs("linux", &letters);
        for (report, total) in reports.iter_mut().zip(totals) {
            report.test_count = total.map(|total| TestCount { failed: 1, total });
        }
        let witnesses = super::Witnesses::of(&super::runs::in_given_order(&reports), &reports);
        for (position, bad) in reports.iter().enumerate() {
            let Some(finding) = bad.findings.first() else { continue };
            let has_reached = |other: &usize| super::reach::has_reached(&reports[*other], finding, bad);
            let nearest = ((0..position).rev().find(has_reached), (position + 1..reports.len()).find(has_reached));
            assert_eq!(witnesses.around(position, finding), nearest);
        }
    }
}
