#!/usr/bin/env bash
# The script of action.yml. It exits with 0 whatever happens, so that the job keeps its own result.
set -u
# Windows gives this with a drive's colon and backslashes.
temporary=$(cd "${RUNNER_TEMP:-${TMPDIR:-/tmp}}" && pwd)
results=$(mktemp -d "$temporary/buildtriage-XXXXXX")
token=${INPUT_TOKEN:-}
unset INPUT_TOKEN
printf 'verdict=unknown\nkind=\nretry=false\n' >"$results/outputs"
trap 'cat "$results/outputs" >>"${GITHUB_OUTPUT:-/dev/null}"; exit 0' EXIT

program=buildtriage
# An older one on PATH lacks the options below.
if ! "$program" --help 2>/dev/null | grep -q -e --comment; then
  program=$temporary/buildtriage/bin/buildtriage
  if [ ! -x "$program" ] && ! bash "$(dirname "$0")/action-install.sh" "$temporary/buildtriage"; then
    echo "::warning::buildtriage could not be downloaded, nor built with Rust 1.95 or later"
    exit
  fi
fi

arguments=(--format github "--output=markdown=$results/summary.md" "--output=json=$results/report.json")
arguments+=("--output=dotenv=$results/outputs")
[ -z "${INPUT_SOURCE:-}" ] || arguments+=("--source=$INPUT_SOURCE")
[ -z "${INPUT_BUILD_DIR:-}" ] || arguments+=("--build-dir=$INPUT_BUILD_DIR")
[ -z "${INPUT_SINCE:-}" ] || arguments+=("--since=$INPUT_SINCE")
[ -z "${INPUT_BASELINE:-}" ] || arguments+=("--baseline=$INPUT_BASELINE")
[ -z "${INPUT_RULES:-}" ] || arguments+=("--rules=$INPUT_RULES")
[ "${INPUT_COMMENT:-}" != true ] || arguments+=(--comment)

server=${GITHUB_SERVER_URL:-https://github.com}
if [ -z "${INPUT_LOG:-}" ] && [ ! -e build.log ]; then
  arguments+=(--fetch -- "$server/${GITHUB_REPOSITORY:-}/actions/runs/${GITHUB_RUN_ID:-}")
else
  arguments+=(--)
  # macOS's bash has no `**`.
  shopt -s globstar 2>/dev/null
  while IFS= read -r log; do
    # shellcheck disable=SC2206 # With an empty IFS this expands a glob and splits nothing.
    if [ -e "$log" ]; then arguments+=("$log"); else IFS='' && arguments+=($log); fi
  done <<<"${INPUT_LOG:-build.log}"
fi

if [ -n "$token" ] && [ "$server" = https://github.com ]; then
  export GH_TOKEN=$token
elif [ -n "$token" ]; then
  export GH_ENTERPRISE_TOKEN=$token GH_HOST=$server
fi
"$program" "${arguments[@]}" </dev/null

if [ -s "$results/report.json" ]; then
  echo "report=$(cygpath -m "$results" 2>/dev/null || echo "$results")/report.json" >>"$results/outputs"
fi
# A plain pass gets no summary. The blank line ends any HTML that the summary already holds.
if [ -s "$results/summary.md" ] && ! head -n 1 "$results/summary.md" | grep -q '^## Passed:'; then
  (echo && cat "$results/summary.md") >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
fi
