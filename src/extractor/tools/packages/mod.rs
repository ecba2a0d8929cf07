//! Package managers and package builders.

mod apk;
mod cocoapods;
mod composer;
mod conan;
mod conda;
mod debian;
mod nix;
mod npm;
mod pacman;
mod pip;
mod pkg_config;
mod pnpm;
mod portage;
mod rpm;
mod spack;
mod uv;
mod vcpkg;
mod yarn;
