//! gcc's `-fdiagnostics-format=json`, which prints each compilation's diagnostics as one list on one line.

use serde::Deserialize;

#[derive(Deserialize)]
struct Diagnostic {
    kind: String,
    message: String,
    /// The flag that controls a warning.
    option: Option<String>,
    locations: Vec<Range>,
    #[serde(default)]
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Range {
    caret: Option<Point>,
}

#[derive(Deserialize)]
struct Point {
    file: Option<String>,
    line: i64,
    column: i64,
}

/// The diagnostics in the form that gcc gives them without the flag. `None` for any other JSON.
pub(super) fn text_of(json: &[u8]) -> Option<String> {
    let diagnostics: Vec<Diagnostic> = serde_json::from_slice(json).ok()?;
    Some(diagnostics.iter().map(Diagnostic::lines).collect())
}

impl Diagnostic {
    fn lines(&self) -> String {
        let place = match self.locations.first().and_then(|range| range.caret.as_ref()) {
            Some(Point { file: Some(file), line, column: column @ 1.. }) => format!("{file}:{line}:{column}"),
            Some(Point { file: Some(file), line, .. }) => format!("{file}:{line}"),
            _ => "cc1".to_owned(),
        };
        let option = self.option.as_ref().map(|option| format!(" [{option}]")).unwrap_or_default();
        let notes: String = self.children.iter().map(Self::lines).collect();
        format!("{place}: {}: {}{option}\n{notes}", self.kind, self.message)
    }
}
