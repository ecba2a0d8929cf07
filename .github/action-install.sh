#!/usr/bin/env bash
# Puts this version of buildtriage in the bin of the given folder: from its release, or else built from this source.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
tools=$1

BUILDTRIAGE_VERSION=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$root/Cargo.toml") sh "$root/install.sh" "$tools/bin" && exit
command -v cargo >/dev/null
echo "building buildtriage, which takes a few minutes"

# In a copy and without these variables, the job's own toolchain file, cargo settings and flags do not apply.
for name in $(compgen -e); do
  case $name in
    CARGO_HOME | CARGO_HTTP_* | CARGO_NET_* | CARGO_REGISTRIES_* | RUSTUP_HOME) ;;
    CARGO_* | RUST* | CC | CC_* | CXX* | AR | AR_* | *FLAGS | *FLAGS_* | HOST_* | TARGET_*) unset "$name" ;;
  esac
done
source=$(mktemp -d)
trap 'cd / && rm -rf "$source"' EXIT
cp -R "$root"/{Cargo.toml,Cargo.lock,README.md,src,benches,examples} "$source"
cd "$source"
if rustup toolchain list 2>/dev/null | grep -q '^stable-'; then
  export RUSTUP_TOOLCHAIN=stable
fi
cargo install --quiet --locked --root "$tools" --path .
