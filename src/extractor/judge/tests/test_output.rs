//! What a test prints.

use super::*;

#[test]
fn a_test_shows_the_most_telling_thing_that_it_printed() {
    let message =
        |output: &str| top(&scan(&format!("1/1 Test #1: cart ....***Failed    0.01 sec\n{output}"))).message.clone();
    assert_eq!(message("packing\nthe till cannot open"), "cart: the till cannot open");
    assert_eq!(message(&format!("frob: error: no widget\n{ERROR}\n{OTHER_ERROR}")), "cart: no name 'n'");
    assert_eq!(message(&format!("{ERROR}\nLLVM ERROR: no room")), "cart: LLVM ERROR: no room");
    assert_eq!(message(&format!("{ERROR}\nt.cpp(5): error: in \"adds\": n is 2")), "cart: n is 2");
    assert_eq!(message(&format!("+ make\n[1/1] CC a.o\nmake: *** [a.o] Error 1\n{ERROR}")), "cart: no name 'n'");
    cause("1/1 Test #1: cart ....***Failed    0.01 sec\nLLVM ERROR: x\ncp: a: No space left on device", OutOfDisk, 3);
}
