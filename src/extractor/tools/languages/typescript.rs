//! The TypeScript compiler, where it does not print as other compilers do.

use crate::extractor::tools::helpers::misuse::{self, Form, Shape};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "tsc/error",
    fit: Fit::Exact,
    literals: &[" - error TS", "^error TS"],
    examples: &[
        gives(
            "cart.ts:1:7 - error TS2322: Type 'string' is not assignable",
            Kind::CompileError,
            "TS2322: Type 'string' is not assignable",
        )
        .at("cart.ts:1:7"),
        gives(
            "error TS5058: The specified path does not exist: 'a'.",
            Kind::CompileError,
            "TS5058: The specified path does not exist: 'a'.",
        ),
    ],
    read: Reading::With(read_error),
}])
.speaking(&DIALECT);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, column, message] = pattern!(r"(?:(\S+):(\d+):(\d+) - |^)error (TS\d+: .*)").groups(at.text())?;
    let details = at.after().take(3).take_while(|line| line.is_indented() || split_digits(line.text()).is_some());
    let finding = found(at, Kind::CompileError, message).located(file, line, column).quoting(details);
    notes.error(finding)
}

const DIALECT: Dialect = Dialect { read_finding: read_misuse, ..Dialect::PLAIN };

fn read_misuse(finding: &mut Finding) {
    let forms: [Form; 2] = [
        (Shape::MemberThenOwner, &["Property"], pattern!(r"Property '([^']+)' does not exist on type '([^']+)'")),
        (Shape::Undeclared, &["Cannot find name"], pattern!(r"Cannot find name '([^']+)'")),
    ];
    misuse::read(finding, &forms);
}
