//! Package managers and package builders.

pub mod apk;
pub mod cocoapods;
pub mod composer;
pub mod conan;
pub mod conda;
pub mod debian;
pub mod nix;
pub mod npm;
pub mod pacman;
pub mod pip;
pub mod pkg_config;
pub mod pnpm;
pub mod portage;
pub mod rpm;
pub mod spack;
pub mod uv;
pub mod vcpkg;
pub mod yarn;
