#!/bin/sh
# Adds the install script and the checksums to a folder of packages:  sh seal.sh FOLDER RELEASES_URL VERSION
set -eu
sed -e "s|RELEASES:-}|RELEASES:-$2}|" -e "s|VERSION:-}|VERSION:-$3}|" "$(dirname "$0")/../install.sh" >"$1/install.sh"
cd "$1"
sha256sum buildtriage-* install.sh >SHA256SUMS
