//! What a log tells of how to run a failed thing again.

use std::any::Any;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Rerun {
    pub subject: Sealed,
    /// Where the tool says that it ran.
    pub folder: Option<String>,
    pub setting: Arc<Setting>,
}

/// A failed thing in its tool's own terms, which only the stage that makes commands can read.
#[derive(Clone, Debug)]
pub struct Sealed(pub Arc<dyn Any + Send + Sync>);

/// What the log had said of its commands by then.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The last command that it echoes, or all of a script that is echoed before it runs.
    pub script: String,
    /// Where that started, if the log says.
    pub directory: Option<String>,
    /// Where the last generator wrote its build files.
    pub build_folder: Option<String>,
}
