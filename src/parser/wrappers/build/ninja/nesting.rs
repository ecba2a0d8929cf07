//! Finds the edge of an outer build that ran the ninja in which an edge failed.

use super::rerun::Output;
use crate::model::{FailedEdge, Report};
use crate::support::folder::{below, joined};
use crate::support::pattern::pattern;

/// Where a failed edge stands among the log's runs of ninja.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub log_line: u64,
    pub stopped_runs: u64,
    /// A run has stopped right above it.
    pub follows_stop: bool,
}

/// An edge whose command builds another folder.
pub struct Outer<'r> {
    pub edge: &'r FailedEdge,
    pub output: &'r Output,
    /// As the log spells it.
    pub inner_folder: String,
}

impl Position {
    /// An edge that has the console is reported after its output, and any other before it.
    fn holds(self, inner: Self) -> bool {
        if self.follows_stop {
            inner.stopped_runs + 1 == self.stopped_runs
        } else {
            inner.stopped_runs == self.stopped_runs && inner.log_line > self.log_line
        }
    }
}

/// The edges around this one, the nearest first.
pub fn outer_edges<'r>(report: &'r Report, inner: &Output) -> Vec<Outer<'r>> {
    const DEEPEST: usize = 4;
    let around = |position: Position| {
        report.failed_edges.iter().rev().find_map(|edge| {
            let output: &Output = edge.rerun.as_ref()?.subject_as()?;
            let command = edge.command.as_deref().filter(|_| output.position.holds(position))?;
            Some(Outer { edge, output, inner_folder: built_folder(command)? })
        })
    };
    std::iter::successors(around(inner.position), |outer| around(outer.output.position)).take(DEEPEST).collect()
}

/// The folder of `cd /b/x && cmake --build .`, as CMake writes it.
fn built_folder(command: &str) -> Option<String> {
    let command = command.replace('\\', "/").replace('"', "");
    let [start, rest] = pattern!(r"\bcd (?:/D )?(.+?) && (.*)").groups(&command)?;
    let [built, entered] =
        pattern!(r"cmake(?:\.exe)? --build (\S+)|(?:^|[ /])ninja(?:\.exe)?(?: -C (\S+)| |$)").groups(rest)?;
    Some(joined(start, [built, entered, "."].into_iter().find(|folder| !folder.is_empty())?))
}

impl Outer<'_> {
    /// The way from this edge's build folder to another. CMake lists each output again with its absolute path.
    pub fn way_to<'f>(&self, folder: &'f str) -> Option<&'f str> {
        let ending = format!("/{}", self.output.name.replace('\\', "/"));
        let mut absolute = self.edge.outputs.iter().map(|output| output.replace('\\', "/"));
        absolute.find_map(|output| below(output.strip_suffix(&ending)?, folder))
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    const STOP: &str = "ninja: build stopped: subcommand failed.";
    const INNER: &str = "[1/2] CC till.o\nFAILED: till.o\ncc -c till.c\ntill.c:1:1: error: no name 'n'";
    const OUTER: &str = "FAILED: sub/CMakeFiles/check-till /bot/b/sub/CMakeFiles/check-till\n\
        cd /bot/b/sub/bins && /usr/bin/cmake --build /bot/b/sub/bins/ --target check";

    #[test]
    fn an_inner_edge_is_built_in_its_own_folder_whichever_is_reported_first() {
        for log in [format!("{INNER}\n{STOP}\n{OUTER}\n{STOP}"), format!("[1/3] Sub\n{OUTER}\n{INNER}\n{STOP}\n{STOP}")]
        {
            assert_eq!(command(&log).as_deref(), Some("ninja -C sub/bins till.o"));
        }
    }

    #[test]
    fn a_sibling_of_the_outer_edge_is_not_inside_it() {
        let log = format!("{INNER}\n[2/3] Sub\n{OUTER}\n{STOP}\n{STOP}");
        assert_eq!(command(&log).as_deref(), Some("ninja till.o"));
    }

    #[test]
    fn without_the_way_to_the_inner_folder_the_outer_goal_stands_in() {
        let outer = OUTER.replace(" /bot/b/sub/CMakeFiles/check-till", "");
        assert_eq!(command(&format!("{INNER}\n{STOP}\n{outer}\n{STOP}")).as_deref(), Some("ninja check-till"));
    }
}
