//! The GNU assembler's errors that name no line of a file.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "as/error",
    fit: Fit::Exact,
    literals: &[
        "^{standard input}:", ".s: Fatal error: ", "too many sections", "as: unrecognized option",
        "as: invalid option", "as: unknown option", "assembler command failed",
    ],
    examples: &[
        gives("{standard input}:9: Error: unknown pseudo-op: `.l'", Kind::CompileError, "unknown pseudo-op: `.l'"),
        gives(
            "/tmp/cc1.s: Fatal error: can't close a.o: File too big",
            Kind::CompileError,
            "can't close a.o: File too big",
        ),
        gives("as.exe: a.obj: too many sections (41877)", Kind::CompileError, "a.obj: too many sections (41877)"),
    ],
    read: Reading::With(read_error),
}]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if let Some(message) = pattern!(r"\bas(?:\.exe)?: ").after(at.text())
        && message.contains("too many sections")
    {
        let finding = found(at, Kind::CompileError, message);
        return notes.error(finding.hinting("pass -Wa,-mbig-obj to the compiler, or split the source file"));
    }
    if let Some([message]) = pattern!(r"^(?:\S*[/-])?as: ((?:unrecognized|invalid|unknown) option.*)").groups(at.text())
    {
        return notes.error(found(at, Kind::CompileError, message));
    }
    if pattern!(r"^\S+: error: assembler command failed with exit code").matches(at.text()) {
        return notes.consequence(found(at, Kind::CompileError, at.text()));
    }
    let message =
        pattern!(r"^\{standard input\}:(?:\d+:)? (?:Fatal e|E)rror: |\.[sS]: Fatal error: ").after(at.text())?;
    // A compiler that is killed leaves its output cut short, so this may be only an effect.
    notes.problem(found(at, Kind::CompileError, message), Strength::Telling)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn piped_input_and_big_objects() {
        cause("{standard input}:9: Error: selected processor does not support `dmb'", CompileError, 1);
        cause("C:/bin/as.exe: a.obj: too many sections (41877)", CompileError, 1);
    }

    #[test]
    fn the_assemblers_own_words_lead_and_not_the_drivers() {
        let log = "arm-eabi-as: unrecognized option '--tare'\nclang: error: assembler command failed with exit code 1";
        assert_eq!(lines_of(&failed(log)), [1]);
    }
}
