//! The command line of a `configure` script.

use crate::rerun::side_log::SideLog;
use crate::rerun::{Command, Program, Scene, Subject, Value, names_a_deed};
use crate::support::pattern::pattern;

pub const CONFIGURE: Program = Program {
    is_own_file: true,
    is_flag: |flag| {
        pattern!(r"^--(?:enable|disable|with|without)-[\w-]+(?:=(?:yes|no|auto))?$").matches(flag)
            && !names_a_deed(flag)
    },
    options: &[
        ("--host", TRIPLE),
        ("--build", TRIPLE),
        ("--target", TRIPLE),
        ("--prefix", Value::Needless),
        ("--libdir", Value::Needless),
        ("--sysconfdir", Value::Needless),
        ("--localstatedir", Value::Needless),
        ("--mandir", Value::Needless),
    ],
    takes_variables: true,
    ..Program::fixed(&["./configure"])
};

/// It becomes the start of the compiler's name.
const TRIPLE: Value = Value::Passing(|triple| pattern!(r"^\w+(?:-[\w.]+)+$").matches(triple));

/// The script refused the machine or its options.
#[derive(Debug)]
pub struct Configuration;

impl Subject for Configuration {
    fn side_log(&self) -> Option<&dyn SideLog> {
        Some(self)
    }

    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        scene.configured(&CONFIGURE, None)
    }
}
