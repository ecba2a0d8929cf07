//! Reads unified diffs as people make them: alone, in `git log -p`, or in format-patch mail.
//!
//! diffy reads the hunks. The headers around them are read here, since diffy gives no commits and no `Only in` lines.

use super::comments::{self, HunkLine};
use super::names::{Side, path_of_pair, shared_path, unquoted};
use super::{ChangedCommit, ChangedFile, Edit};
use crate::model::Commit;
use crate::support::text::{non_empty, normal_path, strip_any};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;

/// Editors and shells drop the blank lines at the end of a diff, which its last hunk counts.
const MOST_DROPPED_BLANK_LINES: usize = 100;

/// The oldest first. A diff that names no commit gives one without a revision.
pub fn commits(text: &str) -> Result<Vec<ChangedCommit>> {
    let is_coloured = text.starts_with("\x1b[") || text.contains("\n\x1b[");
    let plain = is_coloured.then(|| anstream::adapter::strip_str(text).to_string());
    // `\ No newline at end of file` is written in the user's language, and counts in no hunk.
    let lines: Vec<&str> = plain.as_deref().unwrap_or(text).lines().filter(|line| !line.starts_with('\\')).collect();
    let mut reader = Reader { rest: &lines, ..Reader::default() };
    while let Some(line) = reader.next_line() {
        reader.read(line.trim_end())?;
    }
    reader.add_lone_files();
    ensure!(!reader.commits.is_empty() || text.trim().is_empty(), "not a diff that can be read");
    if reader.is_log && reader.follows_on != Some(true) {
        reader.commits.reverse();
    }
    Ok(reader.commits)
}

#[derive(Default)]
struct Reader<'t> {
    rest: &'t [&'t str],
    commits: Vec<ChangedCommit>,
    /// After `diff --git`, and before the file's first hunk.
    is_in_git_header: bool,
    /// The folders that `diff -r` compared.
    roots: Option<(String, String)>,
    /// From `Only in old/src: a.c`.
    lone_files: Vec<String>,
    /// `git log` prints the newest first, unless it is told otherwise.
    is_log: bool,
    /// Whether a file's second diff starts from the result of its first.
    follows_on: Option<bool>,
    last_blobs: HashMap<String, &'t str>,
}

impl<'t> Reader<'t> {
    fn next_line(&mut self) -> Option<&'t str> {
        self.rest.split_off_first().copied()
    }

    fn read(&mut self, line: &'t str) -> Result<()> {
        if let Some(pair) = line.strip_prefix("diff --git ") {
            self.add_file(path_of_pair(pair).unwrap_or_default(), false);
            self.is_in_git_header = true;
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = self.rest.first().and_then(|next| next.strip_prefix("+++ "))
        {
            self.read_sides(&Side::read(old), &Side::read(new));
        } else if line.starts_with("@@ -") && self.file().is_some() {
            self.is_in_git_header = false;
            self.read_hunk(line)?;
        } else if let Some(revision) = revision_after(line, "From ") {
            self.read_mail_header(revision);
        } else if let Some(revision) = revision_after(line, "commit ") {
            self.read_log_header(revision);
        } else if let Some((folder, name)) = line.strip_prefix("Only in ").and_then(|rest| rest.split_once(": ")) {
            self.lone_files.push(normal_path(&format!("{folder}/{name}")));
        } else if self.is_in_git_header {
            self.read_git_header(line);
        }
        Ok(())
    }

    fn file(&mut self) -> Option<&mut ChangedFile> {
        self.commits.last_mut()?.files.last_mut()
    }

    fn add_file(&mut self, path: String, is_deleted: bool) {
        let file = ChangedFile { former_path: is_deleted.then(|| path.clone()), path, ..ChangedFile::default() };
        match self.commits.last_mut() {
            Some(commit) => commit.files.push(file),
            None => self.commits.push(ChangedCommit { files: vec![file], ..ChangedCommit::default() }),
        }
    }

    fn add_commit(&mut self, revision: &str, author: Option<&str>, subject: Option<&str>) {
        let (author, subject) = (author.and_then(non_empty), subject.and_then(non_empty));
        let commit = Commit { revision: revision.to_owned(), author, subject };
        self.commits.push(ChangedCommit { commit, ..ChangedCommit::default() });
        self.is_in_git_header = false;
    }

    fn read_mail_header(&mut self, revision: &str) {
        let header: Vec<&str> = self.rest.iter().map(|line| line.trim_end()).take_while(|l| !l.is_empty()).collect();
        self.rest = &self.rest[header.len()..];
        let header = header.join("\n") + "\n\n";
        let mail = mail_parser::MessageParser::default().parse(&header).unwrap_or_default();
        let author = mail.from().and_then(|from| from.first()?.name());
        let subject = mail.subject().map(|subject| match subject.split_once("] ") {
            Some((tag, rest)) if tag.starts_with('[') && tag.contains("PATCH") => rest,
            _ => subject,
        });
        self.add_commit(revision, author, subject);
    }

    fn read_log_header(&mut self, revision: &str) {
        let (header, rest) = self.rest.split_at(self.rest.iter().take_while(|line| !line.trim().is_empty()).count());
        let author = header.iter().find_map(|line| line.strip_prefix("Author:")?.split('<').next());
        let subject = rest.get(1).and_then(|line| line.strip_prefix("    "));
        if author.is_some() {
            self.rest = rest;
            self.is_log = true;
            self.add_commit(revision, author.map(str::trim), subject.map(str::trim));
        }
    }

    fn read_git_header(&mut self, line: &'t str) {
        let Some(file) = self.file() else { return };
        if let Some(path) = line.strip_prefix("rename from ") {
            file.former_path = Some(unquoted(path));
        } else if let Some(path) = strip_any(line, &["rename to ", "copy to "]) {
            file.path = unquoted(path);
        } else if line.starts_with("deleted file mode") {
            file.former_path = Some(file.path.clone());
        } else if let Some((old, new)) = line.strip_prefix("index ").and_then(|blobs| blobs.split_once("..")) {
            let path = file.path.clone();
            if let Some(last) = self.last_blobs.insert(path, new) {
                self.follows_on.get_or_insert(last.starts_with(old));
            }
        }
    }

    fn read_sides(&mut self, old: &Side, new: &Side) {
        let shared = shared_path(&old.path, &new.path);
        let [old_path, new_path] = [old, new].map(|side| normal_path(&side.path));
        if let Some(path) = &shared
            && let Some((old_root, new_root)) = old_path.strip_suffix(path).zip(new_path.strip_suffix(path))
        {
            self.roots = Some((old_root.to_owned(), new_root.to_owned()));
        }
        let path = shared.unwrap_or_else(|| {
            let named = if new.exists { &new_path } else { &old_path };
            let (old_root, new_root) = self.roots.clone().unwrap_or(("a/".into(), "b/".into()));
            named.strip_prefix(if new.exists { &new_root } else { &old_root }).unwrap_or(named).to_owned()
        });
        if !self.is_in_git_header {
            self.add_file(path, !new.exists);
        } else if let Some(file) = self.file().filter(|file| file.path.is_empty()) {
            file.path = path;
        }
    }

    fn add_lone_files(&mut self) {
        let lone_files = std::mem::take(&mut self.lone_files);
        let (old_root, new_root) = self.roots.take().unwrap_or_default();
        for path in lone_files {
            match (path.strip_prefix(&old_root), path.strip_prefix(&new_root)) {
                (Some(gone), _) if !old_root.is_empty() => self.add_file(gone.to_owned(), true),
                (_, added) => self.add_file(added.unwrap_or(&path).to_owned(), false),
            }
        }
    }

    /// Leaves the reader after the hunk's last line.
    fn read_hunk(&mut self, header: &str) -> Result<()> {
        // Only diffy's count tells where the hunk ends, so it gets every line that could be in it.
        let candidates =
            self.rest.iter().take_while(|line| line.is_empty() || line.starts_with([' ', '-', '+'])).count();
        let mut text = format!("{header}\n");
        text.extend(self.rest[..candidates].iter().flat_map(|line| [line, "\n"]));
        if candidates == self.rest.len() {
            text.push_str(&"\n".repeat(MOST_DROPPED_BLANK_LINES));
        }
        let damaged = || format!("not a diff that can be read: the hunk {header} is cut short or damaged");
        let patch = diffy::Patch::from_str(&text).ok().with_context(damaged)?;
        let hunk = patch.hunks().first().with_context(damaged)?;
        let lines: Vec<HunkLine> = hunk.lines().iter().map(hunk_line).collect();
        let has_change = lines.iter().any(|line| !matches!(line, HunkLine::Kept(_)));
        ensure!(has_change || lines.len() <= candidates, damaged());
        self.rest = &self.rest[lines.len().min(candidates)..];

        let range = hunk.new_range();
        // Later sums of line numbers must not overflow.
        ensure!(u32::try_from(range.end()).is_ok(), damaged());
        // An empty range is numbered by the line before it.
        let first_line = range.start() + usize::from(range.is_empty());
        if let Some(file) = self.file() {
            add_hunk(file, first_line, &lines);
        }
        Ok(())
    }
}

fn hunk_line<'t>(line: &diffy::Line<'t, str>) -> HunkLine<'t> {
    match line {
        diffy::Line::Context(text) => HunkLine::Kept(text.trim_end_matches('\n')),
        diffy::Line::Delete(text) => HunkLine::Removed(text.trim_end_matches('\n')),
        diffy::Line::Insert(text) => HunkLine::Added(text.trim_end_matches('\n')),
    }
}

fn add_hunk(file: &mut ChangedFile, first_line: usize, lines: &[HunkLine]) {
    file.code_edits.extend(comments::code_edits(&file.path, first_line, lines));
    let mut number = first_line;
    let mut open: Option<Edit> = None;
    for line in lines {
        let start = || Edit { line: number, ..Edit::default() };
        match *line {
            HunkLine::Kept(text) => {
                file.edits.extend(open.take());
                file.context.extend([text, "\n"]);
            }
            HunkLine::Removed(text) => open.get_or_insert_with(start).removed.push(text.to_owned()),
            HunkLine::Added(text) => open.get_or_insert_with(start).added.push(text.to_owned()),
        }
        number += usize::from(!matches!(line, HunkLine::Removed(_)));
    }
    file.edits.extend(open);
}

fn revision_after<'l>(line: &'l str, word: &str) -> Option<&'l str> {
    let revision = line.strip_prefix(word)?.split(' ').next()?;
    (revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(revision)
}

#[cfg(test)]
mod tests {
    use super::commits;

    const HEADER: &str = "--- a/till.c\n+++ b/till.c\n";

    fn edits(diff: &str) -> Vec<String> {
        let files = commits(diff).unwrap().remove(0).files;
        let edits = files.iter().flat_map(|file| file.edits.iter().map(move |edit| (&file.path, edit)));
        edits.map(|(path, edit)| format!("{path}:{} {:?} {:?}", edit.line, edit.removed, edit.added)).collect()
    }

    #[test]
    fn a_hunk_ends_by_its_count_even_where_its_lines_look_like_a_header() {
        let diff = format!("{HEADER}@@ -1 +1 @@\n--- old\n+++ new\n--- a/b.c\n+++ b/b.c\n@@ -4 +3,0 @@\n-gone\n");
        assert_eq!(edits(&diff), [r#"till.c:1 ["-- old"] ["++ new"]"#, r#"b.c:4 ["gone"] []"#]);
    }

    #[test]
    fn carriage_returns_a_translated_marker_and_lost_blank_lines_change_nothing() {
        for hunk in ["@@ -2 +2 @@\r\n-a\r\n\\ Kein Zeilenumbruch\r\n+b\r\n", "@@ -2,3 +2,3 @@\n-a\n+b"] {
            assert_eq!(edits(&format!("{HEADER}{hunk}")), [r#"till.c:2 ["a"] ["b"]"#]);
        }
    }

    #[test]
    fn a_hunk_that_is_cut_short_is_refused() {
        for hunk in
            ["@@ -1,3 +1,3 @@\n kept\n", "@@ -1,2 +1,2 @@\n-a\n", "@@ -1,3 +1,3 @@\n-a\n+b\nprose\n", "@@ -x +y @@\n"]
        {
            assert!(commits(&format!("{HEADER}{hunk}")).is_err(), "{hunk}");
        }
    }

    #[test]
    fn a_quoted_name_is_decoded() {
        let diff = "--- \"a/caf\\303\\251.c\"\n+++ \"b/caf\\303\\251.c\"\n@@ -0,0 +1 @@\n+a\n";
        assert_eq!(edits(diff), [r#"café.c:1 [] ["a"]"#]);
    }
}
