//! Turns Itanium, MSVC and Rust symbol names into what a person wrote.

use crate::support::limits;
use std::fmt::{self, Write};

/// msvc-demangler recurses without a limit of its own, so the input's length has to bound the stack.
const MSVC_BYTES: usize = 1024;

pub fn demangle(raw: &str) -> Option<String> {
    if raw.len() > limits::SYMBOL_BYTES {
        return None;
    }
    let name = raw.strip_prefix("__imp_").unwrap_or(raw);
    if name.starts_with('?') {
        let flags = msvc_demangler::DemangleFlags::llvm();
        return (name.len() <= MSVC_BYTES).then(|| msvc_demangler::demangle(name, flags).ok())?;
    }
    // Mach-O puts an underscore before every name, and AIX a dot before functions.
    let name = if name.starts_with("__Z") || name.starts_with("._Z") { &name[1..] } else { name };
    let mut out = Bounded(String::new());
    if name.starts_with("_R") || has_rust_hash(name) {
        write!(out, "{:#}", rustc_demangle::try_demangle(name).ok()?).ok()?;
    } else if name.starts_with("_Z") {
        let unversioned = name.split('@').next()?;
        cpp_demangle::Symbol::new(unversioned).ok()?.structured_demangle(&mut out, &Default::default()).ok()?;
    } else {
        return None;
    }
    Some(as_linkers_print(out.0))
}

fn has_rust_hash(name: &str) -> bool {
    name.starts_with("_ZN")
        && name.len() > 23
        && name.ends_with('E')
        && name.as_bytes()[name.len() - 20..].starts_with(b"17h")
}

fn as_linkers_print(name: String) -> String {
    match name.strip_prefix("{vtable(").and_then(|rest| rest.strip_suffix(")}")) {
        Some(class) => format!("vtable for {class}"),
        None => name,
    }
}

/// Back-references let a short name expand exponentially.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > limits::SYMBOL_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn knows_each_scheme() {
        assert_eq!(demangle("_ZN4shop5totalEi").unwrap(), "shop::total(int)");
        assert_eq!(demangle("__ZN4shop5totalEi").unwrap(), "shop::total(int)");
        assert_eq!(demangle("_ZTV4Cart").unwrap(), "vtable for Cart");
        assert_eq!(demangle("?total@shop@@YAHH@Z").unwrap(), "int __cdecl shop::total(int)");
        assert_eq!(demangle("_ZN4shop5total17h0123456789abcdefE").unwrap(), "shop::total");
    }

    #[test]
    fn leaves_plain_and_hostile_names() {
        assert_eq!(demangle("i"), None);
        assert_eq!(demangle(&format!("_Z1f{}i", "P".repeat(5000))), None);
        assert_eq!(demangle(&format!("?f@@YAX{}H@Z", "PEA".repeat(60_000))), None);
    }
}
