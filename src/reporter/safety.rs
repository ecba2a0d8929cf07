//! Keeps a log's text from acting as an escape sequence or as a CI system's command.

/// Controls, the marks that reorder text, and what some readers take for a line end.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line that no terminal or CI runner acts on.
pub fn inert(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => line.push(' '),
            _ if is_active(c) => line.push('\u{fffd}'),
            // `##[`, `##vso[` and `##teamcity[` act anywhere in a line.
            '[' | 'v' | 'V' | 't' if line.ends_with("##") => line.extend([' ', c]),
            _ => line.push(c),
        }
    }
    // `::error::` acts at the start of a line, after any white space.
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// JSON with every value intact: what could act is written as an escape.
pub fn json(value: &impl serde::Serialize) -> anyhow::Result<String> {
    let plain = serde_json::to_string_pretty(value)?;
    let mut escaped = String::with_capacity(plain.len() + 1);
    let mut rest = plain.as_str();
    // Controls below the space are escapes already, but for the layout's line ends.
    while let Some(at) = rest.bytes().position(|byte| byte == b'#' || byte >= 0x7f) {
        escaped.push_str(&rest[..at]);
        let Some(c) = rest[at..].chars().next() else { break };
        rest = &rest[at + c.len_utf8()..];
        let could_start_command = c == '#' && escaped.ends_with('#');
        if could_start_command || is_active(c) {
            escaped.push_str(&format!("\\u{:04x}", c as u32));
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped + rest + "\n")
}
