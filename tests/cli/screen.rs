//! One screen is enough: what the text shows of a passage, and the budget that it keeps.

use crate::support::*;

fn failed_test(output: &str) -> String {
    format!("1/1 Test #1: till ....***Failed 0.1 sec\n{output}\n0% tests passed, 1 tests failed out of 1\n")
}

#[test]
fn every_fixture_keeps_every_budget() {
    for path in fixtures() {
        for lines in [5, 12, 40] {
            let text = run(&[&path, "--lines", &lines.to_string()], "").out;
            assert!(text.lines().count() <= lines && text.chars().count() <= 100 * lines, "{path} in {lines}:\n{text}");
        }
    }
}

#[test]
fn a_larger_budget_shows_more_of_the_log() {
    let output: String =
        ('a'..='z').flat_map(|one| ('a'..='c').map(move |other| format!("{one}{other} weighs a pound\n"))).collect();
    let log = failed_test(&output);
    let pounds = |args: &[&str]| run(args, &log).out.matches("weighs a pound").count();
    assert!(pounds(&[]) < 20);
    assert_eq!(pounds(&["--lines", "200"]), 78);
    assert!(pounds(&["--lines", "8", "--format", "markdown"]) < pounds(&["--format", "markdown"]));
    assert_eq!(run(&["--lines", "2"], &log).code, 2);
}

#[test]
fn every_format_for_people_shows_output_that_no_rule_knows() {
    let log = failed_test("the ledger has two entries\n-three apples\n+two pears");
    for format in ["text", "markdown", "github", "junit", "html"] {
        assert_has(run(&["--format", format], &log).out, "+two pears");
    }
}

#[test]
fn a_long_line_loses_its_middle_and_is_not_wrapped_in_a_pipe() {
    let log = format!(
        "push: error: failed to send {}: 401 Unauthorized\nprogram finished with exit code 1\n",
        "layer ".repeat(200)
    );
    let text = run(&[], log).out;
    let quotes: Vec<&str> = text.lines().filter(|line| line.contains("layer")).collect();
    assert!(matches!(quotes[..], [line] if line.contains('…') && line.ends_with("401 Unauthorized")), "{text}");
}

#[test]
fn lines_that_were_no_neighbours_are_marked() {
    let filler: String = ('a'..='z').map(|name| format!("{name} is packed\n")).collect();
    let text = run(&[], failed_test(&format!("expected 3 apples\n{filler}received 2 pears"))).out;
    assert_eq!(text.lines().filter(|line| line.starts_with(" ⋮")).count(), 1, "{text}");
    assert_has(text, "received 2 pears");
}

#[test]
fn a_guess_shows_the_next_lead_and_how_the_step_ends() {
    let filler: String =
        ('a'..='z').flat_map(|name| [format!("{name} is packed\n"), format!("{name}{name} is sent\n")]).collect();
    let log = format!(
        "bake: error: no oven\n{filler}frob: error: no widget\n{filler}goodbye\nprogram finished with exit code 1\n"
    );
    for format in ["text", "markdown", "github", "html"] {
        let text = run(&["--format", format], &log).out;
        ["no oven", "no widget", "goodbye"].into_iter().for_each(|wanted| assert_has(&text, wanted));
    }
}

#[test]
fn a_trial_merge_is_not_shown_as_the_change() {
    let subject = format!("Merge {} into {}", "a1".repeat(20), "b2".repeat(20));
    assert!(!run(&[], format!("HEAD is now at 1234567 {subject}\n{ERROR_LOG}")).out.contains("Merge"));
}

#[test]
fn a_full_disk_that_the_build_outlived_is_a_lead_and_lines_that_start_alike_stay_whole() {
    let copies =
        |count: usize| (0..count).map(|n| format!("sending art/till-{n}.png to the shelf\n")).collect::<String>();
    let log = format!(
        "{}cp: writing 'a': No space left on device\n{}program finished with exit code 1\n",
        copies(9),
        copies(300)
    );
    for format in ["text", "markdown"] {
        let text = run(&["--format", format], &log).out;
        ["A lead, at line 10", "No space left", "sending art/till-299.png"]
            .into_iter()
            .for_each(|wanted| assert_has(&text, wanted));
    }
}

#[test]
fn spare_room_goes_to_the_middle_of_a_long_line() {
    let line = format!("db: error: {}the key exists, {}", "a field, ".repeat(18), "one more, ".repeat(90));
    assert_has(run(&[], failed_test(&format!("{line}\nt.c:9: main: Assertion `n' failed."))).out, "the key exists");
}

#[test]
fn a_configure_command_with_a_windows_path_is_not_shown_without_its_backslashes() {
    assert!(!run(&[], format!("+ meson setup D:\\shop\\out\n{ERROR_LOG}")).out.contains("D:shop"));
    assert_has(run(&[], format!("+ meson setup out\n{ERROR_LOG}")).out, "configure   meson setup out");
}
