//! Conan.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "conan/recipe",
        fit: Fit::Exact,
        literals: &["() method, line "],
        examples: &[gives(
            "ERROR: zip/1.3: Error in build() method, line 45\n\tcmake.build()\n\
                \tConanException: Error 2 while executing",
            Kind::CommandError,
            "zip/1.3: Error in build() method: ConanException: Error 2 while executing",
        )],
        read: Reading::With(read_recipe_error),
    },
    Rule {
        name: "conan/graph",
        fit: Fit::Exact,
        literals: &["^ERROR: "],
        examples: &[
            gives(
                "ERROR: Missing prebuilt package for 'zip/1.3'",
                Kind::ConfigureError,
                "Missing prebuilt package for 'zip/1.3'",
            ),
            gives(
                "ERROR: Package 'zip/9' not resolved: Unable to find 'zip/9' in remotes.",
                Kind::ConfigureError,
                "Package 'zip/9' not resolved: Unable to find 'zip/9' in remotes.",
            ),
        ],
        read: Reading::With(read_graph_error),
    },
    Rule {
        name: "conan/failure",
        fit: Fit::Exact,
        literals: &["' build failed", "^ConanException: Error "],
        examples: &[fails("zip/1.3: ERROR: Package 'a1' build failed")],
        read: Reading::Matching(
            pattern!(r"(?:^|ERROR: )Package '\w+' build failed$|^ConanException: Error \d+ while executing"),
            Meaning::Failure,
        ),
    },
]);

fn read_recipe_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [heading, method] = pattern!(r"^ERROR: (.*: Error in (\w+)\(\) method), line \d+").groups(at.text())?;
    let body = at.after().take(8).take_while(|line| line.is_indented() || line.text().starts_with("while calling"));
    let reason = body.clone().last().map_or("", Line::trimmed);
    let kind = if matches!(method, "build" | "package" | "source" | "test") {
        Kind::CommandError
    } else {
        Kind::ConfigureError
    };
    let finding = found(at, kind, &format!("{heading}: {reason}")).quoting(body);
    if reason.is_empty() || reason.contains(" while executing") {
        notes.consequence(finding)
    } else {
        notes.error(finding)
    }
}

fn read_graph_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("ERROR: ")?;
    pattern!(
        r"^(?:Missing prebuilt package for|Missing binary: |Package '.*' not resolved|Version conflict: |Conflict in \S+/",
        r"|There are invalid packages|Invalid setting '|Unable to find '.*' in remotes|Version range '",
        r"|\S+/\S+: Invalid(?: configuration| ID)?: |The default \w+ profile .* doesn't exist)"
    ).find(message)?;
    let details = at.after().take(if message.ends_with(':') { 2 } else { 0 });
    notes.error(found(at, Kind::ConfigureError, message).quoting(details))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_recipe_yields_to_its_build() {
        cause(
            "a.c:3:5: error: 'n' undeclared\nzip/1.3: ERROR: Package 'a1' build failed\nERROR: zip/1.3: Error in build() method, line 45\n\tcmake.build()\n\tConanException: Error 2 while executing",
            CompileError,
            1,
        );
        cause(
            "ERROR: zip/1.3: Error in source() method, line 9\n\tget(self)\n\tConanException: sha256 signature failed for 'a.tgz' file.",
            CommandError,
            1,
        );
        cause("ERROR: Version conflict: Conflict between zip/1.2 and zip/1.3 in the graph.", ConfigureError, 1);
    }
}
