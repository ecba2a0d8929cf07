//! The parts of a name in C++, and in languages that spell theirs alike.

/// `Graph` for `const struct orc::Graph<int>`.
pub fn bare_name(spelling: &str) -> String {
    let name = qualified_name(spelling);
    name.rsplit("::").next().unwrap_or(&name).to_owned()
}

/// `shop::total` for `shop::total(int)` and for MSVC's `int __cdecl shop::total(int)`.
pub fn qualified_name(spelling: &str) -> String {
    let spelling = spelling.replace("(anonymous namespace)::", "");
    let mut outside = String::new();
    let mut depth = 0_usize;
    for c in spelling.chars() {
        match c {
            '(' if depth == 0 => break,
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(c),
            _ => {}
        }
    }
    let words = outside.split([' ', '*', '&']);
    words.rev().find(|word| !matches!(*word, "" | "const")).unwrap_or(&spelling).to_owned()
}

/// Without parameters, which each platform spells its own way, and without the `_` that some put first.
pub fn linker_neutral_name(symbol: &str) -> String {
    // These have no one name to pick out.
    if symbol.contains("operator") || symbol.contains(" for ") {
        return symbol.replace(' ', "");
    }
    qualified_name(symbol).trim_start_matches("__imp_").trim_start_matches('_').to_owned()
}
