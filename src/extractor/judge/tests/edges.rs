//! The failed commands of a build tool.

use super::*;

#[test]
fn make_names_the_compilation_that_failed() {
    let report = scan(&format!("{ERROR}\n{OTHER_ERROR}\nmake[1]: *** [b.o] Error 1\nmake: *** [all] Error 2"));
    assert_eq!((lines_of(&report), &top(&report).outputs[..]), (vec![2], &["b.o".to_owned()][..]));
    assert_says(&report.passed_over[0].why, "names other commands");
    let both = scan(&format!("{ERROR}\n{OTHER_ERROR}\nmake: *** [b.o] Error 1\nmake: *** [a.o] Error 1"));
    assert_eq!(both.findings.iter().map(|finding| &finding.outputs[0][..]).collect::<Vec<_>>(), ["a.o", "b.o"]);
}

#[test]
fn a_recipe_takes_an_error_that_names_no_file_if_it_is_recent() {
    let log = |lines| format!("ld: cannot find -lz\n[ 50%] Built target b\n{}make: *** [till] Error 1", quiet(lines));
    assert_eq!(top(&scan(&log(30))).outputs, ["till"]);
    assert_eq!(top(&scan(&log(45))).confidence, Confidence::Low);
}

#[test]
fn a_recipe_that_makes_no_object_takes_any_open_error() {
    assert_eq!(top(&scan(&format!("{ERROR}\nmake: *** [check] Error 1"))).outputs, ["check"]);
    assert!(top(&scan(&format!("{ERROR}\nmake: *** [other.o] Error 1"))).outputs.is_empty());
}

#[test]
fn an_excuse_covers_the_lines_above_it_but_not_a_parallel_jobs_error() {
    let ignored = "make: [Makefile:6: tidy] Error 1 (ignored)";
    harmless(&format!("{ERROR}\n{}{ignored}", quiet(6)));
    assert_eq!(scan(&format!("{ERROR}\n{}{ignored}", quiet(9))).verdict, Verdict::Failed);
    harmless(&format!("{ERROR}\n{}make: [Makefile:6: a.o] Error 1 (ignored)", quiet(20)));
    cause(&format!("{ERROR}\n{ignored}\nmake: *** [Makefile:5: a.o] Error 1"), CompileError, 1);
    assert!(failed(&format!("frob: error: no widget\n{ignored}")).findings.is_empty());
}

#[test]
fn a_silent_failure_is_not_blamed_on_a_survived_error() {
    for log in [
        format!("[1/3] GEN probe\n{ERROR}\n[2/3] GEN a.inc\nFAILED: a.inc\nsh gen.sh\n{STOPPED}"),
        "probe.c:1:1: error: meant\nprobe.c failed as expected\nmake: *** [Makefile:5: x.inc] Error 3".to_owned(),
    ] {
        let report = scan(&log);
        assert!(report.verdict == Verdict::Failed && report.findings.is_empty(), "{log}");
    }
}

#[test]
fn an_edge_without_output_takes_what_is_above_it() {
    let report = scan(&format!("[1/2] Testing\n{ERROR}\nFAILED: check.stamp\nsh check.sh\n{STOPPED}"));
    assert_eq!(top(&report).outputs, ["check.stamp"]);
    let with_output = scan(&format!("[1/2] CC\n{ERROR}\nFAILED: b.o\ncc b.c\n{OTHER_ERROR}\n{STOPPED}"));
    assert_eq!(lines_of(&with_output), [5]);
}

#[test]
fn any_output_of_a_failed_edge_is_a_guess_unless_a_compiler_is_talking() {
    let report = scan(&format!("FAILED: a.inc\nsh gen.sh\nrow 4 is short\n{STOPPED}"));
    assert_eq!((lines_of(&report), top(&report).confidence), (vec![3], Confidence::Low));
    let cut_short = scan("FAILED: a.o\ncc a.c\nIn file included from a.c:1:\na.h:1:1: warning: odd\nthe rest is lost");
    assert!(cut_short.findings.is_empty());
}

#[test]
fn a_recipe_takes_a_survived_error_for_forty_lines_wherever_they_stand() {
    let outputs = |lines| {
        let script =
            format!("{}%problem known link-error odd | %progress | {}%result edge failed a", quiet(60), quiet(lines));
        top(&play(&script)).outputs.len()
    };
    assert_eq!([outputs(37), outputs(38)], [1, 0]);
}

#[test]
fn a_lead_belongs_to_the_first_recipe_that_fails_after_it() {
    let report = play("%lead error command-error odd | %result edge failed a | %result edge failed b");
    assert_eq!((&top(&report).outputs[..], &top(&report).targets[..]), (&["a".to_owned()][..], &["a".to_owned()][..]));
}

#[test]
fn an_edge_takes_the_lines_above_it_only_if_it_has_none_and_they_stand() {
    let is_taken = |above: &str, below: &str| {
        let report = play(&format!("%progress | {above} | %open edge a | {below}%close edge"));
        reasons_at(&report, 2).contains("the build tool says that its command failed")
    };
    let lead = "%lead error command-error odd";
    assert!(is_taken(lead, ""));
    assert!(!is_taken(lead, "packing it | "));
    assert!(!is_taken(&format!("{lead} | %close command retried"), ""));
}

#[test]
fn a_compilation_yields_only_where_a_named_command_has_an_error() {
    let is_blamed = |script: String| reasons_at(&play(&script), 1).starts_with("tier 1");
    let fatal = "Makefile:4: *** missing separator.  Stop.";
    assert!(is_blamed(format!("{ERROR} | %result edge failed other.o | %close command failed")));
    assert!(is_blamed(format!("{ERROR} | %open program failed P | %close program | {fatal}")));
    let report = play(&format!("{ERROR} | {OTHER_ERROR} | %result edge failed b.o | %close command failed"));
    assert!(reasons_at(&report, 1).contains("names other commands as failed (-"));
}

#[test]
fn a_probe_drops_its_own_edges_and_no_earlier_ones() {
    let report = play(&format!("%open edge a | %open probe | %open edge b | %close probe | {ERROR}"));
    assert_eq!((report.failed_edges.len(), top(&report).outputs.len()), (1, 0));
}
