//! What several tools share. A tool may import these, and no other tool.

pub mod compiler_context;
pub mod consequence;
pub mod epilogue;
pub mod formatter;
pub mod lint;
pub mod lint_table;
pub mod test_logs;
pub mod test_report;
