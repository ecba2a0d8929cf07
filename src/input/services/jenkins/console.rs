//! Finds the builds of a pipeline's `build` steps in its console, since the API does not list them.

use crate::input::services::records::encoded;
use crate::support::limits::LINE_BYTES;
use crate::support::pattern::{Pattern, pattern};
use crate::support::text::push_new;
use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};

/// The text is kept in a temporary file, which must not fill the disk.
const MOST_BYTES: usize = 1 << 30;
/// Each costs a request.
const MOST_BUILDS: usize = 500;

/// After a time, if there is one: the job's display name, the number, and how the line goes on.
static FAILED_BUILD: &Pattern = pattern!(
    r"^(?:\[?[\dTZ:.-]{8,}\]? +)?(?:Build (.+) #(\d+) completed:|(?:ERROR: )?(.+) #(\d+) completed with status)",
    r" (?:FAILURE|UNSTABLE|ABORTED)\b"
);

pub struct Console {
    file: File,
    /// Each job's path, with the build's number.
    pub failed_builds: Vec<(String, u64)>,
    /// The failure of such a build is what ended the pipeline.
    pub ends_with_their_failure: bool,
}

impl Console {
    pub fn read(text: impl Read) -> Result<Self> {
        let mut console =
            Self { file: tempfile::tempfile()?, failed_builds: Vec::new(), ends_with_their_failure: false };
        let mut copy = BufWriter::new(console.file.try_clone()?);
        let mut text = BufReader::new(text);
        let (mut bytes, mut size) = (Vec::new(), 0);
        let (mut is_past_end, mut line_before) = (false, None);
        while text.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes)? > 0 {
            size += bytes.len();
            ensure!(size <= MOST_BYTES, "the console is too large to keep");
            copy.write_all(&bytes)?;
            let line = String::from_utf8_lossy(bytes.trim_ascii_end());
            is_past_end |= line.ends_with("[Pipeline] End of Pipeline");
            if let Some(retried) = line_before.take().filter(|_| line.ends_with("Retrying")) {
                console.failed_builds.retain(|build| *build != retried);
            }
            if let Some(build) = failed_build(&line).filter(|_| console.failed_builds.len() < MOST_BUILDS) {
                console.ends_with_their_failure |= is_past_end;
                push_new(&mut console.failed_builds, build.clone());
                line_before = Some(build);
            }
            bytes.clear();
        }
        copy.flush()?;
        Ok(console)
    }

    pub fn text(&self) -> Result<File> {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        Ok(file)
    }
}

fn failed_build(line: &str) -> Option<(String, u64)> {
    crate::support::text::find(line, " completed")?;
    let (name, number) = match FAILED_BUILD.groups(line)? {
        ["", "", name, number] | [name, number, ..] => (name, number),
    };
    // A branch's job has the slashes of its name encoded, and a path encodes that name again.
    let folder =
        |name: &str| (!matches!(name, "." | "..")).then(|| format!("/job/{}", encoded(&name.replace('/', "%2F"))));
    Some((name.split(" » ").map(folder).collect::<Option<String>>()?, number.parse().ok()?))
}
