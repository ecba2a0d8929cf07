//! Formats that hold a log or its results: JSON, HTML and JUnit XML.

pub mod captured;
pub mod html;
pub mod json;
pub mod junit;
pub mod rewritten;
pub mod test_results;
