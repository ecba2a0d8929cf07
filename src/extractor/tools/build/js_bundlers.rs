//! The bundlers of JavaScript: webpack, Next.js, Vite and esbuild.

use crate::extractor::tools::helpers::test_report::leading_message;
use crate::model::Location;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "webpack/error",
        fit: Fit::Exact,
        literals: &["^ERROR in ", "^ERROR[ERR_WEBPACK"],
        examples: &[gives(
            "ERROR in ./src/index.js 1:0-16\nModule parse failed: Unexpected token (1:4)",
            Kind::CompileError,
            ITS_LINE,
        )
        .at("./src/index.js:1")],
        read: Reading::With(read_webpack_error),
    },
    Rule {
        name: "webpack/missing-module",
        fit: Fit::Exact,
        literals: &["^Module not found: "],
        examples: &[gives(
            "./src/index.js:1:1\nModule not found: Can't resolve './till'",
            Kind::MissingHeader,
            "Can't resolve './till'",
        )
        .at("./src/index.js:1:1")],
        read: Reading::With(read_missing_module),
    },
    Rule {
        name: "next/type-error",
        fit: Fit::Exact,
        literals: &["^Type error: "],
        examples: &[gives(
            "./app/page.tsx:3:7\nType error: Cannot find name 'till'.",
            Kind::CompileError,
            "Cannot find name 'till'.",
        )
        .at("./app/page.tsx:3:7")],
        read: Reading::With(read_type_error),
    },
    Rule {
        name: "vite/error",
        fit: Fit::Exact,
        literals: &["^error during build:"],
        examples: &[gives(
            "error during build:\n[vite]: Rollup failed to resolve import \"till\" from \"/w/cart.js\".",
            Kind::MissingHeader,
            ITS_LINE,
        )],
        read: Reading::With(read_vite_error),
    },
    Rule {
        name: "esbuild/error",
        fit: Fit::Exact,
        literals: &["^✘ [ERROR] ", "^X [ERROR] "],
        examples: &[gives(
            "✘ [ERROR] Could not resolve \"./till\"\n\n    cart.js:1:7:",
            Kind::MissingHeader,
            r#"Could not resolve "./till""#,
        )
        .at("cart.js:1:7")],
        read: Reading::With(read_esbuild_error),
    },
    Rule {
        name: "webpack/failure",
        fit: Fit::Exact,
        literals: &["^Failed to compile.", " compiled with "],
        examples: &[fails("Failed to compile."), fails("webpack 5.90.0 compiled with 1 error in 200 ms")],
        read: Reading::Matching(
            pattern!(r"^Failed to compile\.$|webpack [\d.]+\)? compiled with \d+ error"),
            Meaning::Failure,
        ),
    },
]);

/// The module in a heading such as `ERROR in ./a.js 1:0-16`, `./a.ts:3:7` or `a.ts(3,7)`.
fn module_in(heading: &str) -> Option<Location> {
    let module = pattern!(r"^(?:ERROR(?:\[\w+\])? in )?([^\s(]+?\.\w+)(?:[ :(](\d+)[:,](\d+)\S*)?$");
    let [file, line, column] = module.groups(head(heading, 1000))?;
    Some(Location::new(file, line, column))
}

fn kind_of(message: &str) -> Kind {
    let lacks_module = pattern!(r"(?i)(?:can't|could not|failed to) resolve").matches(message);
    if lacks_module { Kind::MissingHeader } else { Kind::CompileError }
}

fn read_webpack_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let place = module_in(at.text()).filter(|_| starts_with_any(at.text(), &["ERROR in ", "ERROR[ERR_WEBPACK"]))?;
    if at.next_text().starts_with("Module not found: ") {
        return Some(Role::Context);
    }
    let is_heading =
        |line: &Line| starts_with_any(line.trimmed(), &["Module build failed (", "Module Error (", "[tsl] "]);
    let reason = at.after().find(|line| !is_heading(line))?;
    let finding = stated_by(reason, Kind::CompileError, reason.trimmed());
    notes.error(finding.placed(Some(place)).quoting([at.line()]))
}

fn read_missing_module(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("Module not found: ")?.trim_start_matches("Error: ");
    // An optional module is reported in the same words.
    let is_warning = |line: Line| contains_any(line.text(), &["WARNING in ", "WARNING[", "ompiled with warnings"]);
    if at.before().take(2).any(is_warning) {
        return Some(Role::Warning);
    }
    notes.error(found(at, Kind::MissingHeader, message).placed(module_in(at.previous_text())))
}

fn read_type_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("Type error: ")?;
    let place = module_in(at.previous_text())?;
    notes.error(found(at, Kind::CompileError, message).placed(Some(place)).quoting(at.after().take(4)))
}

fn read_vite_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text() != "error during build:" {
        return None;
    }
    let report = at.after().skip_while(|line| pattern!(r"failed with \d+ errors?:$").matches(line.trimmed()));
    let message = leading_message(report.clone());
    let source = report.clone().take(4).take_while(|line| !line.trimmed().starts_with("at "));
    let place =
        source.clone().find_map(|line| pattern!(r"([^\s\[(]+\.\w+)(?::| \()(\d+):(\d+)").groups(line.trimmed()));
    let [file, line, column] = place.unwrap_or_default();
    let finding = stated_by(report.clone().next()?, kind_of(&message), &message);
    notes.error(finding.located(file, line, column).quoting(source));
    notes.failure()
}

fn read_esbuild_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = strip_any(at.text(), &["✘ [ERROR] ", "X [ERROR] "])?;
    // Wrangler reports anything in this style, without a place.
    let place = place_at_end(at.next_text())?;
    notes.error(found(at, kind_of(message), message).placed(Some(place)).quoting(at.after().take(3)))
}
