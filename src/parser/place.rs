//! Reads the source position with which a diagnostic starts.

use crate::model::Location;
use crate::support::text::{head, is_absolute};

/// `file:line[:column]` or `file(line[,column])` at the end of `text`, after whatever a wrapper put first.
pub fn place_at_end(text: &str) -> Option<Location> {
    let text = text.trim_end_matches([':', ',', ' ']);
    let (file, line, column) = match text.strip_suffix(')') {
        Some(inside) => {
            let (file, numbers) = inside.rsplit_once('(')?;
            let mut numbers = numbers.split([',', '-']);
            (file, numbers.next().filter(|line| is_number(line))?, numbers.next().unwrap_or(""))
        }
        None => {
            let (rest, last) =
                text.rsplit_once(':').filter(|(_, last)| is_number(last.split(['-', '.']).next().unwrap_or(last)))?;
            let last = last.split(['-', '.']).next()?;
            rest.rsplit_once(':')
                .filter(|(_, line)| is_number(line))
                .map_or((rest, last, ""), |(file, line)| (file, line, last))
        }
    };
    let file = path_at_end(file);
    let is_file = file.contains(['.', '/', '\\', '<'])
        && !file.contains(['"', '\'', '`'])
        && file.contains(|c: char| c.is_alphabetic());
    is_file.then(|| Location::new(head(file, 2000), line, column))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A path may hold spaces if it is absolute.
pub fn path_at_end(text: &str) -> &str {
    let text = text.rsplit(": ").next().unwrap_or(text).trim_ascii();
    // Such as `<inline asm>`.
    if text.starts_with('<') && text.ends_with('>') {
        return text;
    }
    let word_starts = std::iter::once(0).chain(text.match_indices(' ').map(|(at, _)| at + 1));
    let absolute = word_starts.rev().find(|start| is_absolute(&text[*start..]));
    absolute.map_or_else(|| text.rsplit(' ').next().unwrap_or(text), |start| &text[start..])
}

#[cfg(test)]
mod tests {
    use super::place_at_end;

    #[test]
    fn reads_both_styles_behind_any_prefix() {
        let read = |text| place_at_end(text).map(|place| place.to_string());
        assert_eq!(read("   2  src/a.c:3:4").unwrap(), "src/a.c:3:4");
        assert_eq!(read(r"cl.exe : C:\Program Files (x86)\a.h(3,4)").unwrap(), r"C:\Program Files (x86)\a.h:3:4");
        assert_eq!(read("In file included from /my code/a.h:7,").unwrap(), "/my code/a.h:7");
        assert_eq!(read("printf(\"a.c:3"), None);
        assert_eq!(read("at 12:30:45"), None);
    }
}
