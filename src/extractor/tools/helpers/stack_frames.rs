//! Finds the project's own frame in the stacks of the JVM and of Node.js.

use crate::model::Location;
use crate::parser::prelude::*;

/// The first frame of the class that the test's name holds.
pub fn frame_of_test<'a>(name: &str, lines: impl Iterator<Item = Line<'a>>) -> Option<Location> {
    let frame = pattern!(r"(?:\(| at )(([\w$]+)\.(?:java|kt|scala|groovy)):(\d+)\)?$");
    let mut frames = lines.filter_map(|line| frame.groups(line.trimmed()));
    let [file, _, line] = frames
        .find(|[_, class, _]| name.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == *class))?;
    Some(Location::new(file, line, ""))
}

/// The first stack frame in the project's own code.
pub fn own_frame<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Location> {
    let frames = lines.filter_map(|line| strip_any(line.trimmed(), &["at ", "❯ "]));
    frames.filter(|frame| !contains_any(frame, &["node_modules", "node:", "(internal/"])).find_map(|frame| {
        let [file, line, column] = pattern!(r"(?:file://)?([^\s(]+\.\w+):(\d+):(\d+)\)?(?: \{)?$").groups(frame)?;
        Some(Location::new(head(file, 1000), line, column))
    })
}
