//! PHP's checks of style: PHP_CodeSniffer, PHP CS Fixer and Pint.

use crate::extractor::tools::helpers::formatter::Formatter;
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "phpcs/error",
        fit: Fit::Status,
        literals: &[" | ERROR "],
        examples: &[gives("FILE: a.php\n 12 | ERROR | [x] Expected 1 space", Kind::LintError, "Expected 1 space")
            .at("a.php:12")],
        read: Reading::With(read_sniff),
    },
    Rule {
        name: "php-cs-fixer/file",
        fit: Fit::Exact,
        literals: &[".php"],
        examples: &[
            gives(
                "   1) src/a.php (single_quote)\nFound 1 of 3 files that can be fixed in 0.1 seconds",
                Kind::LintError,
                "PHP CS Fixer would change this file (single_quote)",
            )
            .at("src/a.php"),
            gives("  ⨯ app/a.php      single_quote", Kind::LintError, "Pint would change this file: single_quote")
                .at("app/a.php"),
        ],
        read: Reading::With(read_file),
    },
])
.running(&[
    Program::on_file(SNIFFER),
    Program::on_file(PINT.check),
    Program::on_file(PINT.mend),
    Program::on_file(FIXER.check),
    Program::on_file(FIXER.mend),
]);

const SNIFFER: &[&str] = &["vendor/bin/phpcs"];

const PINT: Formatter = Formatter { check: &["vendor/bin/pint", "--test"], mend: &["vendor/bin/pint"] };
const FIXER: Formatter =
    Formatter { check: &["vendor/bin/php-cs-fixer", "fix", "--dry-run"], mend: &["vendor/bin/php-cs-fixer", "fix"] };

fn read_sniff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [line, message] = pattern!(r"^(\d+) \| ERROR +\| (?:\[.\] )?(.*)").groups(at.text())?;
    let file = at.before().find_map(|above| above.trimmed().strip_prefix("FILE: "))?;
    // It cuts the start off a long path.
    let program: &[&str] = if file.starts_with("...") { &[] } else { SNIFFER };
    let rest = at.after().take(3).take_while(|below| below.trimmed().starts_with('|'));
    let finding = Entry { file, line, column: "", message }.checked_by(program, at.line());
    lint::error(at, finding.quoting(rest), notes)
}

fn read_file(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if let Some(entry) = at.text().strip_prefix("⨯ ") {
        let [file, rules] = pattern!(r"^(\S+\.php) +(\w.*)").groups(entry)?;
        let message = format!("Pint would change this file: {rules}");
        return lint::error(at, Entry::of_file(file, &message).formatted_by(&PINT, at.line()), notes);
    }
    let entry = split_digits(at.text())?.1.strip_prefix(") ")?;
    let [file, rules] = pattern!(r"^(\S+\.php)( \([\w, /]+\))?$").groups(entry)?;
    let message = format!("PHP CS Fixer would change this file{rules}");
    let finding = Entry::of_file(file, &message).formatted_by(&FIXER, at.line());
    // It prints the same list when it has mended the files, and so does PHPUnit for a file's warnings.
    let is_dry_run = at.next_text().contains("begin diff")
        || at.after().any(|line| contains_any(line.text(), &["that can be fixed in ", "Checked all files in "]));
    if is_dry_run { notes.problem(finding, Strength::Telling) } else { None }
}
