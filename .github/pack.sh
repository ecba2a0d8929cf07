#!/bin/sh
# Packs a binary as install.sh and cargo-binstall expect it:  sh pack.sh BINARY TARGET FOLDER
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
program=$(basename "$1")
mkdir -p "$3"
folder=$(cd "$3" && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cp "$1" "$root/README.md" "$root/LICENSE" "$scratch"
cd "$scratch"

"./$program" --exit-zero "$root/fixtures/real/gcc-error.log" | grep -q 'compile error'
"./$program" --generate man >buildtriage.1
version=$("./$program" --version | cut -d ' ' -f 2)
tar -czf - "$program" buildtriage.1 README.md LICENSE >"$folder/buildtriage-v$version-$2.tar.gz"
