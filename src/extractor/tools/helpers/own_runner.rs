//! Whether the Python tests of a log need their project's own runner.

/// Plain `unittest` cannot run such tests.
#[derive(Default)]
pub struct NeedsOwnRunner(pub bool);
