//! Kconfig, and the checks of Linux's build system.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "kconfig/error",
        fit: Fit::Exact,
        literals: &["Kconfig"],
        examples: &[
            gives("drivers/Kconfig:12: syntax error", Kind::ConfigureError, "syntax error").at("drivers/Kconfig:12"),
            gives("Kconfig:3: can't open file \"a/Kconfig\"", Kind::ConfigureError, r#"can't open file "a/Kconfig""#)
                .at("Kconfig:3"),
        ],
        read: Reading::With(read_kconfig),
    },
    Rule {
        name: "kconfig/warnings",
        fit: Fit::Exact,
        literals: &["^error: Aborting due to Kconfig warnings"],
        examples: &[gives(
            "prj.conf:3: warning: attempt to assign the value 'y' to the undefined symbol LED\n\
                error: Aborting due to Kconfig warnings",
            Kind::ConfigureError,
            "attempt to assign the value 'y' to the undefined symbol LED",
        )
        .at("prj.conf:3")],
        read: Reading::With(read_fatal_warnings),
    },
    Rule {
        name: "kbuild/setup",
        fit: Fit::Exact,
        literals: &[
            "^*** Configuration file ",
            "^*** Can't find default configuration",
            "^*** The source tree is not clean",
            "^ERROR: Kernel configuration is invalid",
        ],
        examples: &[gives("*** Configuration file \".config\" not found!", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
    Rule {
        name: "modpost/error",
        fit: Fit::Program,
        literals: &["^ERROR: modpost: ", "^FATAL: modpost: "],
        examples: &[gives("ERROR: modpost: missing MODULE_LICENSE() in drivers/a.o", Kind::LinkError, ITS_LINE)],
        read: Reading::Matching(
            pattern!(r"^(?:ERROR|FATAL): modpost: "),
            Meaning::Problem(Kind::LinkError, Strength::Known),
        ),
    },
    Rule {
        name: "kbuild/btf",
        fit: Fit::Exact,
        literals: &["^BTF: .tmp_vmlinux", "^FAILED: load BTF", "^FAILED unresolved symbol"],
        examples: &[gives("BTF: .tmp_vmlinux.btf: pahole (pahole) is not available", Kind::CommandError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::CommandError, Strength::Telling)),
    },
]);

fn read_kconfig(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !contains_any(at.text(), &["error", "can't open", "invalid statement", "unknown ", "couldn't parse"]) {
        return None;
    }
    let [file, line, message] = pattern!(
        r"^(\S*Kconfig[\w.-]*):(\d+): ?(?:error: )?((?:syntax error|can't open file|invalid statement",
        r"|unknown (?:option|statement)|recursive dependency|couldn't parse).*)"
    )
    .groups(at.text())?;
    notes.error(found(at, Kind::ConfigureError, message).located(file, line, ""))
}

/// Zephyr stops at some warnings, and one that has a place is about the project's own configuration.
fn read_fatal_warnings(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("error: Aborting due to Kconfig warnings")?;
    let warnings = at.before().filter(|line| line.text().contains("warning: "));
    let located = warnings.clone().filter(|line| line.text().contains(": warning: ")).last();
    let warning = located.or_else(|| warnings.last()).unwrap_or(at.line());
    let (origin, message) = warning.trimmed().split_once("warning: ").unwrap_or(("", at.text()));
    let finding = stated_by(warning, Kind::ConfigureError, message).placed(place_at_end(origin));
    notes.problem(finding.quoting([at.line()]), Strength::Fatal)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_configuration_and_modules() {
        let log = "prj.conf:3: warning: attempt to assign the value 'y' to the undefined symbol LED\nerror: Aborting due to Kconfig warnings";
        assert_eq!(place(&cause(log, ConfigureError, 1)), "prj.conf:3");
        let log = "drivers/Kconfig:12: syntax error";
        assert_eq!(place(&cause(log, ConfigureError, 1)), "drivers/Kconfig:12");
        cause("ERROR: modpost: GPL-incompatible module a.ko uses GPL-only symbol 'f'", LinkError, 1);
    }
}
