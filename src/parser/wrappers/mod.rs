//! CI systems, bots and the build tools that run other tools: what opens and closes the scopes.

pub mod bots;
pub mod build;
pub mod ci;
pub mod helpers;
