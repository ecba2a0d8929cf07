//! Every bound on input and on what is kept. `docs/limits.md` states them for users.

pub const LINE_BYTES: usize = 64 << 10;
pub const EVIDENCE_BYTES: usize = 2000;
/// That a rule chooses.
pub const EVIDENCE_LINES: usize = 16;
/// Of a whole passage.
pub const PASSAGE_LINES: usize = 150;
pub const PASSAGE_BYTES: usize = 24 << 10;
/// Findings of one log that have a whole passage. Later ones have only the lines that their rule chose.
pub const PASSAGES: usize = 100;
/// A path or a function's name that is taken from a log.
pub const PATH_BYTES: usize = 500;
pub const SYMBOL_BYTES: usize = 8 << 10;
/// In one log, over all findings.
pub const SYMBOLS: usize = 2000;
pub const USES_PER_SYMBOL: usize = 5;
pub const FINDINGS: usize = 1000;
pub const FAILED_EDGES: usize = 200;
pub const STEPS: usize = 2000;

/// A mail, a web page or a JSON report, each of which is held whole.
pub const DOCUMENT_BYTES: u64 = 64 << 20;
pub const NESTING: usize = 4;
pub const ARCHIVE_MEMBERS: usize = 10_000;
/// Packed input may grow to this size plus [`EXPANSION_RATIO`] times its own.
pub const EXPANSION_BYTES: u64 = 512 << 20;
pub const EXPANSION_RATIO: u64 = 100;

/// Files listed under `--source` or `--build-dir`.
pub const TREE_FILES: usize = 1_000_000;
/// A source or build file that is searched.
pub const SOURCE_FILE_BYTES: u64 = 4 << 20;
