//! The table of causes in a terminal's columns.

use super::screen::{Screen, Style};
use super::table::{NAMES_BYTES, Row, Section, sections};
use crate::model::{Diagnosis, State};
use crate::support::text::{clipped, counted};
use unicode_width::UnicodeWidthStr;

/// With the headings that is a screen.
const MOST_ROWS: usize = 30;
/// Notes may take this many lines, less one for each row.
const LINES_WITH_NOTES: usize = 34;
const NOTE_LINES: usize = 2;
const GAP: usize = 2;
const HEADINGS: [&str; 3] = ["state", "since", "seen in"];

pub fn draw(screen: &mut Screen, diagnosis: &Diagnosis) {
    let mut sections = sections(diagnosis);
    let hidden = shorten(&mut sections, screen.most(MOST_ROWS));
    let rows = || sections.iter().flat_map(|section| &section.rows);
    // A column that is empty in every row is left out.
    let widths: [usize; 3] = std::array::from_fn(|column| match rows().map(|row| cells(row)[column].width()).max() {
        None | Some(0) => 0,
        Some(widest) => widest.max(HEADINGS[column].len()) + GAP,
    });
    let mut lines_for_notes = screen.most(LINES_WITH_NOTES).saturating_sub(rows().count());
    screen.blank();
    screen.styled_row(&(padded(&HEADINGS.map(str::to_owned), widths) + "cause"), Style::Label, "");
    for Section { heading, rows } in &sections {
        if !heading.is_empty() {
            screen.styled_row(heading, Style::Label, "");
        }
        for row in rows {
            let lead = padded(&cells(row), widths);
            screen.styled_row(&lead, style(row), &row.summary);
            for note in &row.notes {
                if lines_for_notes < NOTE_LINES {
                    break;
                }
                let before = screen.lines.len();
                let indent = widths[0] + GAP;
                screen.paragraph(&" ".repeat(indent), Style::Plain, note, indent, NOTE_LINES);
                lines_for_notes = lines_for_notes.saturating_sub(screen.lines.len() - before);
            }
        }
    }
    if hidden > 0 {
        screen.row(0, &format!("{} (--all shows everything)", counted(hidden, "more cause")));
    }
}

/// Takes rows from the longest section, so that a full disk is not lost behind many failed tests. Returns how many.
fn shorten(sections: &mut [Section], most: usize) -> usize {
    let hidden = sections.iter().map(|section| section.rows.len()).sum::<usize>().saturating_sub(most);
    for _ in 0..hidden {
        sections.iter_mut().max_by_key(|section| section.rows.len()).map(|longest| longest.rows.pop());
    }
    hidden
}

fn cells(row: &Row) -> [String; 3] {
    [row.state, row.since, &row.seen_in].map(|cell| clipped(cell, NAMES_BYTES))
}

fn padded(cells: &[String; 3], widths: [usize; 3]) -> String {
    let shown = cells.iter().zip(widths).filter(|(_, width)| *width > 0);
    shown.map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width()))).collect()
}

fn style(row: &Row) -> Style {
    match row.cause.state {
        Some(State::Fixed) => Style::Success,
        Some(State::Flaky) => Style::Doubt,
        _ if row.state == "new" => Style::Failure,
        _ => Style::Strong,
    }
}
