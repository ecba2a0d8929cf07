//! colcon, which builds ROS workspaces.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "colcon/failure",
    fit: Fit::Exact,
    literals: &["^Failed "],
    examples: &[fails("Failed   <<< till [2.1s, exited with code 2]")],
    read: Reading::Matching(pattern!(r"^Failed +<<< "), Meaning::Failure),
}]);
