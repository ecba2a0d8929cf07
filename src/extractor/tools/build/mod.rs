//! Build systems, and what they run to prepare or bundle sources.

mod ant;
mod autotools;
mod bazel;
mod bitbake;
mod cmake;
mod colcon;
mod firmware;
mod gclient;
mod gn;
mod gradle;
mod js_bundlers;
mod kbuild;
mod maven;
mod meson;
mod msbuild;
mod node_gyp;
mod patch;
mod qt;
mod sbt;
mod scons;
mod soong;
mod xcode;
mod zephyr;
