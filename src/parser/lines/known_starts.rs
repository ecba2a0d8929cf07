//! The starts of lines that are a tool's own, and so are no prefix however many lines share them.

/// The first three bytes of a start, in lower case. A shorter start says too little of whose line it is.
type Key = u32;

/// Sorted by key.
pub struct KnownStarts(Vec<(Key, &'static [u8])>);

fn key_of(text: &[u8]) -> Option<Key> {
    let [first, second, third, ..] = text else { return None };
    Some(Key::from_be_bytes([0, first.to_ascii_lowercase(), second.to_ascii_lowercase(), third.to_ascii_lowercase()]))
}

impl KnownStarts {
    pub fn new(starts: impl IntoIterator<Item = &'static [u8]>) -> Self {
        let mut keyed: Vec<_> = starts.into_iter().filter_map(|start| Some((key_of(start)?, start))).collect();
        keyed.sort_unstable_by_key(|(key, _)| *key);
        Self(keyed)
    }

    /// Whether the line has one of them, in any letter case.
    pub fn begin(&self, line: &str) -> bool {
        let line = line.as_bytes();
        let Some(wanted) = key_of(line) else { return false };
        let first = self.0.partition_point(|(key, _)| *key < wanted);
        let mut candidates = self.0[first..].iter().take_while(|(key, _)| *key == wanted);
        candidates.any(|(_, start)| line.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
    }
}

#[cfg(test)]
mod tests {
    use super::KnownStarts;

    #[test]
    fn a_start_counts_whole_in_any_case_and_from_three_bytes() {
        let starts = KnownStarts::new(["npm ERR!", "make: ", "npm error", "E "].map(str::as_bytes));
        assert!(starts.begin("NPM error code 1") && starts.begin("make: stop"));
        assert!(!starts.begin("npm er") && !starts.begin("maker: stop") && !starts.begin("E  assert"));
    }
}
