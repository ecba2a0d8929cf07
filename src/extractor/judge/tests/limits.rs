//! What is kept of a flood, and what the report says of the rest.

use super::*;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn errors(count: usize) -> String {
    repeated(count, |number| format!("{0}.c:1:1: error: no widget {0}", name(number)))
}

/// Without digits, which do not tell messages apart.
fn name(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'q')).collect()
}

fn first_warning(script: &str) -> String {
    play(script).warnings.into_iter().next().unwrap_or_default()
}

#[test]
fn findings_and_errors_past_their_limits_are_counted() {
    assert_eq!(first_warning(&errors(1000)), "");
    assert_eq!(first_warning(&errors(2000)), "1000 findings past the limit of 1000 left out");
    assert_eq!(first_warning(&errors(2002)), "2 further errors past the limit left out");
}

#[test]
fn a_flood_leaves_some_room_for_a_stop_and_for_faults_of_the_machine() {
    let faults = "%problem known out-of-disk full\n".repeat(20);
    let report = play(&format!("{}%problem halt timeout late | {faults}", errors(2000)));
    assert_eq!((top(&report).kind, &report.warnings[0][..]), (OutOfDisk, "1 further error past the limit left out"));
}

#[test]
fn survived_errors_make_room_when_it_is_short_but_not_for_every_error() {
    assert_eq!(
        play(&format!("{}%progress | {}%progress | %close job failed", errors(1), errors(150))).findings.len(),
        150
    );
    let full = format!("{}%progress | {}%progress | ", errors(1), errors(2000));
    assert_eq!(first_warning(&format!("{full}%open edge a | {ERROR}")), "");
    let report = play(&format!("{full}{ERROR} | %open edge a | {}", errors(99)));
    assert_eq!((report.findings.len(), &report.warnings[0][..]), (1, "99 further errors past the limit left out"));
}

#[test]
fn no_guess_is_made_where_the_cause_may_have_been_left_out() {
    let script = format!("{}%progress | the till cannot open | %close command failed", errors(2001));
    assert_eq!(top(&play(&script)).log_line, 1);
}

#[test]
fn symbols_edges_and_steps_past_their_limits_are_counted() {
    let link = repeated(2002, |number| format!("a.c:(.text+0x1): undefined reference to `f{number}'"));
    assert_eq!(first_warning(&link), "2 references past the limit of 2000 symbols left out");
    let report = play(&repeated(202, |number| format!("%open edge e{number} | {ERROR}")));
    assert_eq!(report.warnings, ["2 failed edges past the limit of 200 left out"]);
    assert_eq!(top(&report).outputs.len(), 200);
    assert_eq!(first_warning(&"%open step a\npacking\n".repeat(2002)), "2 steps past the limit of 2000 left out");
}

#[test]
fn after_many_failures_only_the_end_of_a_step_is_weighed() {
    let late = |failures, end: &str| {
        let failures = "%close command failed\n".repeat(failures);
        play(&format!("{failures}the till cannot open 'a' | %close {end} failed | {}", "%progress\n".repeat(300)))
            .findings
            .len()
    };
    assert_eq!([late(39, "command"), late(40, "command"), late(40, "step")], [1, 0, 1]);
}

#[test]
fn leads_are_thinned_out_at_four_hundred_and_stay_in_the_order_of_the_log() {
    let options = Options::default();
    let kept = |count| {
        let flood = repeated(count, |number| format!("{}: error: no widget", name(number)));
        let leads = reading(&flood, &options, |_| {}).reader.judge.candidates.leads;
        assert!(leads.is_sorted_by_key(|lead| lead.at.position));
        leads.len()
    };
    assert_eq!([kept(400), kept(401)], [400, 201]);
}
