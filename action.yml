name: buildtriage
description: Shows the cause of a failed build as annotations and in the job summary. It never fails the job.
inputs:
  log:
    description: Logs, folders or JSON reports to diagnose, one a line.
    default: build.log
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
runs:
  using: composite
  steps:
    - shell: bash
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        INPUT_LOG: ${{ inputs.log }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_RULES: ${{ inputs.rules }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh"
