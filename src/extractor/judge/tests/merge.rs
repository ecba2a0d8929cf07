//! One finding for each failure.

use super::*;

#[test]
fn one_error_in_several_edges_and_steps_is_one_finding() {
    let edge = |output: &str| format!("FAILED: {output}\ncc\n{ERROR}\n{STOPPED}");
    let report = actions(&[(&edge("x/a.o"), true), (&edge("y/a.o"), true), (&edge("y/a.o"), true)]);
    assert_eq!((report.findings.len(), report.failed_edges.len()), (1, 2));
    assert_eq!((&top(&report).steps[..], top(&report).outputs.len()), (&[1, 2, 3][..], 2));
}

#[test]
fn the_symbols_of_one_link_are_one_finding() {
    let undefined = |file: &str, name: &str| format!("{file}:(.text+0x1): undefined reference to `{name}'\n");
    let link = [undefined("a.c", "f"), undefined("b.c", "f"), undefined("b.c", "g")].concat();
    let report = scan(&format!("{link}make: *** [till] Error 1\n{}make: *** [shop] Error 1", undefined("c.c", "h")));
    let messages: Vec<&str> = report.findings.iter().map(|finding| &finding.message[..]).collect();
    assert_eq!(messages, ["2 undefined symbols in till", "undefined symbol h in shop"]);
    assert_eq!(top(&report).symbols[0].referenced_from, ["a.c", "b.c"]);
}

#[test]
fn tests_that_stop_at_one_assertion_are_one_finding() {
    let test = |name: &str| {
        format!("******************** TEST 'S :: {name}' FAILED ********************\nLLVM ERROR: no room\n")
    };
    assert_eq!(test_names(top(&scan(&[test("a.ll"), test("b.ll")].concat()))), ["S :: a.ll", "S :: b.ll"]);
}

#[test]
fn undefined_and_duplicate_symbols_are_two_findings() {
    let link = "a.c:(.text+0x1): undefined reference to `f'\nld: b.o:(.text+0x1): multiple definition of `g'";
    assert_eq!(lines_of(&failed(link)), [1, 2]);
}

#[test]
fn a_symbol_that_two_links_miss_has_the_uses_of_both() {
    let link = |file| format!("{file}:(.text+0x1): undefined reference to `f'\n%result edge failed till");
    let report = play(&format!("{} | {}", link("a.c"), link("b.c")));
    assert_eq!(top(&report).symbols[0].referenced_from, ["a.c", "b.c"]);
}

#[test]
fn a_test_stands_at_its_first_mention_with_a_place_or_else_with_a_reason() {
    let (bare, placed) = ("%open program failed P | packing", "%open placed-program failed P | packing");
    let with_reason = "%open program failed P | %lead error command-error odd";
    let line = |first: &str, second: &str| lines_of(&play(&format!("{first} | {second}")))[0];
    assert_eq!([line(bare, with_reason), line(with_reason, placed)], [3, 3]);
    assert_eq!([line(bare, bare), line(with_reason, with_reason), line(placed, placed)], [1, 1, 1]);
}
