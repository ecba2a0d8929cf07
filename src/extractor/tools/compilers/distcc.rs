//! distcc, which compiles on the local machine when a remote one fails.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "distcc/fallback",
    fit: Fit::Exact,
    literals: &["^distcc["],
    examples: &[says_nothing("distcc[71] Warning: failed to distribute a.c to 192.0.2.8, running locally instead")],
    read: Reading::With(read_fallback),
}]);

fn read_fallback(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^distcc\[\d+\] .*Warning: failed to distribute.*, running locally instead").find(at.text())?;
    notes.close(ScopeKind::Command, Ending::Retried)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Verdict;

    #[test]
    fn a_remote_fault_counts_only_without_the_fallback() {
        let fault = "distcc[71] (dcc_readx) ERROR: failed to read: Connection reset by peer\n";
        let fallback = "distcc[71] Warning: failed to distribute a.c to 192.0.2.8, running locally instead\n";
        assert_eq!(scan(fault).verdict, Verdict::Failed);
        assert_ne!(scan(&format!("{fault}{fallback}")).verdict, Verdict::Failed);
    }
}
