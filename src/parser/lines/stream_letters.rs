//! The letters with which Buildbot's stored logs start each line.

use crate::support::text::starts_with_any;

/// In the master's own storage each line starts with its stream: `h`, `o` or `e`.
pub fn has_stream_letters(sample: &[&str]) -> bool {
    let all_lettered = sample.iter().all(|line| line.is_empty() || line.starts_with(['h', 'o', 'e']));
    all_lettered
        && sample.iter().any(|line| starts_with_any(line, &["h in dir ", "h argv: ", "hprogram finished", "o["]))
}

pub fn without_stream_letter(line: &str) -> &str {
    line.strip_prefix(['h', 'o', 'e']).unwrap_or(line)
}
