//! Android's Soong and Kati.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "soong/blueprint",
        fit: Fit::Exact,
        literals: &["Android.bp:"],
        examples: &[gives(
            "error: shop/Android.bp:3:1: \"till\" depends on undefined module \"libzip\"",
            Kind::BuildGraphError,
            r#""till" depends on undefined module "libzip""#,
        )
        .at("shop/Android.bp:3:1")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "soong/failure",
        fit: Fit::Exact,
        literals: &["ckati failed with", "soong bootstrap failed with", "dumpvars failed with"],
        examples: &[fails("10:11:12 ckati failed with: exit status 1")],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "soong/diary",
        fit: Fit::Family,
        literals: &["^build/soong/ui/"],
        examples: &[says_nothing(
            "build/soong/ui/build/build.go:175: If you run into segfaults or other errors, try reducing \
                your",
        )],
        read: Reading::With(read_diary),
    },
    Rule {
        name: "soong/graph",
        fit: Fit::Exact,
        literals: &["^FAILED: ninja: "],
        examples: &[gives(
            "FAILED: ninja: 'a.so', needed by 'out/a.so', missing and no known rule to make it",
            Kind::BuildGraphError,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::BuildGraphError, Strength::Fatal)),
    },
]);

/// `soong.log` tells what Soong itself does. What its children print is in other files.
fn read_diary(at: Cursor, _: &mut Notes) -> Option<Role> {
    let is_routine =
        at.text().starts_with("build/soong/ui/") && !contains_any(at.text(), &["rror:", "FAILED", "ailed"]);
    is_routine.then_some(Role::Context)
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, column, message] = pattern!(r"^error: (\S*Android\.bp):(\d+):(\d+): (.*)").groups(at.text())?;
    let is_graph = contains_any(message, &["undefined module", "dependency cycle", "already defined"]);
    let kind = if is_graph { Kind::BuildGraphError } else { Kind::ConfigureError };
    notes.error(found(at, kind, message).located(file, line, column))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_missing_module() {
        let log = "error: shop/Android.bp:3:1: \"till\" depends on undefined module \"libzip\"";
        assert_eq!(place(&cause(log, BuildGraphError, 1)), "shop/Android.bp:3:1");
    }
}
