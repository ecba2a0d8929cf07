//! Compilers and runtimes of languages outside the C family.

mod cargo_json;
mod clojure;
mod dart;
mod elixir;
mod erlang;
mod go;
mod haskell;
mod kotlin;
mod node;
mod php;
mod python;
mod ruby;
mod rust;
mod typescript;
