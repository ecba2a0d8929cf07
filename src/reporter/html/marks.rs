//! A letter and a colour for each cause. The letter alone is enough to tell them apart.

use crate::model::{Diagnosis, State};
use maud::{Markup, html};
use std::collections::HashMap;

/// As `style.css` has them. Further causes are grey.
const COLOURS: usize = 7;
const LETTERS: usize = 26;

/// By a cause's id.
pub struct Marks<'d>(HashMap<&'d str, Mark>);

struct Mark {
    position: usize,
    is_flaky: bool,
}

impl<'d> Marks<'d> {
    /// Faults of the machine come last in the list, and get a mark however many causes there are before them.
    pub fn of(diagnosis: &'d Diagnosis, most: usize) -> Self {
        let (mut marks, mut position) = (HashMap::new(), 0);
        for (index, cause) in diagnosis.causes.iter().enumerate() {
            if index < most || cause.fault_of_machine && position < most.saturating_mul(2) {
                let is_flaky = cause.state == Some(State::Flaky);
                marks.extend(cause.ids().map(|id| (id, Mark { position, is_flaky })));
                position += 1;
            }
        }
        Self(marks)
    }

    pub fn has(&self, cause: &str) -> bool {
        self.0.contains_key(cause)
    }

    /// A to Z, and then A2 to Z2.
    pub fn letter(&self, cause: &str) -> String {
        let Some(Mark { position, .. }) = self.0.get(cause) else { return "✗".to_owned() };
        let letter = char::from(b'A' + (position % LETTERS) as u8);
        if *position < LETTERS { letter.to_string() } else { format!("{letter}{}", position / LETTERS + 1) }
    }

    pub fn anchor(&self, cause: &str) -> String {
        if self.has(cause) { format!("cause-{}", self.letter(cause)) } else { "top".to_owned() }
    }

    pub fn chip(&self, cause: &str) -> Markup {
        let mark = self.0.get(cause);
        let colour = mark.map_or(COLOURS, |mark| mark.position.min(COLOURS));
        let is_flaky = mark.is_some_and(|mark| mark.is_flaky);
        html! { span.chip.(format!("colour-{colour}")).flaky[is_flaky] { (self.letter(cause)) } }
    }
}
