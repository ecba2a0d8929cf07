//! CocoaPods.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "cocoapods/conflict",
    fit: Fit::Exact,
    literals: &["could not find compatible versions"],
    examples: &["[!] CocoaPods could not find compatible versions for pod \"Till\":"],
    read: Reading::Listing(pattern!(r"CocoaPods could not find compatible versions"), Kind::ConfigureError),
}]);
