//! Compilers with a style of their own: NVIDIA HPC, IBM XL, Oracle and Arm.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "vendor-compiler/error",
        fit: Fit::Exact,
        literals: &["\", line ", "^NV", "^PG"],
        examples: &[
            gives(
                "\"a.c\", line 12.5: 1506-045 (S) Undeclared identifier n.",
                Kind::CompileError,
                "Undeclared identifier n.",
            )
            .at("a.c:12:5"),
            gives(
                "NVFORTRAN-S-0038-Symbol, n, has not been explicitly declared (a.f90: 3)",
                Kind::CompileError,
                "Symbol, n, has not been explicitly declared",
            )
            .at("a.f90:3"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "iar/error",
        fit: Fit::Exact,
        literals: &["Error[P", "error[P"],
        examples: &[gives(
            "\"a.c\",12  Error[Pe020]:\n          identifier \"n\" is undefined",
            Kind::CompileError,
            r#"Pe020: identifier "n" is undefined"#,
        )
        .at("a.c:12")],
        read: Reading::With(read_iar_error),
    },
    Rule {
        name: "ptxas/error",
        fit: Fit::Exact,
        literals: &["^ptxas "],
        examples: &[
            gives(
                "ptxas a.ptx, line 12; error   : Feature 'mma' requires .target sm_70",
                Kind::CompileError,
                "Feature 'mma' requires .target sm_70",
            ),
            fails("ptxas fatal   : Ptx assembly aborted due to errors"),
        ],
        read: Reading::With(read_ptx_error),
    },
    Rule {
        name: "nvcc/signal",
        fit: Fit::Exact,
        literals: &["' died "],
        examples: &[gives(
            "nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)",
            Kind::CompilerCrash,
            "'cicc' died due to signal 11 (Invalid memory reference)",
        )],
        read: Reading::With(read_nvcc_signal),
    },
]);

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

fn read_iar_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, code, message] =
        pattern!(r#"^"(.+)",(\d+) +(?:Fatal e|E)rror\[(P\w+)\]: *(.*)"#).groups(at.text())?;
    let message = if message.is_empty() { at.next_text() } else { message };
    let kind = if code == "Pe1696" { Kind::MissingHeader } else { Kind::CompileError };
    notes.error(found(at, kind, &format!("{code}: {message}")).located(file, line, ""))
}

/// The position is in a temporary file, and of no use.
fn read_ptx_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("ptxas ")?;
    if rest.ends_with("Ptx assembly aborted due to errors") {
        return notes.failure();
    }
    let message = pattern!(r", line \d+; (?:error|fatal) +: ").after(rest)?;
    notes.error(found(at, Kind::CompileError, message))
}

fn read_nvcc_signal(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = pattern!(r"nvcc error +: ").after(at.text()).filter(|message| message.contains("' died "))?;
    let is_kill = message.contains("signal 9 ");
    let kind = if is_kill { Kind::OutOfMemory } else { Kind::CompilerCrash };
    notes.state_problem(Problem { is_kill, ..Problem::new(found(at, kind, message), Strength::Known) })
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

    #[test]
    fn iar_and_cuda() {
        let log = "\"a.c\",12  Error[Pe020]:\n          identifier \"n\" is undefined";
        assert_eq!(place(&cause(log, CompileError, 1)), "a.c:12");
        cause("nvcc error   : 'cicc' died due to signal 9 (Kill signal)", OutOfMemory, 1);
    }
}
