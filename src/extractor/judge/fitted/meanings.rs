//! What a line of English does, as far as its words tell: it denies, compares, counts or points elsewhere.

use crate::support::text::head;

/// Words further into a line are mostly names and values.
const BYTES_READ: usize = 400;

const DENIALS: &[&str] = &["not", "no", "never", "cannot", "unable", "without"];
const COMPARISONS: &[&str] = &[
    "expect", "expects", "expected", "expecting", "unexpected", "unexpectedly", "actual", "got", "but", "instead",
    "should", "must", "need", "needs", "needed", "require", "requires", "required", "differ", "differs", "mismatch",
    "mismatched",
];
const POINTERS: &[&str] = &["see", "rerun", "try", "please"];
const ENDINGS: &[&str] = &["exit", "abort", "stopp", "terminat"];
const ALARMS: &[&str] = &["error", "fatal", "fail", "panic"];
const COUNTED: &[&str] = &["error", "warning", "fail", "problem", "file", "test", "issue", "example", "offense"];

/// Each as the words in which `--why` and the file of weights give it.
pub fn meanings_of(text: &str) -> impl Iterator<Item = &'static str> {
    let text = head(text, BYTES_READ);
    let lower = text.to_ascii_lowercase();
    let words: Vec<&str> = words_of(&lower).collect();
    let has_any = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let meanings = [
        (has_any(DENIALS) || lower.contains("n't"), "it denies something"),
        (has_any(COMPARISONS), "it sets what is against what should be"),
        (has_any(POINTERS) || points_to_more(&lower), "it points elsewhere"),
        (words.iter().any(|word| starts_with_any(word, ENDINGS)), "it is about an ending"),
        (words.first().is_some_and(|word| starts_with_any(word, ALARMS)), "it starts with its alarm"),
        (counts(&lower), "it counts"),
        (gives_a_line_number(&lower, &words), "it gives a line number"),
        (words_of(text).any(is_an_exception), "it names an exception"),
        (words_of(text).next().is_some_and(tells_of_work), "it tells of work"),
    ];
    meanings.into_iter().filter(|(holds, _)| *holds).map(|(_, name)| name)
}

/// It counts what went wrong or says where to read on, so the line above it may say what.
pub fn only_sums_up(text: &str) -> bool {
    let lower = head(text, BYTES_READ).to_ascii_lowercase();
    counts(&lower) || points_to_more(&lower)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn starts_with_any(word: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| word.starts_with(stem))
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}

fn points_to_more(text: &str) -> bool {
    let ends_in_a_link = text.rsplit(' ').next().is_some_and(|last| last.contains("://"));
    ends_in_a_link || text.contains("more info") || text.contains("more detail")
}

/// As "3 errors" and "3 unit tests" do.
fn counts(text: &str) -> bool {
    let pieces: Vec<&str> = text.split_whitespace().collect();
    let is_counted = |piece: &&str| starts_with_any(piece, COUNTED);
    (0..pieces.len()).any(|index| is_number(pieces[index]) && pieces[index..].iter().take(3).any(is_counted))
}

fn gives_a_line_number(text: &str, words: &[&str]) -> bool {
    let follows_a_colon = |piece: &str| piece.split([' ', ')']).next().is_some_and(is_number);
    text.split(':').skip(1).any(follows_a_colon) || words.windows(2).any(|pair| pair[0] == "line" && is_number(pair[1]))
}

fn is_an_exception(word: &str) -> bool {
    ["Error", "Exception"].iter().any(|end| word.strip_suffix(end).is_some_and(|start| !start.is_empty()))
}

fn tells_of_work(first_word: &str) -> bool {
    let is_capitalised = first_word.starts_with(|c: char| c.is_ascii_uppercase());
    is_capitalised && first_word.ends_with("ing") || matches!(first_word, "Done" | "Finished")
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
