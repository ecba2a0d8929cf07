#!/bin/sh
# Downloads the buildtriage for this machine, checks its checksum, and puts it in a folder.
#
#   sh install.sh [FOLDER]    by default ~/.local/bin
#
# BUILDTRIAGE_RELEASES is the address that holds a folder for each tag, and BUILDTRIAGE_VERSION the version. The copy
# of this script in a release has its own filled in.
set -eu
releases=${BUILDTRIAGE_RELEASES:-}
version=${BUILDTRIAGE_VERSION:-}
folder=${1:-$HOME/.local/bin}

fail() {
  echo "buildtriage was not installed: $1" >&2
  exit 1
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 10 --max-time 120 --retry 2 --output "$1" "$from/$1"
  else
    wget -q -T 10 -O "$1" "$from/$1"
  fi || fail "$from/$1 could not be downloaded with curl or wget"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi | cut -d ' ' -f 1
}

if [ -z "$releases" ] || [ -z "$version" ]; then
  fail "set BUILDTRIAGE_RELEASES and BUILDTRIAGE_VERSION"
fi
from=${releases%/}/v$version

case $(uname -m) in
  x86_64 | amd64) processor=x86_64 ;;
  aarch64 | arm64) processor=aarch64 ;;
  *) fail "there is no binary for $(uname -m)" ;;
esac
program=buildtriage
case $(uname -s) in
  Linux) if ldd --version 2>&1 | grep -q musl; then libc=musl; else libc=gnu; fi && target=$processor-unknown-linux-$libc ;;
  Darwin) target=$processor-apple-darwin ;;
  MINGW* | MSYS* | CYGWIN*) target=x86_64-pc-windows-msvc program=buildtriage.exe ;;
  *) fail "there is no binary for $(uname -s)" ;;
esac
archive=buildtriage-v$version-$target.tar.gz

mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"
download SHA256SUMS
download "$archive"
sum=$(checksum "$archive")
if [ -z "$sum" ] || ! grep -Fqx -e "$sum  $archive" -e "$sum *$archive" SHA256SUMS; then
  fail "the checksum of $archive is not the one in SHA256SUMS"
fi
tar -xzf "$archive" "$program"
mv -f "$program" "$folder/"
"$folder/$program" --version >/dev/null || {
  rm "$folder/$program"
  fail "the binary does not run here"
}
echo "installed $folder/$program"
