//! Makes clean lines of a log, and reads the wrappers and build tools that give it its structure.
//! It knows nothing of any compiler's messages.

mod dialect;
mod event;
pub mod example;
pub mod lines;
mod notes;
mod place;
pub mod prefilter;
mod problem;
mod rule;
pub mod wrappers;

pub use dialect::{BuildFiles, DeclaredTest, Dialect, JunitDialect};
pub use event::{Edge, Ending, Event, Scope, ScopeKind, StepStart};
pub use lines::{Channel, Cursor, Line, Role};
pub use notes::{Facts, Follow, Notes};
pub use problem::{Problem, Strength};
pub use rule::{Fit, Meaning, Reading, Rule, TOOLS, Tool};

/// What a file that describes a tool needs.
pub mod prelude {
    pub use super::example::{ITS_LINE, fails, gives, passes, says_nothing};
    pub use super::place::{path_at_end, place_at_end};
    pub use super::problem::{failed_test, found, name_pattern, stated_by};
    pub use super::{Cursor, Edge, Ending, Event, Fit, Follow, Line, Meaning, Notes, Problem, Reading, Role, Rule};
    pub use super::{Dialect, JunitDialect, Scope, ScopeKind, StepStart, Strength, TOOLS, Tool};
    pub use crate::model::{Activity, Finding, Kind};
    pub use crate::rerun::{Program, Value};
    pub(crate) use crate::support::pattern::{pattern, starting_with};
    pub use crate::support::text::{contains_any, head, non_empty, split_digits, starts_with_any, strip_any};
    pub use linkme::distributed_slice;
}
