//! Diagnostics in the style of gcc and MSVC, which clang, nvcc, flang, gfortran, swiftc, tablegen and assemblers share.

mod wording;

use crate::extractor::tools::helpers::compiler_context::{explains_a_candidate, has_gutter, with_context};
use crate::extractor::tools::helpers::dressed_messages::start_of_broken_path;
use crate::extractor::tools::helpers::dressed_messages::{project_of, without_project};
use crate::model::Location;
use crate::parser::prelude::*;
use crate::support::text::{extension, file_name, find, is_source};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "compiler/error",
        fit: Fit::Family,
        literals: &[
            "error:", "error ", "error[", "sorry,", "fatal ", "fatal:", "fehler", "erreur", "errore", "erro:", "шибка",
            "错误", "錯誤", "エラー", "błąd", "오류",
        ],
        examples: &[
            gives("a.c:3:5: error: 'n' undeclared", Kind::CompileError, "'n' undeclared").at("a.c:3:5"),
            gives(
                "a.cpp(3): error C2065: 'n': undeclared identifier",
                Kind::CompileError,
                "C2065: 'n': undeclared identifier",
            )
            .at("a.cpp:3"),
            gives("a.c:2:8: Fehler: »n« nicht deklariert", Kind::CompileError, "»n« nicht deklariert").at("a.c:2:8"),
            gives("a.cpp:2:1: sorry, unimplemented: a thing", Kind::CompileError, "a thing").at("a.cpp:2:1"),
            gives("ptxas fatal   : Value 'sm_20' is not defined", Kind::CompileError, "Value 'sm_20' is not defined"),
            gives("a.c:2:8: 错误：‘n’未声明", Kind::CompileError, "‘n’未声明").at("a.c:2:8"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "compiler/summary",
        fit: Fit::Exact,
        literals: &[
            "error generated.", "errors generated.", "being treated as errors", "compilation terminated.",
            "detected in the compilation of",
        ],
        examples: &[says_nothing("1 error generated."), says_nothing("cc1plus: all warnings being treated as errors")],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "compiler/warning",
        fit: Fit::Quotation,
        literals: &[],
        examples: &[says_nothing("a.c:1:2: warning: unused 'error: x'")],
        read: Reading::With(read_warning),
    },
    Rule {
        name: "compiler/quoted-source",
        fit: Fit::Quotation,
        literals: &[],
        examples: &[
            says_nothing("  12 | puts(\"error: no\");"),
            says_nothing("a.c:1:2: warning: odd\nlog(a.c:2: error: no);\n    ^"),
        ],
        read: Reading::With(read_quoted_source),
    },
])
.speaking(&wording::DIALECT);

const PROMOTED_WARNING: &str =
    "this is a warning that the build's flags turn into an error; another compiler may not give it";

/// Every line that [`warning_in`] reads has it.
pub const WARNING_MARK: &str = "warning";

/// The place and the message of a warning about a line of source.
pub fn warning_in(line: &str) -> Option<(Location, &str)> {
    let [file, line, column, message] =
        pattern!(r"^\s*((?:[A-Za-z]:)?[^:(]+)[:(](\d+)(?:[:,](\d+))?\)? ?: warning:? (.+)").groups(line)?;
    Some((Location::new(file, line, column), message.trim_end()))
}

/// A warning's text can hold anything.
fn read_warning(at: Cursor, _: &mut Notes) -> Option<Role> {
    let text = at.text();
    let is_severity =
        |colon: &usize| starts_with_any(&text[colon + 1..], &[" warning:", " warning ", " note:", " remark:"]);
    let severity = memchr::memchr_iter(b':', text.as_bytes()).find(is_severity)?;
    let (origin, message) = text.split_at(severity);
    // Two jobs can write to one line, and cargo relays a C compiler's errors as its own warnings.
    if find(origin, "error: ").is_some() || origin.starts_with("warning: ") && message.contains(": error: ") {
        return None;
    }
    let is_about_source = origin.ends_with(|c: char| c.is_ascii_digit() || c == ')');
    Some(if is_about_source { Role::Remark } else { Role::Warning })
}

/// `  12 | code`, or bare code with a caret under it.
fn read_quoted_source(at: Cursor, _: &mut Notes) -> Option<Role> {
    let is_caret =
        |text: &str| text.bytes().all(|byte| matches!(byte, b'^' | b'~' | b' ' | b'\t')) && text.contains('^');
    let text = at.text();
    // A quoted line can be empty, which leaves the caret right under the diagnostic.
    let is_diagnostic = |text: &str| contains_any(text, &["error: ", ": warning: ", ": note: "]);
    let is_quoted = has_gutter(at.line()) && (at.line().is_indented() || !text.starts_with('|'))
        || is_caret(text)
        || is_caret(at.next_text()) && (!is_diagnostic(text) || is_diagnostic(at.previous_text()));
    is_quoted.then_some(Role::Quotation)
}

struct Diagnostic<'t> {
    origin: &'t str,
    code: &'t str,
    message: &'t str,
}

fn split_diagnostic(text: &str) -> Option<Diagnostic<'_>> {
    // The usual spellings need no regex.
    let usual = [": error: ", ": fatal error: "]
        .iter()
        .filter_map(|severity| Some((find(text, severity)?, severity.len())))
        .min();
    if let Some((start, length)) = usual {
        return Some(Diagnostic { origin: &text[..start], code: "", message: &text[start + length..] });
    }
    let severity = pattern!(
        r"(?:^|: ?|： ?|ptxas |nvcc |nvlink )(?:Command line )?",
        r"(?:(?:[Ff]atal |catastrophic |schwerwiegender )?(?:[Ee]rror|Fehler)(?: fatal)?|sorry, unimplemented",
        r"|fatal |erreur(?: fatale| irrécupérable)?",
        r"|errore?|erro|(?:фатальная |критическая )?ошибка|(?:致命|严重)?(?:错误|錯誤)|(?:致命的)?エラー|błąd|오류)",
        r"(?: [A-Z]{1,4}\d{3,5}| #\d+(?:-D)?|\[\w+\])? *(?::|：)"
    )
    .range(text)?;
    let words = text[severity.clone()].trim_end_matches([':', '：', ' ']);
    let code = words.rsplit(' ').next().filter(|word| word.ends_with(|c: char| c.is_ascii_digit())).unwrap_or("");
    let tool = ["ptxas", "nvcc", "nvlink"].into_iter().find(|tool| words.starts_with(tool));
    Some(Diagnostic {
        origin: tool.unwrap_or(text[..severity.start].trim_end()),
        code,
        message: text[severity.end..].trim_start(),
    })
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let diagnostic = split_diagnostic(at.text())?;
    if diagnostic.code == "C2220" {
        return read_promoted_warning(at, notes);
    }
    if starts_with_any(
        diagnostic.message,
        &["too many errors emitted", "Semantic errors in", "Could not parse", "Could not scan"],
    ) {
        return Some(Role::Context);
    }
    if explains_a_candidate(at) {
        return Some(Role::Context);
    }
    let location = start_of_broken_path(at)
        .and_then(|start| place_at_end(&(start + diagnostic.origin)))
        .or_else(|| place_at_end(diagnostic.origin))
        .or_else(|| place_above(at, &diagnostic))
        .or_else(|| mlir_place(diagnostic.message));
    // clang gives no position for a fault in its options or its precompiled header, but it counts the error.
    let is_counted =
        || at.after().take(3).any(|line| contains_any(line.text(), &["error generated.", "errors generated."]));
    let is_compiler = location.is_some()
        || diagnostic.origin.is_empty() && is_counted()
        || names_a_compiler(diagnostic.origin)
        || !diagnostic.code.is_empty() && !diagnostic.origin.is_empty();
    let project =
        Some(path_at_end(diagnostic.origin)).filter(|path| matches!(extension(path), "xcodeproj" | "xcconfig"));
    if !is_compiler && project.is_none() {
        return None;
    }
    let wrapped = wrapped_message(at, diagnostic.message);
    let pieces = std::iter::once(without_project(diagnostic.message)).chain(wrapped.iter().map(|line| line.trimmed()));
    let mut message = pieces.collect::<Vec<_>>().join(" ");
    let may_lack_header = location.is_some() || message.contains(".h");
    let header = if may_lack_header { missing_header(&message, diagnostic.code) } else { None };
    let kind = if project.is_some() {
        Kind::ConfigureError
    } else {
        kind_of(&diagnostic, &message, header.is_some(), location.as_ref())
    };
    if let Some(header) = &header
        && message.contains('\u{fffd}')
    {
        // The rest was in a Windows code page.
        message = format!("cannot open '{header}'");
    }
    if !diagnostic.code.is_empty() {
        message = format!("{}: {message}", diagnostic.code);
    }
    let mut finding = Finding { location, header, ..found(at, kind, &message).quoting(wrapped.clone()) };
    finding.targets.extend(project_of(diagnostic.message));
    if kind == Kind::CompileError && message.contains("[-Werror") {
        finding = finding.hinting(PROMOTED_WARNING);
    }
    if contains_any(&message, &["since the precompiled header", "PCH file", "C1853", "C2859"]) {
        finding = finding.hinting(
            "the precompiled header is stale: delete it and rebuild, without the compiler cache if there is one",
        );
    }
    notes.error(with_context(at, finding, wrapped.len()))
}

fn kind_of(diagnostic: &Diagnostic, message: &str, lacks_header: bool, location: Option<&Location>) -> Kind {
    let is_absent = contains_any(message, &["o such file or directory", "File not found"]);
    match location {
        _ if lacks_header => Kind::MissingHeader,
        _ if diagnostic.code == "MSB4166" => Kind::CommandError,
        _ if starts_with_any(diagnostic.code, &["MSB", "NETSDK", "NU"]) => Kind::ConfigureError,
        Some(place) if matches!(extension(&place.file), "am" | "ac" | "m4" | "mk") => Kind::ConfigureError,
        None if is_absent && pattern!(r"\.(?:a|o|so|obj|lib|dylib)\b").matches(message) => Kind::MissingLibrary,
        None if contains_any(message, &["linker", "spec file"]) || diagnostic.origin == "lto1" => Kind::LinkError,
        _ if diagnostic.code == "#7002" => Kind::MissingHeader,
        _ => Kind::CompileError,
    }
}

fn names_a_compiler(origin: &str) -> bool {
    let program = file_name(path_at_end(origin));
    pattern!(
        r"^(?:<.*>|(?:.*-)?(?:gcc|g\+\+|cc|c\+\+|cc1\w*|clang(?:\+\+|-cl)?|gfortran|f951|flang(?:-new)?",
        r"|ic[px]+c?|icc|nvcc|ptxas|swiftc|lto1|nasm|as|tblgen)(?:-[\d.]+)?(?:\.exe)?)$"
    )
    .matches(program)
}

/// flang and other users of MLIR write `error: loc("file":line:column): …`.
fn mlir_place(message: &str) -> Option<Location> {
    place_at_end(&message.strip_prefix("loc(\"")?.split_once(')')?.0.replace('"', ""))
}

/// gfortran puts the position some lines above its message, and a narrow window can push it up by one.
fn place_above(at: Cursor, diagnostic: &Diagnostic) -> Option<Location> {
    if !diagnostic.origin.is_empty() {
        return None;
    }
    let reach = if diagnostic.message.contains("(1)")
        || at.previous_text().ends_with(['1', '2']) && at.previous_text().contains('|')
    {
        8
    } else {
        1
    };
    let is_bare = |line: &Line| {
        line.trimmed().ends_with(':') && !starts_with_any(line.trimmed(), &["In file", "from ", "Included"])
    };
    at.before().take(reach).filter(is_bare).find_map(|line| place_at_end(line.trimmed()))
}

/// With `-fmessage-length`, clang indents the rest of its message by six.
fn wrapped_message<'a>(at: Cursor<'a>, start: &str) -> Vec<Line<'a>> {
    let is_rest = |line: &Line| line.indent() == at.line().indent() + 6 && !line.text().contains(['|', '^', ';', '{']);
    let is_cut =
        start.is_empty() || !start.ends_with(']') && at.after().nth(1).is_some_and(|line| !line.text().contains('^'));
    let mut rest: Vec<Line> = at.after().take(if is_cut { 4 } else { 0 }).take_while(is_rest).collect();
    if start.is_empty() && rest.is_empty() {
        rest.extend(at.after().next());
    }
    rest
}

fn missing_header(message: &str, code: &str) -> Option<String> {
    if code == "C1083" {
        // The text may be translated, but it always quotes the file.
        let is_other_file =
            contains_any(message, &["source file", "generated file", "intermediate file", "Permission denied"]);
        let quoted = message.split(['\'', '"', '“', '”', '„', '«', '»']).rev().nth(1)?.trim();
        return if is_other_file || is_source(quoted) { None } else { non_empty(quoted) };
    }
    const NOT_FOUND: &[&str] = &[
        "not found", "no such", "cannot open", "can't open", "could not find", "can't find", "nicht gefunden",
        "aucun fichier", "没有那个", "no existe", "нет такого", "ありません",
    ];
    if !contains_any(&message.to_lowercase(), NOT_FOUND) {
        return None;
    }
    let groups: [&str; 4] = pattern!(
        r#"^'([^']+)' file not found|^([^ :]+) ?(?::|：) ?(?:No such|Datei|Aucun|没有|No existe|Нет|そのような)"#,
        r"|^(?: *#5: )?(?:[Cc]an(?:no|')t (?:open|find)|[Cc]ould not find|no such) (?:source |input |include |module )*(?:file",
        r#"|module) (?:'|"|‘|`)(.+?)(?:'|"|’)|^module '(.+?)' not found"#
    )
    .groups(message)?;
    groups.into_iter().find_map(non_empty)
}

/// C2220 only says that the warning beside it is an error.
fn read_promoted_warning(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let mut beside = at.after().take(8).chain(at.before().take(8));
    let warning = beside.find_map(|line| {
        line.trimmed().split_once(": warning ").filter(|(_, rest)| rest.starts_with('C')).map(|parts| (line, parts))
    });
    let (line, (origin, message)) = warning.or_else(|| Some((at.line(), at.text().split_once(": error ")?)))?;
    let finding = stated_by(line, Kind::CompileError, &format!("{} (treated as an error)", without_project(message)));
    notes.error(Finding { location: place_at_end(origin), ..finding.quoting([at.line()]).hinting(PROMOTED_WARNING) })
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn include_chains_run_from_the_source_file() {
        let gcc = "In file included from b.h:2,\n                 from a.c:1:\n\
            c.h:3:10: fatal error: d.h: No such file or directory";
        let clang =
            "In file included from a.c:1:\nIn file included from b.h:2:\nc.h:3:10: fatal error: 'd.h' file not found";
        for log in [gcc, clang] {
            let finding = cause(log, MissingHeader, 3);
            assert_eq!(finding.include_chain.iter().map(ToString::to_string).collect::<Vec<_>>(), ["a.c:1", "b.h:2"]);
            assert_eq!(finding.header.unwrap(), "d.h");
        }
    }

    #[test]
    fn a_template_error_names_the_place_in_the_project() {
        let gcc = "/usr/include/c++/12/bits/a.h: In instantiation of 'void f()':\n\
            src/m.cpp:9:4:   required from here\n/usr/include/c++/12/bits/a.h:5:1: error: no match";
        assert_eq!(cause(gcc, CompileError, 3).origin.unwrap().to_string(), "src/m.cpp:9:4");
        let clang = "t.h:5:1: error: no match\nt.h:7:1: note: in instantiation of 'g' requested here\n\
            m.cpp:9:4: note: in instantiation of 'h' requested here";
        assert_eq!(cause(clang, CompileError, 1).origin.unwrap().to_string(), "m.cpp:9:4");
    }

    #[test]
    fn msvc_is_read_by_its_codes_in_any_language() {
        let german = r#"2>C:\w\a.cpp(4,10): fatal error C1083: Datei (Include) kann nicht geöffnet werden: "zlib.h": No such file or directory [C:\w\shop.vcxproj]"#;
        let finding = cause(german, MissingHeader, 1);
        assert_eq!((finding.header.unwrap(), finding.targets), ("zlib.h".into(), vec!["shop".into()]));
        let promoted = "a.cpp(3): error C2220: the following warning is treated as an error\n\
            a.cpp(3): warning C4101: 'n': unreferenced local variable";
        assert!(cause(promoted, CompileError, 2).message.starts_with("C4101"));
        cause("cl : Command line error D8021 : invalid numeric argument '/Wextra'", CompileError, 1);
    }

    #[test]
    fn other_compilers() {
        assert_eq!(place(&cause("k.cu(12): error: identifier \"n\" is undefined", CompileError, 1)), "k.cu:12");
        cause("ptxas fatal   : Value 'sm_20' is not defined for option 'gpu-name'", CompileError, 1);
        cause(
            "error: Semantic errors in a.f90\n./a.f90:3:7: error: No explicit type declared for 'n'",
            CompileError,
            2,
        );
        cause("<inline asm>:1:2: error: invalid instruction", CompileError, 1);
        cause("error: loc(\"a.f90\":3:1): not yet implemented", CompileError, 1);
        cause(
            "fatal error: file 'a.h' has been modified since the precompiled header was built\n1 error generated.",
            CompileError,
            1,
        );
        cause("App.swift:2:8: error: no such module 'Ledger'", MissingHeader, 1);
        cause("a.c:2:8: Fehler: »n« nicht deklariert", CompileError, 1);
        cause("a.c:2:8: 错误：‘n’未声明", CompileError, 1);
        cause("a.s: Assembler messages:\na.s:3: Error: no such instruction: `mvo'", CompileError, 2);
        let fortran = "a.f90:2:7:\n\n    2 |   n = m\n      |       1\nError: Symbol 'm' at (1) has no IMPLICIT type";
        assert_eq!(place(&cause(fortran, CompileError, 5)), "a.f90:2:7");
    }

    #[test]
    fn warnings_and_quoted_source_are_not_errors() {
        harmless(
            "a.c:1:2: warning: unused 'x.c:3: error: y' [-Wunused]\n    1 | puts(\"b.c:2:3: error: no\");\n      | ^",
        );
        harmless("a.c:1:2: warning: odd\nlog(b.c:2: error: no);\n    ^");
        harmless("+ echo a.c:1:2: error: only an example");
    }

    #[test]
    fn the_note_that_decides_is_quoted() {
        let log = "a.cc:3:1: error: no matching function for call to 'f'\n\
        a.h:1:5: note: candidate function not viable: requires 2 arguments, but 1 was provided";
        assert_eq!(cause(log, CompileError, 1).evidence.len(), 2);
    }
}
