//! The last record of `cargo --message-format=json`, which is all that its standard output says of how the build ended.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "cargo-json/finished",
    fit: Fit::Exact,
    literals: &["\"build-finished\""],
    examples: &[
        fails(r#"{"reason":"build-finished","success":false}"#),
        passes(r#"{"reason":"build-finished","success":true}"#),
    ],
    read: Reading::With(read_finished),
}]);

fn read_finished(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [success] = pattern!(r#"^\{"reason": ?"build-finished", ?"success": ?(true|false)\}$"#).groups(at.text())?;
    notes.close(ScopeKind::Command, Ending::of(success == "true"))
}
