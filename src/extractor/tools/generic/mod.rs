//! What any program may print.

mod machine;
mod script;
mod unknown;
