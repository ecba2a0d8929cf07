//! Build systems, and what they run to prepare or bundle sources.

pub mod ant;
pub mod autotools;
pub mod bazel;
pub mod bitbake;
pub mod cmake;
pub mod colcon;
pub mod firmware;
pub mod gclient;
pub mod gn;
pub mod gradle;
pub mod js_bundlers;
pub mod kbuild;
pub mod maven;
pub mod meson;
pub mod msbuild;
pub mod node_gyp;
pub mod patch;
pub mod qt;
pub mod sbt;
pub mod scons;
pub mod soong;
pub mod xcode;
pub mod zephyr;
