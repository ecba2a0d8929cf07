//! LLVM's CMake macros, which link its own libraries as components: `Support` for `LLVMSupport`.

use super::{Declaration, Statement};
use crate::explain::edit::Replacement;
use crate::support::text::contains_any;

pub fn is_llvm_macro(statement: &Statement) -> bool {
    let projects = ["llvm_", "_clang_", "_mlir_", "_flang_", "_lld_", "_lldb_"];
    statement.head.contains("add_") && contains_any(&statement.head, &projects)
}

/// `add_llvm_target(X86CodeGen)` makes `LLVMX86CodeGen`.
pub fn is_prefixed_name(statement: &Statement, target: &str) -> bool {
    statement.head == "add_llvm_target" && target.strip_prefix("LLVM") == Some(statement.first_word())
}

/// The edit for those libraries that are components, and the other libraries.
pub fn link(user: Declaration, libraries: &[String]) -> (Vec<Replacement>, Vec<String>) {
    let components: Vec<String> =
        libraries.iter().filter_map(|name| name.strip_prefix("LLVM")).map(str::to_owned).collect();
    if components.is_empty() || !is_llvm_macro(user.statement) {
        return (Vec::new(), libraries.to_vec());
    }
    let others = libraries.iter().filter(|name| !name.starts_with("LLVM")).cloned().collect();
    (vec![add_components(user, &components)], others)
}

fn add_components(user: Declaration, components: &[String]) -> Replacement {
    let mut earlier =
        user.file.declarations().rev().filter(|other| other.statement.range.end < user.statement.range.start);
    let in_variable = earlier.find_map(|other| {
        other.last_in("LLVM_LINK_COMPONENTS").filter(|_| other.indentation().len() <= user.indentation().len())
    });
    // A component library tells llvm-config only of what is in its own list.
    let is_component = user.statement.head.contains("component_library") || user.statement.head == "add_llvm_target";
    match (user.last_in("LINK_COMPONENTS"), in_variable, user.mentions().next_back()) {
        (Some(last), _, _) | (None, Some(last), _) => last.followed_by(components),
        (None, None, Some(last)) if is_component => {
            last.followed_by(&[format!("LINK_COMPONENTS {}", components.join(" "))])
        }
        _ => user.preceded_by(&format!("list(APPEND LLVM_LINK_COMPONENTS {})", components.join(" "))),
    }
}
