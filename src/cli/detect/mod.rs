//! What a command can find out by itself in a git checkout.

pub mod repository;
