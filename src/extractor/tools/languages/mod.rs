//! Compilers and runtimes of languages outside the C family.

pub mod cargo_json;
pub mod clojure;
pub mod dart;
pub mod elixir;
pub mod erlang;
pub mod go;
pub mod haskell;
pub mod kotlin;
pub mod node;
pub mod php;
pub mod python;
pub mod ruby;
pub mod rust;
pub mod typescript;
