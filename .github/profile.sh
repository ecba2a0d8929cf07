#!/bin/sh
# Writes a profile for profile-guided optimisation to the absolute path $1, from this machine's build for the target $2.
# It needs the llvm-profdata of rustc's own LLVM: in PATH, or from `rustup component add llvm-tools`.
set -eu
profile=$1
target=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$(rustc --print sysroot)/lib/rustlib/$target/bin:$PATH

RUSTFLAGS="-Cprofile-generate=$scratch/counts" cargo build --release --locked --target "$target"

# Most of a large log is what a passing build prints, so each fixture is repeated without its end, and then ends once.
for log in fixtures/real/* fixtures/written/*; do
  for stamp in '' '2026-03-02T10:00:00.1234567Z '; do
    awk -v stamp="$stamp" '
      { lines[NR] = stamp $0; if (!first && tolower($0) ~ /error|fail|fatal/) first = NR }
      END {
        for (bytes = 0; bytes < 1000000; bytes += 1000)
          for (n = 1; n < (first ? first : NR); n++) { print lines[n]; bytes += length(lines[n]) }
        for (n = 1; n <= NR; n++) print lines[n]
      }' "$log" >"$scratch/large.log"
    "${CARGO_TARGET_DIR:-target}/$target/release/buildtriage" --exit-zero "$scratch/large.log" >/dev/null 2>&1
  done
done
llvm-profdata merge -o "$profile" "$scratch/counts"
