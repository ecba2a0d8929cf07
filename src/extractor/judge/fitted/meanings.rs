//! What a line of English does, as far as its words tell: it denies, compares, counts or points elsewhere.

use crate::support::text::{contains_any, head};

/// Words further into a line are mostly names and values.
const BYTES_READ: usize = 400;

const ENDINGS: &[&str] = &["exit", "abort", "stopp", "terminat"];
const ALARMS: &[&str] = &["error", "fatal", "fail", "panic"];
const COUNTED: &[&str] = &["error", "warning", "fail", "problem", "file", "test", "issue", "example", "offense"];

#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Denies,
    Compares,
    Points,
    Ends,
}

fn sense_of(word: &[u8]) -> Option<Sense> {
    match word {
        b"not" | b"no" | b"never" | b"cannot" | b"unable" | b"without" => Some(Sense::Denies),
        b"expect" | b"expects" | b"expected" | b"expecting" | b"unexpected" | b"unexpectedly" | b"actual" | b"got"
        | b"but" | b"instead" | b"should" | b"must" | b"need" | b"needs" | b"needed" | b"require" | b"requires"
        | b"required" | b"differ" | b"differs" | b"mismatch" | b"mismatched" => Some(Sense::Compares),
        b"see" | b"rerun" | b"try" | b"please" => Some(Sense::Points),
        _ => starts_with_any(word, ENDINGS).then_some(Sense::Ends),
    }
}

/// Each as the words in which `--why` and the file of weights give it.
pub fn meanings_of(text: &str) -> impl Iterator<Item = &'static str> {
    let text = head(text, BYTES_READ);
    let lower = text.to_ascii_lowercase();
    let senses: Vec<Sense> = words_of(&lower).filter_map(sense_of).collect();
    let meanings = [
        (senses.contains(&Sense::Denies) || lower.contains("n't"), "it denies something"),
        (senses.contains(&Sense::Compares), "it sets what is against what should be"),
        (senses.contains(&Sense::Points) || points_to_more(&lower), "it points elsewhere"),
        (senses.contains(&Sense::Ends), "it is about an ending"),
        (words_of(&lower).next().is_some_and(|word| starts_with_any(word, ALARMS)), "it starts with its alarm"),
        (counts(&lower), "it counts"),
        (gives_a_line_number(&lower), "it gives a line number"),
        (names_an_exception(text), "it names an exception"),
        (words_of(text).next().is_some_and(tells_of_work), "it tells of work"),
    ];
    meanings.into_iter().filter(|(holds, _)| *holds).map(|(_, name)| name)
}

/// It counts what went wrong or says where to read on, so the line above it may say what.
pub fn only_sums_up(text: &str) -> bool {
    let lower = head(text, BYTES_READ).to_ascii_lowercase();
    counts(&lower) || points_to_more(&lower)
}

fn words_of(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|word| !word.is_empty())
}

#[inline(always)]
fn starts_with_any(word: &[u8], stems: &[&str]) -> bool {
    stems.iter().any(|stem| word.starts_with(stem.as_bytes()))
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}

fn points_to_more(text: &str) -> bool {
    let ends_in_a_link = text.contains("://") && text.rsplit(' ').next().is_some_and(|last| last.contains("://"));
    ends_in_a_link || text.contains("more info") || text.contains("more detail")
}

/// As "3 errors" and "3 unit tests" do.
fn counts(text: &str) -> bool {
    if !contains_any(text, COUNTED) {
        return false;
    }
    let pieces: Vec<&str> = text.split_whitespace().collect();
    let is_counted = |piece: &&str| starts_with_any(piece.as_bytes(), COUNTED);
    (0..pieces.len()).any(|index| is_number(pieces[index]) && pieces[index..].iter().take(3).any(is_counted))
}

fn gives_a_line_number(text: &str) -> bool {
    let follows_a_colon = |piece: &str| piece.split([' ', ')']).next().is_some_and(is_number);
    let is_named = |(name, number): (&[u8], &[u8])| name == b"line" && str::from_utf8(number).is_ok_and(is_number);
    text.split(':').skip(1).any(follows_a_colon)
        || text.contains("line") && words_of(text).zip(words_of(text).skip(1)).any(is_named)
}

fn names_an_exception(text: &str) -> bool {
    let ends_a_word = |end: &str| words_of(text).any(|word| word.len() > end.len() && word.ends_with(end.as_bytes()));
    ["Error", "Exception"].into_iter().any(|end| text.contains(end) && ends_a_word(end))
}

fn tells_of_work(first_word: &[u8]) -> bool {
    first_word[0].is_ascii_uppercase() && first_word.ends_with(b"ing") || matches!(first_word, b"Done" | b"Finished")
}

#[cfg(test)]
mod tests {
    use super::meanings_of;

    #[test]
    fn each_meaning_holds_for_its_lines_alone() {
        let lines: [(&str, &[&str]); 10] = [
            ("it denies something", &["the till is not open", "it won't open"]),
            ("it sets what is against what should be", &["Expected 4 rows"]),
            ("it points elsewhere", &["see the manual", "help: https://a.example/b", "more info", "more details"]),
            ("it is about an ending", &["the till exited"]),
            ("it starts with its alarm", &["[FAILED] the till"]),
            ("it counts", &["found 3 errors", "3 unit tests"]),
            ("it gives a line number", &["till.c:4: odd", "(till.c:4)", "odd on line 4"]),
            ("it names an exception", &["a KeyError came"]),
            ("it tells of work", &["Packing a picture", "Done"]),
            ("", &["packing a_no_op", "The Error", "3 of the many files", "4: a line of 4", "row 4", "a://b is up"]),
        ];
        for (meaning, texts) in lines {
            for text in texts {
                assert_eq!(meanings_of(text).collect::<Vec<_>>().join(", "), meaning, "{text}");
            }
        }
    }
}
