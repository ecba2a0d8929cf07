//! Valgrind. It exits as its program does unless it is told otherwise, so a report is only a lead.

use crate::model::Location;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "valgrind/report",
    fit: Fit::Exact,
    literals: &["^==0", "^==1", "^==2", "^==3", "^==4", "^==5", "^==6", "^==7", "^==8", "^==9"],
    examples: &[
        gives(
            "==7== Invalid read of size 4\n==7==    at 0x10: last (ring.c:3)",
            Kind::TestFailure,
            "valgrind: Invalid read of size 4",
        )
        .at("ring.c:3"),
        says_nothing("==7== HEAP SUMMARY:"),
    ],
    read: Reading::With(read_line),
}]);

/// What follows the process's number.
fn message_of(line: Line<'_>) -> Option<&str> {
    let (process, message) = line.trimmed().strip_prefix("==")?.split_once("==")?;
    let is_process = process.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b':' | b'.' | b' '));
    (is_process && (message.is_empty() || message.starts_with(' '))).then(|| message.trim_ascii_start())
}

const ERRORS: &[&str] = &[
    "Invalid read", "Invalid write", "Invalid free", "Invalid alignment", "Mismatched ", "Conditional jump or move",
    "Use of uninitialised", "Syscall param ", "Source and destination overlap", "Argument '", "Jump to the invalid",
    "Process terminating with", "Possible data race", "Conflicting load", "Conflicting store",
];

fn read_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = message_of(at.line())?;
    let strength = if starts_with_any(message, ERRORS) {
        Strength::Telling
    } else if message.contains(" are definitely lost in ") {
        Strength::Exception
    } else if message.contains(" are possibly lost in ") {
        Strength::Error
    } else {
        return Some(Role::Context);
    };
    let report = at.after().take(30).take_while(|line| message_of(*line).is_some_and(|text| !text.is_empty()));
    let own_frame = report.clone().find_map(|line| Some((line, own_place(line)?)));
    let about_memory = report.skip_while(|line| !line.text().contains(" Address 0x"));
    let allocation = about_memory.clone().take(1).chain(about_memory.filter(|line| own_place(*line).is_some()).take(1));
    let (frame, place) = own_frame.unzip();
    // The number of a loss record depends on all other leaks.
    let message = message.split(" in loss record ").next()?;
    let finding = found(at, Kind::TestFailure, &format!("valgrind: {message}")).quoting(frame).quoting(allocation);
    notes.problem(finding.placed(place), strength)
}

/// The place of a frame that is in neither Valgrind's allocator nor the C library's string functions.
fn own_place(line: Line) -> Option<Location> {
    let frame = strip_any(message_of(line)?, &["at 0x", "by 0x"])?;
    let (_, site) = frame.strip_suffix(')')?.rsplit_once('(')?;
    place_at_end(site).filter(|place| !place.file.contains("vg_replace_") && !place.file.ends_with(".S"))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_place_is_outside_the_allocator() {
        let log = "==7== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1\n==7==    at 0x48: malloc (vg_replace_malloc.c:381)\n==7==    by 0x10: main (a.c:5)\n==7== ERROR SUMMARY: 1 errors from 1 contexts";
        assert_eq!(place(&cause(log, TestFailure, 1)), "a.c:5");
        harmless("==7== Memcheck, a memory error detector\n==7== ERROR SUMMARY: 0 errors from 0 contexts");
    }
}
