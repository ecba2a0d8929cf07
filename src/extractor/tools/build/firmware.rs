//! The firmware builders PlatformIO and ESP-IDF.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "platformio/failure",
        fit: Fit::Exact,
        literals: &["[FAILED] Took ", "^*** [.pio", "^cmake failed with exit code"],
        examples: &[fails("===== [FAILED] Took 1.20 seconds ====="), fails("*** [.pio/build/uno/src/a.cpp.o] Error 1")],
        read: Reading::Matching(
            pattern!(r"\[FAILED\] Took |^\*\*\* \[\.pio.*\] (?:Error|Explicit exit)|^cmake failed with exit code"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "platformio/success",
        fit: Fit::Exact,
        literals: &["[SUCCESS] Took "],
        examples: &[passes("===== [SUCCESS] Took 1.20 seconds =====")],
        read: Reading::Literal(Meaning::Success),
    },
    Rule {
        name: "firmware/too-big",
        fit: Fit::Exact,
        literals: &[
            "^Error: The program size (",
            "^Error: app partition is too small",
            "^Error: All app partitions are too small",
        ],
        examples: &[gives(
            "Error: The program size (33000 bytes) is greater than maximum allowed (32256 bytes)",
            Kind::CommandError,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::CommandError, Strength::Known)),
    },
    Rule {
        name: "platformio/unknown-name",
        fit: Fit::Exact,
        literals: &["^UnknownPackageError: ", "^UnknownBoard: ", "^UnknownPlatform: ", "^Error: Unknown board ID"],
        examples: &[gives("Error: Unknown board ID 'lamp'", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Known)),
    },
]);
