//! The build tools and shells that run other tools, and the text that they quote.

mod diff;
mod git;
mod make;
mod ninja;
mod powershell;
mod shell;
