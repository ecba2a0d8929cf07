#!/usr/bin/env bash
# The script of action.yml. It exits with 0 whatever happens, so that the job keeps its own result.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v buildtriage >/dev/null; then
  tools=${RUNNER_TEMP:-$scratch}/buildtriage
  PATH=$tools/bin:$PATH
  if ! command -v buildtriage >/dev/null &&
    ! cargo install --quiet --locked --no-default-features --root "$tools" --path "$(dirname "$0")/.."; then
    echo "::warning::buildtriage is not on PATH and could not be built; it needs Rust 1.95 or later"
    exit 0
  fi
fi

arguments=(--exit-zero --format github "--output=markdown=$scratch/summary.md")
[ -z "${INPUT_SOURCE:-}" ] || arguments+=("--source=$INPUT_SOURCE")
[ -z "${INPUT_BUILD_DIR:-}" ] || arguments+=("--build-dir=$INPUT_BUILD_DIR")
[ -z "${INPUT_SINCE:-}" ] || arguments+=("--since=$INPUT_SINCE")
[ -z "${INPUT_BASELINE:-}" ] || arguments+=("--baseline=$INPUT_BASELINE")
[ -z "${INPUT_RULES:-}" ] || arguments+=("--rules=$INPUT_RULES")
arguments+=(--)
while IFS= read -r log; do
  [ -z "$log" ] || arguments+=("$log")
done <<<"${INPUT_LOG:-build.log}"

buildtriage "${arguments[@]}" </dev/null
# A plain pass gets no summary. The blank line ends any HTML that the summary already holds.
if [ -s "$scratch/summary.md" ] && ! head -n 1 "$scratch/summary.md" | grep -q '^## Passed:'; then
  (echo && cat "$scratch/summary.md") >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
fi
exit 0
