//! What any program may print.

pub mod machine;
pub mod script;
pub mod test_counts;
pub mod unknown;
