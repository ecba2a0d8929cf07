//! Gradle and Ant, as far as they relay native builds.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool { relays: &["C/C++: ", "[exec] "], rules: &[] };
