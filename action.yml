name: buildtriage
description: Shows the cause of a failed build as annotations and in the job summary. It never fails the job.
inputs:
  log:
    description: >-
      Logs, folders, globs or JSON reports to diagnose, one a line. By default build.log, and if there is none,
      the failed jobs of this run, and under workflow_run those of the run that triggered it.
  source:
    description: The checkout.
    default: .
  build-dir:
    description: The build tree, to look up symbols and generated headers.
  since:
    description: The revision that the change under test is based on.
  baseline:
    description: A log, folder or JSON report from before the change.
  rules:
    description: The project's rules file.
  comment:
    description: Whether to keep one comment on the pull request up to date.
    default: "false"
  token:
    description: Reads this run's jobs, and writes the comment.
    default: ${{ github.token }}
  releases:
    description: The address of buildtriage's releases. By default those of this action's repository.
outputs:
  verdict:
    description: failed, passed or unknown.
    value: ${{ steps.triage.outputs.verdict }}
  kind:
    description: The kind of the first cause, such as compile-error, or nothing.
    value: ${{ steps.triage.outputs.kind }}
  retry:
    description: true if every failure is one that a retry may mend, and otherwise false.
    value: ${{ steps.triage.outputs.retry }}
  unread:
    description: The inputs and checks that were not read, or nothing.
    value: ${{ steps.triage.outputs.unread }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.triage.outputs.report }}
runs:
  using: composite
  steps:
    - id: triage
      shell: bash
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        INPUT_LOG: ${{ inputs.log }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        BUILDTRIAGE_RELEASES: >-
          ${{ inputs.releases || format('{0}/{1}/releases/download', github.server_url,
          github.action_repository || github.repository) }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh"
