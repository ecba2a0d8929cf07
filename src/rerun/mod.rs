//! What a tool makes its command to reproduce from. It knows no tool's command line.
//!
//! A command that ran is only ever read, as an [`Invocation`]. One that is printed is a [`Command`], which takes
//! nothing but [`Word`]s, and text becomes a word only by passing a check.

mod command;
mod invocation;
mod names;
pub mod narrowed;
mod paths;
mod program;
mod repeat;
mod scene;
mod selection;
pub mod side_log;
pub mod stored;
mod test_program;
pub mod variables;
pub mod whole;

pub use crate::model::{Rerun, Setting};
pub use command::{Command, Word, printed};
pub use invocation::Invocation;
pub use names::{is_compiled, is_plain, is_product, names_a_deed};
pub use program::{Program, Value};
pub use scene::{Scene, Trees, stands_in_sources};
pub use selection::Selection;
pub use test_program::is_test_program;

use crate::model::Sealed;
use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

/// How the hint with a formatter's command starts.
pub const MENDING_HINT: &str = "to format it, run\n";

/// Something that failed, as its own tool knows it.
pub trait Subject: Any + Debug + Send + Sync {
    /// The narrowest commands that it is sure of. Each runs only if the one before it passed.
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>>;

    /// The command with which a formatter mends the file.
    fn mend(&self, _: &Scene) -> Option<Command> {
        None
    }

    fn side_log(&self) -> Option<&dyn side_log::SideLog> {
        None
    }
}

impl Rerun {
    /// For a subject that needs nothing else of the log.
    pub fn of(subject: impl Subject) -> Self {
        Self { subject: Sealed(Arc::new(Box::new(subject) as Box<dyn Subject>)), folder: None, setting: Arc::default() }
    }

    pub fn subject_as<S: Subject>(&self) -> Option<&S> {
        (&*self.subject as &dyn Any).downcast_ref()
    }
}

impl Deref for Sealed {
    type Target = dyn Subject;

    fn deref(&self) -> &Self::Target {
        self.0.downcast_ref::<Box<dyn Subject>>().expect("only Rerun::of seals a subject").as_ref()
    }
}
