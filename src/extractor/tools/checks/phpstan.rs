//! PHPStan's table.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "phpstan/table",
    fit: Fit::Exact,
    literals: &["^Line "],
    examples: &[gives(
        " ------ ------\n  Line   a.php\n ------ ------\n  12     Undefined variable: $n\n ------ \
                ------",
        Kind::LintError,
        "Undefined variable: $n",
    )
    .at("a.php:12")],
    read: Reading::With(read_table),
}])
.running(&[ANALYSE]);

const ANALYSE: Program = Program::fixed(&["vendor/bin/phpstan", "analyse"]);

fn is_border(text: &str) -> bool {
    text.starts_with("------ ")
}

fn read_table(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let heading =
        at.text().strip_prefix("Line ").filter(|_| is_border(at.previous_text()) && is_border(at.next_text()))?;
    let file = heading.split_whitespace().next().filter(|file| file.ends_with(".php"))?;
    let rows: Vec<Line> = at.after().skip(1).take_while(|line| !is_border(line.trimmed())).collect();
    for (index, row) in rows.iter().enumerate() {
        let Some((line, message)) = split_digits(row.trimmed().trim_start_matches(':')) else { continue };
        let rest = rows[index + 1..].iter().copied().take_while(|line| line.indent() > row.indent());
        let finding = Entry { file, line, column: "", message }.finding(*row).quoting(rest);
        lint::error(at, finding.rerun_by(ANALYSE), notes);
    }
    Some(Role::Context)
}
