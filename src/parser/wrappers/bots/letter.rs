//! A person's mail with a piece of a log in it. What the person writes is never the cause.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "notification/greeting",
    fit: Fit::Markup,
    literals: &["^Hello", "^Hi,", "^Hi ", "^Hey", "^Dear ", "^Greetings"],
    examples: &[says_nothing("Hi all,\n\nError messages are all that I get since Monday.")],
    read: Reading::With(read_greeting),
}]);

/// Below its headers, a pasted mail starts within so many lines.
const HEADING_LINES: u64 = 12;
const PERSONAL_WORDS: &[&str] =
    &["I", "I'm", "I've", "me", "my", "My", "we", "We", "our", "anyone", "Thanks", "thanks"];

#[derive(Default)]
struct Letter {
    is_in_prose: bool,
}

fn read_greeting(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.position() > HEADING_LINES
        || !pattern!(r"^(?:Hello|Hi|Hey|Dear|Greetings)(?: [\w .-]{1,30})?,$").matches(at.text())
    {
        return None;
    }
    // A bot's mail has its own reader.
    if at.after().take(8).any(|line| contains_any(line.text(), &["automatic CI", "test robot"])) {
        return None;
    }
    notes.follow::<Letter>(follow);
    Some(Role::Frame)
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let letter = notes.state::<Letter>();
    if at.line().follows_blank() {
        let rest = at.after().take_while(|line| !line.follows_blank());
        let mut sentences = std::iter::once(at.line()).chain(rest).take_while(|line| may_be_prose(*line));
        letter.is_in_prose = sentences.any(|line| is_personal(line.trimmed()));
    }
    letter.is_in_prose &= may_be_prose(at.line());
    if letter.is_in_prose { Follow::Claim(Role::Frame) } else { Follow::Pass }
}

fn may_be_prose(line: Line) -> bool {
    let text = line.trimmed();
    !line.is_indented() && text.starts_with(char::is_alphabetic) && !contains_any(text, &[": ", "::", "=", "\t"])
}

fn is_personal(text: &str) -> bool {
    text.ends_with('?') || text.split([' ', ',', '.', '!', ':']).any(|word| PERSONAL_WORDS.contains(&word))
}
