//! libxml2, as xmllint, xsltproc and xmlto print it.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "libxml/error",
    fit: Fit::Exact,
    literals: &["parser error : ", "validity error : ", "I/O error : "],
    examples: &[
        gives(
            "shop.xml:3: parser error : Opening and ending tag mismatch: a line 2 and b",
            Kind::CommandError,
            "Opening and ending tag mismatch: a line 2 and b",
        )
        .at("shop.xml:3"),
        gives(
            "shop.xml:3: element a: validity error : No declaration for element a",
            Kind::CommandError,
            "No declaration for element a",
        )
        .at("shop.xml:3"),
        gives(
            "I/O error : Attempt to load network entity http://example.org/shop.dtd",
            Kind::CommandError,
            "Attempt to load network entity http://example.org/shop.dtd",
        ),
    ],
    read: Reading::With(read_error),
}]);

/// Tests of XML readers print these too, so only their place in the log makes them a cause.
fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let error = pattern!(r"^(?:(\S+):(\d+): )?(?:element \S+: )?(?:Schemas )?(?:parser|validity|I/O) error : (.+)");
    let [file, line, message] = error.groups(at.text())?;
    // A DTD that is not loaded leaves its entities undefined.
    let is_effect = message.starts_with("Entity ") && at.before().any(|line| line.text().contains("I/O error : "));
    if is_effect {
        return Some(Role::Context);
    }
    notes.problem(found(at, Kind::CommandError, message).located(file, line, "").unsure(), Strength::Exception)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const ENTITY: &str = "a.xml:9: parser error : Entity 'mdash' not defined";

    #[test]
    fn a_missing_dtd_explains_its_entities() {
        assert_eq!(place(&cause(ENTITY, CommandError, 1)), "a.xml:9");
        cause(&format!("I/O error : Attempt to load network entity http://h/a.dtd\n{ENTITY}"), CommandError, 1);
    }
}
