//! Compilers with a style of their own: NVIDIA HPC, IBM XL, Oracle and Arm.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "vendor-compiler/error",
    fit: Fit::Exact,
    literals: &["\", line ", "^NV", "^PG"],
    examples: &[
        "\"a.c\", line 12.5: 1506-045 (S) Undeclared identifier n.",
        "NVFORTRAN-S-0038-Symbol, n, has not been explicitly declared (a.f90: 3)",
    ],
    read: Read::With(read_error),
}]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // A Python frame has the same words.
    if at.text().starts_with("File ") {
        return None;
    }
    let quoted_place = pattern!(
        r#"^"(.+?)", line (\d+)(?:\.(\d+))?: (?:(?:catastrophic |fatal )?[Ee]rror[^:]*: +|\d+-\d+ \([SU]\) )(.*)"#
    );
    let [file, line, column, message] = quoted_place.groups(at.text()).or_else(|| {
        let [message, file, line] =
            pattern!(r"^(?:NV|PG)[A-Z+90]+-[SF]-\d+-(.*) \((.+): (\d+)\)$").groups(at.text())?;
        Some([file, line, "", message])
    })?;
    let lacks_header = contains_any(
        message,
        &["cannot open source", "#include file", "Unable to open MODULE", "Unable to open include"],
    );
    notes.error(
        found(at, if lacks_header { Kind::MissingHeader } else { Kind::CompileError }, message)
            .located(file, line, column),
    )
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn each_style() {
        assert_eq!(
            place(&cause("\"a.c\", line 12.5: 1506-045 (S) Undeclared identifier n.", CompileError, 1)),
            "a.c:12:5"
        );
        assert_eq!(
            place(&cause("NVFORTRAN-S-0038-Symbol, n, has not been explicitly declared (a.f90: 3)", CompileError, 1)),
            "a.f90:3"
        );
        cause("\"a.c\", line 1: catastrophic error: cannot open source file \"z.h\"", MissingHeader, 1);
    }

    #[test]
    fn warnings_are_not_errors() {
        harmless(
            "\"a.c\", line 12.5: 1506-280 (W) Function argument assignment is not allowed.\n\
                NVFORTRAN-W-0155-Unused (a.f90: 3)",
        );
    }
}
