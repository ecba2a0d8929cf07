//! Devicetree sources, as dtc and Zephyr's own parser reject them.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "devicetree/error",
        fit: Fit::Exact,
        literals: &["^devicetree error: "],
        examples: &[gives(
            "devicetree error: /w/app.overlay:12 (column 1): parse error: undefined node label 'led'",
            Kind::ConfigureError,
            "parse error: undefined node label 'led'",
        )
        .at("/w/app.overlay:12:1")],
        read: Reading::With(read_zephyr),
    },
    Rule {
        name: "dtc/error",
        fit: Fit::Exact,
        literals: &[".dts:", ".dtsi:", ".dtso:", ".overlay:"],
        examples: &[
            gives("Error: board.dts:4.2-3 syntax error", Kind::CompileError, "syntax error").at("board.dts:4:2"),
            gives(
                "board.dts:3.7-5.4: ERROR (phandle_references): /a: Reference to non-existent node or label \
                \"b\"",
                Kind::CompileError,
                r#"ERROR (phandle_references): /a: Reference to non-existent node or label "b""#,
            )
            .at("board.dts:3:7"),
        ],
        read: Reading::With(read_dtc),
    },
    Rule {
        name: "dtc/failure",
        fit: Fit::Exact,
        literals: &[
            "^FATAL ERROR: Unable to parse input tree",
            "^FATAL ERROR: Syntax error parsing input tree",
            "^ERROR: Input tree has errors",
        ],
        examples: &[fails("FATAL ERROR: Unable to parse input tree")],
        read: Reading::Literal(Meaning::Failure),
    },
]);

fn read_zephyr(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("devicetree error: ")?;
    let located = pattern!(r"^(.+?):(\d+) \(column (\d+)\): (.*)").groups(rest);
    let [file, line, column, message] = located.unwrap_or(["", "", "", rest]);
    let finding = found(at, Kind::ConfigureError, message).located(file, line, column);
    notes.problem(finding, Strength::Fatal)
}

fn read_dtc(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if !contains_any(text, &["Error: ", "Lexical error: ", ": ERROR ("]) {
        return None;
    }
    let [file, line, column, message] =
        pattern!(r"^(?:Error: |Lexical error: )?(\S+\.(?:dts[io]?|overlay)):(\d+)\.(\d+)[-.\d]*:? (.*)")
            .groups(text)?;
    notes.error(found(at, Kind::CompileError, message).located(file, line, column))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn errors_have_their_place() {
        let log = "Error: board.dts:4.2-3 syntax error\nFATAL ERROR: Unable to parse input tree";
        assert_eq!(place(&cause(log, CompileError, 1)), "board.dts:4:2");
        let log = "devicetree error: app.overlay:12 (column 1): parse error: undefined node label 'led'";
        assert_eq!(place(&cause(log, ConfigureError, 1)), "app.overlay:12:1");
        harmless("board.dts:3.7-5.4: Warning (unit_address_vs_reg): /a: node has a reg property, but no unit name");
    }
}
