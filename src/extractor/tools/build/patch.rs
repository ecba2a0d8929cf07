//! patch, quilt and git apply. Scripts often try a patch and go on without it, so these are only leads.

use crate::parser::prelude::*;
use crate::support::text::file_name;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "patch/hunk",
        fit: Fit::Exact,
        literals: &["^Hunk #"],
        examples: &[
            gives("patching file a.c\nHunk #1 FAILED at 52.", Kind::CommandError, "Hunk #1 FAILED in a.c").at("a.c:52"),
            says_nothing("Hunk #1 succeeded at 9 (offset 2 lines)."),
        ],
        read: Reading::With(read_hunk),
    },
    Rule {
        name: "patch/error",
        fit: Fit::Exact,
        literals: &[
            "^can't find file to patch", "^Reversed (or previously applied)", "patch: **** ", "^error: patch failed: ",
            "^error: corrupt patch at", "^error: No valid patches", "^error: unrecognized input",
        ],
        examples: &[
            gives("can't find file to patch at input line 5", Kind::CommandError, ITS_LINE),
            gives("error: patch failed: a.c:12", Kind::CommandError, ITS_LINE).at("a.c:12"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "patch/verdict",
        fit: Fit::Exact,
        literals: &["does not apply", "can be reverse-applied", "^Patch failed at "],
        examples: &[
            gives("Patch fix.patch does not apply (enforce with -f)", Kind::CommandError, ITS_LINE),
            gives("error: a.c: patch does not apply", Kind::CommandError, ITS_LINE),
        ],
        read: Reading::With(read_verdict),
    },
]);

/// The nearest name that rpmbuild, quilt, dpkg, Portage, nix, OpenWrt or a shell's trace announced.
fn with_patch_name(at: Cursor, mut finding: Finding) -> Finding {
    let announcement = pattern!(
        r"(?:[Aa]pplying|^Patch #\d+|\b(?:patch|git apply|git am) .*)[^\w/.]+(?:patch '?)?([\w/.+@-]+\.(?:patch|diff))\b"
    );
    if let Some((line, [name])) =
        at.before().take(30).find_map(|line| Some((line, announcement.groups(head(line.trimmed(), 1000))?)))
    {
        finding.message = format!("{}: {}", file_name(name), finding.message);
        finding = finding.quoting([line]);
    }
    finding
}

fn read_hunk(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (number, outcome) = split_digits(at.text().strip_prefix("Hunk #")?)?;
    let Some((line, _)) = outcome.strip_prefix(" FAILED at ").and_then(split_digits) else {
        return outcome.starts_with(" succeeded").then_some(Role::Context);
    };
    let file = at.before().find_map(|above| strip_any(above.trimmed(), &["patching file ", "checking file "]));
    let finding = match file.map(|file| file.trim_matches('\'')) {
        Some(file) => {
            found(at, Kind::CommandError, &format!("Hunk #{number} FAILED in {file}")).located(file, line, "")
        }
        None => found(at, Kind::CommandError, at.text()),
    };
    notes.problem(with_patch_name(at, finding), Strength::Specific)
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    pattern!(
        r"^(?:can't find file to patch|Reversed \(or previously applied\)|\S*patch: \*{4} ",
        r"|error: (?:patch failed: |corrupt patch at|No valid patches|unrecognized input))"
    )
    .find(text)?;
    let place = text.strip_prefix("error: patch failed: ").and_then(place_at_end);
    notes.problem(with_patch_name(at, found(at, Kind::CommandError, text).placed(place)), Strength::Specific)
}

/// It follows the hunks that say more, unless the tool was told to be quiet.
fn read_verdict(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(
        r"^Patch (?:\S+ (?:does not apply|can be reverse-applied)|failed at \d)|^error: .*: patch does not apply$"
    )
    .find(at.text())?;
    notes.problem(found(at, Kind::CommandError, at.text()), Strength::Error)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_hunk_names_its_patch_and_its_file() {
        for announcement in ["Applying patch patches/fix.patch", "Patch #1 (fix.patch):", "+ patch -p1 -i ../fix.patch"]
        {
            let finding = cause(&format!("{announcement}\npatching file a.c\nHunk #1 FAILED at 52."), CommandError, 3);
            assert_eq!(
                (finding.message.as_str(), place(&finding).as_str()),
                ("fix.patch: Hunk #1 FAILED in a.c", "a.c:52")
            );
        }
    }
}
