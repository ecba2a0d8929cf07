//! The build tools and shells that run other tools, and the text that they quote.

pub mod diff;
pub mod git;
pub mod make;
pub mod ninja;
pub mod powershell;
pub mod shell;
