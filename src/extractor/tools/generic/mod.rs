//! What any program may print.

pub mod machine;
pub mod script;
pub mod unknown;
