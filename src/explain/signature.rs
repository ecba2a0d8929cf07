//! Compares a symbol that a linker wanted with one that a library has.

use super::code::{Look, Occurrence, has_name};
use crate::model::Symbol;
use crate::support::demangle::demangle;
use crate::support::pattern::pattern;
use crate::support::text::clipped;

const NAME_BYTES: usize = 200;

/// How a definition stands to the wanted symbol, from the closest to the furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// Defined with C linkage, and wanted with C++ linkage.
    HasCLinkage,
    HasCppLinkage,
    OtherAbiTag,
    OtherSignature,
}

#[derive(Clone)]
pub struct Wanted {
    pub name: String,
    raw: String,
    canonical: String,
    qualified: String,
    is_cpp: bool,
    /// A word that every mangling of the name holds, so nothing else need be demangled.
    pub identifier: String,
}

impl Wanted {
    pub fn new(symbol: &Symbol) -> Self {
        let name = symbol.name.trim_start_matches("__declspec(dllimport) ").split('@').next().unwrap_or("");
        let qualified = qualified_name(name);
        let words = without_brackets(&qualified);
        let mut words = words.rsplit("::").filter(|word| !word.starts_with("operator"));
        let identifier = words.next().unwrap_or("").trim_start_matches(['~', '_', '.']).to_owned();
        Self {
            name: symbol.name.clone(),
            raw: symbol.raw.clone(),
            canonical: canonical(name),
            qualified,
            is_cpp: name.contains(['(', ':', ' ']),
            identifier,
        }
    }

    /// How the source may spell it. An underscore at its start is the name's own or the platform's.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        let whole = Some(self.qualified.as_str()).filter(|name| name.starts_with('_') && !name.contains(':'));
        whole.into_iter().chain([self.identifier.as_str()])
    }

    /// The class or namespace that holds it.
    pub fn scope(&self) -> Option<String> {
        self.qualified.rsplit("::").nth(1).map(str::to_owned)
    }

    pub fn is_cpp(&self) -> bool {
        self.is_cpp
    }

    /// Without its parameters.
    pub fn short_name(&self) -> String {
        let name = self.name.split('(').next().filter(|name| !name.is_empty());
        clipped(name.unwrap_or(&self.name), NAME_BYTES)
    }

    pub fn may_be_defined_by(&self, found: &Occurrence) -> bool {
        found.look == Look::Definition
            && (found.qualifier.is_empty() || self.scope().as_ref() == Some(&found.qualifier))
    }

    /// `text` is that of the occurrence's file, which must at least name the scope.
    pub fn is_defined_by(&self, found: &Occurrence, text: &str) -> bool {
        self.may_be_defined_by(found) && self.scope().is_none_or(|scope| has_name(text, &scope))
    }

    /// Returns the definition's readable name too. Mach-O and 32-bit COFF put `_` before C names.
    pub fn compare(&self, mangled: &str) -> Option<(Likeness, String)> {
        let Some(name) = demangle(mangled) else {
            let is_named = |name: &str| mangled == name || mangled.strip_prefix('_') == Some(name);
            let bare = self.qualified.rsplit("::").next().unwrap_or("");
            let likeness = if mangled == self.raw || !self.is_cpp && is_named(&self.raw) {
                Likeness::Same
            } else if self.canonical.contains('(') && bare == self.qualified && is_named(bare) {
                Likeness::HasCLinkage
            } else {
                return None;
            };
            return Some((likeness, mangled.to_owned()));
        };
        if mangled == self.raw {
            return Some((Likeness::Same, name));
        }
        let qualified = qualified_name(&name);
        let is_named_alike =
            qualified == self.qualified || !self.is_cpp && self.qualified.strip_prefix('_') == Some(&qualified);
        if !is_named_alike {
            return None;
        }
        let likeness = if canonical(&name) == self.canonical {
            Likeness::Same
        } else if !self.is_cpp {
            Likeness::HasCppLinkage
        } else if without_abi(&canonical(&name)) == without_abi(&self.canonical) {
            Likeness::OtherAbiTag
        } else if name.contains(" for ") || !name.contains('(') {
            // A class's vtable and type information have its name, but are no overloads of each other.
            return None;
        } else {
            Likeness::OtherSignature
        };
        Some((likeness, name))
    }
}

/// Demanglers differ in spaces, in how they write literals, and in the names that the ABI abbreviates.
fn canonical(name: &str) -> String {
    let name = name.replace("decltype(nullptr)", "std::nullptr_t").replace("(void)", "()");
    let name =
        pattern!(r"\((?:unsigned )?(?:int|long|long long)\)(-?\d)|(\d)u?l{0,2}\b| |__ptr64").replace(&name, "$1$2");
    pattern!(r"std::basic_(istream|ostream|iostream)<char,std::char_traits<char>>").replace(&name, "std::$1")
}

fn without_abi(canonical: &str) -> String {
    let name = pattern!(r"\[abi:\w+\]|__cxx11::|__1::").replace(canonical, "");
    name.replace("std::basic_string<char,std::char_traits<char>,std::allocator<char>>", "std::string")
}

/// `n::f` for `int n::f<T>[abi:x](char) const`.
fn qualified_name(name: &str) -> String {
    let name = without_brackets(
        &name
            .replace("(anonymous namespace)", "anonymous")
            .replace("operator()", "operator_call")
            .replace("operator<", "operator_less")
            .replace("operator ", "operator_"),
    );
    let name = name.split('(').next().unwrap_or("");
    name.rsplit([' ', '*', '&']).find(|word| !word.is_empty()).unwrap_or(name).to_owned()
}

fn without_brackets(name: &str) -> String {
    let mut depth = 0usize;
    let is_outside = |c: &char| {
        let was_outside = depth == 0;
        depth = (depth + usize::from(matches!(c, '<' | '['))).saturating_sub(usize::from(matches!(c, '>' | ']')));
        was_outside && depth == 0
    };
    name.chars().filter(is_outside).collect()
}

#[cfg(test)]
mod tests {
    use super::{Likeness::*, *};

    fn compare(wanted: &str, defined: &str) -> Option<Likeness> {
        let wanted = Wanted::new(&Symbol { name: wanted.into(), raw: wanted.into(), ..Symbol::default() });
        assert!(defined.contains(&wanted.identifier));
        wanted.compare(defined).map(|(likeness, _)| likeness)
    }

    #[test]
    fn the_same_symbol_in_other_spellings() {
        assert_eq!(compare("n::A::A(int)", "_ZN1n1AC2Ei"), Some(Same));
        assert_eq!(compare("f(V<int, 4u> const&)", "_Z1fRK1VIiLj4EE"), Some(Same));
        assert_eq!(compare("int __cdecl n::f(int)", "?f@n@@YAHH@Z"), Some(Same));
        assert_eq!(compare("f(std::istream&, std::ostream&)", "_Z1fRSiRSo"), Some(Same));
        assert_eq!(compare("vtable for Cart", "_ZTV4Cart"), Some(Same));
    }

    #[test]
    fn near_misses() {
        assert_eq!(compare("f(int)", "f"), Some(HasCLinkage));
        assert_eq!(compare("f", "_Z1fi"), Some(HasCppLinkage));
        assert_eq!(compare("f()", "_Z1fB5cxx11v"), Some(OtherAbiTag));
        assert_eq!(compare("n::f(int)", "_ZN1n1fEl"), Some(OtherSignature));
        assert_eq!(compare("n::f(int)", "_ZN1m1fEi"), None);
        assert_eq!(compare("vtable for Cart", "_ZTI4Cart"), None);
    }
}
