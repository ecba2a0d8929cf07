//! Undefined and duplicate symbols, as each linker reports them.

use crate::extractor::tools::helpers::dressed_messages::{project_of, without_project};
use crate::extractor::tools::helpers::symbol::{symbol, symbol_finding, undefined_symbol};
use crate::model::Symbol;
use crate::parser::prelude::*;
use crate::support::limits::{PATH_BYTES, SYMBOL_BYTES, USES_PER_SYMBOL};
use crate::support::text::{clipped, extension};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "ld/undefined",
        fit: Fit::Exact,
        literals: UNDEFINED_REFERENCE,
        examples: &[
            gives("a.c:(.text+0x5): undefined reference to `f(int)'", Kind::UndefinedSymbol, "undefined symbol f(int)"),
            gives("a.c:(.text+0x5)：对‘f’未定义的引用", Kind::UndefinedSymbol, "undefined symbol f"),
        ],
        read: Reading::With(read_gnu_undefined),
    },
    Rule {
        name: "ld/duplicate",
        fit: Fit::Exact,
        literals: MULTIPLE_DEFINITION,
        examples: &[gives(
            "b.c:(.text+0x0): multiple definition of `f'; a.o:a.c:(.text+0x0): first defined here",
            Kind::DuplicateSymbol,
            "duplicate symbol f",
        )],
        read: Reading::With(read_gnu_duplicate),
    },
    Rule {
        name: "lld/undefined",
        fit: Fit::Exact,
        literals: &["undefined symbol", "undefined hidden symbol", "undefined protected symbol"],
        examples: &[
            gives("ld.lld: error: undefined symbol: f", Kind::UndefinedSymbol, "undefined symbol f"),
            gives("ld.lld: error: undefined hidden symbol: f", Kind::UndefinedSymbol, "undefined symbol f"),
        ],
        read: Reading::With(read_lld_undefined),
    },
    Rule {
        name: "lld/duplicate",
        fit: Fit::Exact,
        literals: &["duplicate symbol"],
        examples: &[
            gives("ld.lld: error: duplicate symbol: f", Kind::DuplicateSymbol, "duplicate symbol f"),
            gives("duplicate symbol '_f' in:", Kind::DuplicateSymbol, "duplicate symbol _f"),
        ],
        read: Reading::With(read_duplicate),
    },
    Rule {
        name: "apple-ld/undefined",
        fit: Fit::Exact,
        literals: &["referenced from:"],
        examples: &[gives(
            "  \"f(int)\", referenced from:\n      _main in a.o",
            Kind::UndefinedSymbol,
            "undefined symbol f(int)",
        )],
        read: Reading::With(read_apple_undefined),
    },
    Rule {
        name: "msvc-link/symbol",
        fit: Fit::Exact,
        literals: &["LNK2001", "LNK2019", "LNK2005"],
        examples: &[gives(
            "a.obj : error LNK2019: unresolved external symbol f referenced in function main",
            Kind::UndefinedSymbol,
            "undefined symbol f",
        )],
        read: Reading::With(read_msvc),
    },
    Rule {
        name: "modpost/undefined",
        fit: Fit::Exact,
        literals: &["undefined!"],
        examples: &[gives(
            "ERROR: modpost: \"f\" [drivers/a.ko] undefined!",
            Kind::UndefinedSymbol,
            "undefined symbol f",
        )],
        read: Reading::With(read_modpost),
    },
])
.speaking(&DIALECT);

const UNDEFINED_REFERENCE: &[&str] = &[
    "undefined reference to ",
    "Undefined reference to ",
    "undefined references to ",
    "undefinierter Verweis auf ",
    "Nicht definierter Verweis auf ",
    "référence indéfinie vers ",
    "referencia a ",
    "неопределённая ссылка на ",
    "未定义的引用",
];
const MULTIPLE_DEFINITION: &[&str] =
    &["multiple definition of ", "Mehrfachdefinition von ", "définitions multiples de "];
const QUOTES: &[char] = &['`', '\'', '"', '‘', '’', '«', '»', ' '];

/// The source file in `obj:src:(section+0x1)`, `src:12`, or `lib.a(obj):src`.
fn file_of_site(site: &str) -> &str {
    let site = site.split(":(").next().unwrap_or(site).split(":function ").next().unwrap_or(site);
    let site =
        [".o:", ".obj:", ".o):"].iter().find_map(|object| site.rsplit_once(object)).map_or(site, |(_, source)| source);
    let site = site.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(site, |(file, _)| file);
    if site.starts_with("(.") || site.contains(": (.") { "" } else { head(path_at_end(site), PATH_BYTES) }
}

/// GNU ld names the object and the function once, above the lines about them.
fn enclosing_function<'a>(at: Cursor<'a>) -> Option<(&'a str, &'a str)> {
    let is_about_symbol =
        |line: &Line| contains_any(line.text(), UNDEFINED_REFERENCE) || contains_any(line.text(), MULTIPLE_DEFINITION);
    let heading = at.before().take(30).find(|line| !is_about_symbol(line))?.trimmed();
    let (object, function) = heading.split_once(": in function ").or(heading.split_once(": In function "))?;
    Some((head(path_at_end(object), PATH_BYTES), head(function.trim_end_matches(':').trim_matches(QUOTES), PATH_BYTES)))
}

fn read_gnu_undefined(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (site, rest) = UNDEFINED_REFERENCE.iter().find_map(|phrase| at.text().split_once(phrase))?;
    if site.ends_with("more ") {
        return Some(Role::Context);
    }
    let (site, rest) = match site.rsplit_once('对') {
        Some((site, name)) if rest.is_empty() => (site, name),
        _ => (site, rest.strip_prefix("symbol ").unwrap_or(rest)),
    };
    let is_linker = site.trim_end().ends_with([':', '：']) || site.is_empty() && rest.starts_with('`');
    let raw = match rest.split_once(" [--no-allow-shlib") {
        Some((raw, _)) => raw,
        None => rest.strip_prefix(QUOTES)?.split(['\'', '’', '»', '«']).next()?.trim_matches(QUOTES),
    };
    if !is_linker || raw.is_empty() {
        return None;
    }
    let site = site.trim_end_matches([':', '：', ' ']).trim_end_matches("error").trim_end_matches([':', ' ']);
    let gold =
        site.split_once(":function ").map(|(object, function)| (object.split(':').next().unwrap_or(""), function));
    let (object, function) = gold.or_else(|| enclosing_function(at)).unwrap_or_default();
    let mut symbol = symbol(raw);
    symbol.add_use(
        Some(file_of_site(site)).filter(|file| !file.is_empty()).unwrap_or(object),
        head(function, PATH_BYTES),
    );
    let mut finding = symbol_finding(at, Kind::UndefinedSymbol, symbol, object);
    finding.location = place_at_end(site.split(":(").next()?).map(|mut place| {
        place.file = file_of_site(&place.file).to_owned();
        place
    });
    notes.error(finding.quoting(at.after().take(1).filter(|line| line.text().contains("DSO missing"))))
}

fn read_gnu_duplicate(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (site, rest) = MULTIPLE_DEFINITION.iter().find_map(|phrase| at.text().split_once(phrase))?;
    let (raw, rest) = rest.strip_prefix(QUOTES)?.split_once(['\'', '’', '»', '«'])?;
    let site = site.trim_end().strip_suffix(':')?;
    let earlier = rest.strip_prefix(';').unwrap_or(at.next_text());
    let earlier =
        earlier.split_once(": first defined").or(earlier.split_once(": previous definition")).map(|(site, _)| site);
    let object = enclosing_function(at).map_or("", |(object, _)| object);
    let mut symbol = symbol(raw.trim_matches(QUOTES));
    for (site, object) in
        earlier.map(|site| (site, site.split(":(").next().unwrap_or(site))).into_iter().chain([(site, object)])
    {
        let file = Some(file_of_site(site)).filter(|file| !file.is_empty()).unwrap_or(path_at_end(object));
        let line = place_at_end(site.split(":(").next()?).and_then(|place| place.line);
        symbol
            .defined_in
            .extend(non_empty(file).map(|file| line.map_or(file.clone(), |line| format!("{file}:{line}"))));
    }
    // Two sources of one name differ only by their objects.
    if let ([first, second], Some(earlier)) = (&mut symbol.defined_in[..], earlier)
        && first == second
        && !first.contains(':')
        && let Some((other, _)) = earlier.split_once(".o:").filter(|_| !object.is_empty())
    {
        (*first, *second) = (format!("{}.o", head(path_at_end(other), PATH_BYTES)), object.to_owned());
    }
    notes.error(symbol_finding(at, Kind::DuplicateSymbol, symbol, object))
}

/// The `>>>` entries under an lld or mold error; old mold runs several together.
fn lld_entries<'a>(at: Cursor<'a>) -> Vec<&'a str> {
    let is_entry = |line: &Line| {
        line.trimmed().starts_with(">>>")
            || line.quote_depth() > at.line().quote_depth()
            || line.text().contains(".o:(")
    };
    let lines = at.after().take(12).take_while(|line| is_entry(line) && !line.text().contains("error: "));
    lines.flat_map(|line| line.text().split(">>>")).map(str::trim).filter(|entry| !entry.is_empty()).collect()
}

/// The path in `a.c:3 (src/a.c:3)`, or the entry itself.
fn lld_site(entry: &str) -> &str {
    let path = match entry.strip_suffix(')').and_then(|rest| rest.split_once(" (")) {
        Some((_, path)) if !entry.contains(":(") => path,
        _ => entry,
    };
    head(path, 1000)
}

fn read_lld_undefined(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.contains("Undefined symbols") {
        return Some(Role::Context);
    }
    let (before, raw) = ["ndefined symbol: ", "ndefined hidden symbol: ", "ndefined protected symbol: "]
        .iter()
        .find_map(|phrase| text.split_once(phrase))?;
    if !contains_any(before, &["error: ", "ERROR: "]) || before.contains("lookup error") {
        return None;
    }
    let mut symbol = symbol(raw.split(" (referenced by").next()?.trim());
    let entries = lld_entries(at);
    // wasm-ld names the object before the message.
    let mut object = before.rsplit(": ").nth(1).filter(|word| word.contains('.') && !word.contains(' ')).unwrap_or("");
    symbol.add_use(object, "");
    let mut location = None;
    for (index, entry) in entries.iter().enumerate() {
        let Some(site) = entry.strip_prefix("referenced by ").map(lld_site) else { continue };
        let in_object = if site.contains(":(") { site } else { entries.get(index + 1).copied().unwrap_or("") };
        let (file, function) = match in_object.split_once(":(") {
            Some(parts) if !in_object.starts_with("referenced") => parts,
            _ => (site, ""),
        };
        let function = function.split_once(") in archive").map(|(name, _)| name).or(function.strip_suffix(')'));
        symbol.add_use(file_of_site(site), head(function.unwrap_or(""), PATH_BYTES));
        location = location.or_else(|| place_at_end(site));
        object = if object.is_empty() { file } else { object };
    }
    notes.error(Finding { location, ..symbol_finding(at, Kind::UndefinedSymbol, symbol, object) })
}

fn read_duplicate(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some([raw]) = pattern!(r"^(?:\S+ +)?duplicate symbol '?(.+?)'? in:?$").groups(text) {
        let objects = at
            .after()
            .take(USES_PER_SYMBOL)
            .map(Line::trimmed)
            .take_while(|text| text.ends_with(".o") || text.ends_with(".o)"));
        let symbol =
            Symbol { defined_in: objects.map(|object| head(object, 1000).to_owned()).collect(), ..symbol(raw) };
        return notes.error(symbol_finding(at, Kind::DuplicateSymbol, symbol, ""));
    }
    let (_, rest) = text.split_once("error: duplicate symbol: ")?;
    // mold puts both objects before the name.
    let mut fields: Vec<&str> = rest.splitn(3, ": ").collect();
    let is_mold = fields.len() == 3 && matches!(extension(fields[0].trim_end_matches(')')), "o" | "obj");
    let raw = if is_mold { fields.pop()? } else { rest };
    if !is_mold {
        fields.clear();
    }
    let entries = lld_entries(at);
    let sites = entries
        .iter()
        .filter_map(|entry| entry.strip_prefix("defined at ").or(entry.strip_prefix("defined in ")))
        .map(lld_site);
    let defined_in = sites.chain(fields).map(|site| head(site, 1000).to_owned()).collect();
    notes.error(symbol_finding(at, Kind::DuplicateSymbol, Symbol { defined_in, ..symbol(raw) }, ""))
}

fn read_apple_undefined(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let mut symbol = symbol(at.text().strip_suffix(", referenced from:")?.trim_matches('"'));
    let is_use = |text: &&str| !starts_with_any(text, &["ld:", "clang", "\""]) && !text.ends_with("referenced from:");
    let uses = at.after().take(USES_PER_SYMBOL).map(Line::trimmed).take_while(is_use);
    for (function, object) in uses.map_while(|text| text.rsplit_once(" in ")) {
        symbol.add_use(head(object, PATH_BYTES), head(function, PATH_BYTES));
    }
    let heading = at.before().take(1).filter(|line| line.text().contains("Undefined symbols"));
    notes.error(symbol_finding(at, Kind::UndefinedSymbol, symbol, "").quoting(heading))
}

/// Relies on the code and the punctuation, since the words may be translated.
fn read_msvc(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [object, code, message] = pattern!(r"^(.*?) ?: \S+ (LNK2001|LNK2019|LNK2005) ?: (.*)").groups(at.text())?;
    let (object, project, message) =
        (head(path_at_end(object), PATH_BYTES), project_of(message), without_project(message));
    let (about_symbol, function) = message.split_once(" referenced in function ").unwrap_or((message, ""));
    let mut symbol = match pattern!(r#"(?:"|“)+(.+?)(?:"|”)+ \((\S+(?: at \S+)*)\)"#).groups(about_symbol) {
        Some([name, raw]) => Symbol {
            name: clipped(name.trim(), SYMBOL_BYTES),
            raw: head(raw, SYMBOL_BYTES).to_owned(),
            ..Symbol::default()
        },
        None => {
            let after_word =
                pattern!(r#"(?:external symbol|Symbol|符号|символ|シンボル|résolu|externo) "?([\w@?$.]+)"#)
                    .groups(about_symbol);
            let [name] = after_word.or_else(|| pattern!(r"([A-Za-z_?][\w@?$.]*)").groups(about_symbol))?;
            symbol(name)
        }
    };
    let kind = if code == "LNK2005" {
        let other = pattern!(r"\S+\.(?:obj|lib|o)\b\S*").find(message);
        symbol.defined_in =
            other.into_iter().chain([object]).filter_map(|file| non_empty(head(file, PATH_BYTES))).collect();
        Kind::DuplicateSymbol
    } else {
        let function = function.split("\" (").next()?;
        symbol.add_use(object, head(function.trim_matches('"'), PATH_BYTES));
        Kind::UndefinedSymbol
    };
    let mut finding = symbol_finding(at, kind, symbol, object);
    finding.targets.extend(project);
    notes.error(finding)
}

/// Linux's check of modules.
fn read_modpost(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [raw, module] = pattern!(r#"ERROR: (?:modpost: )?"(.+)" \[(.+)\] undefined!"#).groups(at.text())?;
    notes.error(undefined_symbol(at, raw, module))
}

const DIALECT: Dialect = Dialect { read_finding: read_linker, ..Dialect::PLAIN };

fn read_linker(finding: &mut Finding) {
    if finding.kind == Kind::UndefinedSymbol {
        finding.facts.is_from_msvc =
            finding.evidence.iter().any(|line| contains_any(&line.text, &[" LNK", "lld-link"]));
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[track_caller]
    fn undefined(log: &str, line: u64, name: &str, used_in: &str) {
        let symbol = &cause(log, UndefinedSymbol, line).symbols[0];
        assert_eq!((symbol.name.as_str(), symbol.referenced_from.join("; ").as_str()), (name, used_in));
    }

    #[track_caller]
    fn duplicate(log: &str, name: &str, places: [&str; 2]) {
        let symbol = &cause(log, DuplicateSymbol, 1).symbols[0];
        assert_eq!((symbol.name.as_str(), &symbol.defined_in[..]), (name, &places.map(String::from)[..]));
    }

    #[test]
    fn undefined_in_each_linker() {
        undefined(
            "/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x5): undefined reference to `f(int)'",
            2,
            "f(int)",
            "a.c, main",
        );
        undefined("a.o:a.c:function main: error: undefined reference to '_Z1fi'", 1, "f(int)", "a.c, main");
        undefined(
            "ld.lld: error: undefined symbol: f\n>>> referenced by a.c:3 (src/a.c:3)\n>>>               a.o:(main)",
            1,
            "f",
            "src/a.c, main",
        );
        undefined("lld-link: error: undefined symbol: f\n>>> referenced by a.obj:(main)", 1, "f", "a.obj, main");
        undefined("wasm-ld: error: a.o: undefined symbol: f", 1, "f", "a.o");
        undefined("ld: Undefined symbols:\n  f(int), referenced from:\n      _main in a.o", 2, "f(int)", "a.o, _main");
        undefined("ld: 0711-317 ERROR: Undefined symbol: .f", 1, ".f", "");
        undefined(
            "a.obj : error LNK2019: unresolved external symbol \"int __cdecl f(int)\" (?f@@YAHH@Z) referenced in \
                function main",
            1,
            "int __cdecl f(int)",
            "a.obj, main",
        );
        undefined(
            "a.obj : error LNK2019: unresolved external symbol f referenced in function \"void __cdecl g(void)\" \
                (?g@@YAXXZ)",
            1,
            "f",
            "a.obj, void __cdecl g(void)",
        );
        undefined(
            "a.obj : error LNK2019: Verweis auf nicht aufgelöstes externes Symbol \"f\" in Funktion \"main\".",
            1,
            "f",
            "a.obj",
        );
        undefined("a.c:(.text+0x5)：对‘f’未定义的引用", 1, "f", "a.c");
    }

    #[test]
    fn duplicates_name_both_definitions() {
        duplicate(
            "b.c:(.text+0x0): multiple definition of `f'; a.o:a.c:(.text+0x0): first defined here",
            "f",
            ["a.c", "b.c"],
        );
        duplicate(
            "ld.lld: error: duplicate symbol: f\n>>> defined at h.h:2 (./h.h:2)\n>>>            a.o:(f)\n\
                >>> defined at b.c",
            "f",
            ["./h.h:2", "b.c"],
        );
        duplicate("mold: error: duplicate symbol: b.o: a.o: n::f()", "n::f()", ["b.o", "a.o"]);
        duplicate(
            "duplicate symbol '_f' in:\n    a.o\n    b.o\nld: 1 duplicate symbol for architecture arm64",
            "_f",
            ["a.o", "b.o"],
        );
        duplicate("b.obj : error LNK2005: f already defined in a.obj", "f", ["a.obj", "b.obj"]);
    }

    #[test]
    fn two_sources_of_one_name_are_told_apart_by_their_objects() {
        let log = "ld: new/a.o: in function `f':\n\
            a.c:(.text+0x0): multiple definition of `f'; old/a.o:a.c:(.text+0x0): first defined here";
        assert_eq!(cause(log, DuplicateSymbol, 2).symbols[0].defined_in, ["old/a.o", "new/a.o"]);
    }

    #[test]
    fn warnings_and_prose_are_not_link_errors() {
        harmless("ld: warning: duplicate symbol '_f' in:\n    a.o\n    b.o");
        harmless("ld: 0711-224 WARNING: Duplicate symbol: .f");
        harmless("Fix the undefined reference to 'f' on arm");
    }
}
