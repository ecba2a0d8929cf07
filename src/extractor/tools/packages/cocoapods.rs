//! CocoaPods.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "cocoapods/conflict",
    fit: Fit::Exact,
    literals: &["could not find compatible versions"],
    examples: &[gives(
        "[!] CocoaPods could not find compatible versions for pod \"Till\":",
        Kind::ConfigureError,
        ITS_LINE,
    )],
    read: Reading::Listing(pattern!(r"CocoaPods could not find compatible versions"), Kind::ConfigureError),
}]);
