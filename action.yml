name: smellgauge
description: Fails on code smells that are new or worse, with annotations and a job summary.
inputs:
  paths:
    description: The files and directories to check, separated by spaces.
    default: .
  diff:
    description: >-
      The git reference to compare with; it needs `fetch-depth: 0` in the checkout. The default is
      the base branch of a pull request. If it is empty, the committed baseline applies.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  arguments:
    description: Further options of `smellgauge check`, separated by spaces.
    default: ""
outputs:
  summary-file:
    description: The path of the Markdown summary, for example to post as a comment.
    value: ${{ steps.check.outputs.summary-file }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_DIFF: ${{ inputs.diff }}
        CHECK_ARGUMENTS: ${{ inputs.arguments }}
      run: |
        read -ra arguments <<<"$CHECK_ARGUMENTS $CHECK_PATHS"
        check=("$GITHUB_ACTION_PATH/scripts/smellgauge" check ${CHECK_DIFF:+"--diff=$CHECK_DIFF"})
        summary_file=$(mktemp "$RUNNER_TEMP/smellgauge.XXXXXX")
        # The second run reports the same errors and sets the exit code.
        "${check[@]}" --format markdown "${arguments[@]}" >"$summary_file" 2>/dev/null || true
        cat "$summary_file" >>"$GITHUB_STEP_SUMMARY"
        echo "summary-file=$summary_file" >>"$GITHUB_OUTPUT"
        "${check[@]}" --format github "${arguments[@]}"
