//! The commits between the base and the tip, with their parents.

use super::repository::Repository;
use crate::model::Commit;
use crate::support::git::output;
use anyhow::{Result, ensure};

/// Choosing the next one to run takes a walk from each merge.
const MOST_COMMITS: usize = 20_000;
/// In place of a revision, for the step that only the scratch copy has.
const UNCOMMITTED: &str = "local";

pub struct Range {
    pub base: String,
    pub tip: String,
    /// Each comes after its parents.
    pub steps: Vec<Step>,
}

pub struct Step {
    pub revision: String,
    pub parents: Vec<String>,
    /// `None` for the edits that are not committed.
    pub commit: Option<Commit>,
}

impl Range {
    /// `tip` is `last_commit`, or a snapshot on top of it.
    pub fn read(repository: &Repository, base: &str, last_commit: &str, tip: &str) -> Result<Self> {
        let options = ["log", "--topo-order", "--reverse", "--no-show-signature", "--format=%H%x00%P%x00%an%x00%s"];
        let log = output(repository.git().args(options).args([&format!("{base}..{tip}"), "--"]))?;
        let mut steps = Vec::new();
        for line in log.lines() {
            let [revision, parents, author, subject] = line.split('\0').collect::<Vec<_>>()[..] else { continue };
            let commit =
                Commit { revision: revision.into(), author: Some(author.into()), subject: Some(subject.into()) };
            steps.push(Step {
                revision: revision.to_owned(),
                parents: parents.split_whitespace().map(str::to_owned).collect(),
                commit: (revision != tip || tip == last_commit).then_some(commit),
            });
        }
        ensure!(steps.len() <= MOST_COMMITS, "the change has more than {MOST_COMMITS} commits; give a later --since");
        Ok(Self { base: base.to_owned(), tip: tip.to_owned(), steps })
    }

    /// For people.
    pub fn name_of(&self, revision: &str) -> String {
        let bare = Commit { revision: revision.to_owned(), ..Commit::default() };
        match self.steps.iter().find(|step| step.revision == revision) {
            Some(Step { commit: Some(commit), .. }) => Commit { author: None, ..commit.clone() }.to_string(),
            Some(_) => "the uncommitted edits".to_owned(),
            None if revision == self.base => format!("the base {bare}"),
            None => bare.to_string(),
        }
    }
}

impl Step {
    pub fn as_commit(&self) -> Commit {
        let local = || Commit { revision: UNCOMMITTED.into(), author: None, subject: Some("uncommitted edits".into()) };
        self.commit.clone().unwrap_or_else(local)
    }
}
