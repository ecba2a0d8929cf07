//! What several tools share. A tool may import these, and no other tool.

pub mod check_name;
pub mod compiler_context;
pub mod consequence;
pub mod dressed_messages;
pub mod epilogue;
pub mod faults;
pub mod formatter;
pub mod generated_build;
pub mod generic_reason;
pub mod gtest_case;
pub mod lint;
pub mod lint_table;
pub mod misuse;
pub mod own_runner;
pub mod port_build;
pub mod printed_diff;
pub mod rust_tests;
pub mod salience;
pub mod source_text;
pub mod stack_frames;
pub mod symbol;
pub mod test_counts;
pub mod test_report;
pub mod traceback;
pub mod vague_line;
