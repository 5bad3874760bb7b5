name: loadlint
description: Check what Objective-C code does before main

inputs:
  paths:
    description: The paths to check, one on each line
    default: .
  args:
    description: More flags for `loadlint check`; quote those that hold spaces
    default: ""
  fail-on:
    description: The least severity that fails the step (error, warning, note or never)
    default: warning
  sarif-file:
    description: Write SARIF to this file and upload it to code scanning, which needs `security-events` write access
    default: ""

runs:
  using: composite
  steps:
    - name: Build loadlint
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/loadlint"
        echo "$RUNNER_TEMP/loadlint/bin" >> "$GITHUB_PATH"

    - name: Write SARIF
      if: inputs.sarif-file != ''
      shell: bash
      env:
        LOADLINT_PATHS: ${{ inputs.paths }}
        LOADLINT_ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" --format sarif --fail-on never > "$SARIF_FILE"

    - name: Upload SARIF
      if: inputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.sarif-file }}
        category: loadlint

    - name: Check
      shell: bash
      env:
        LOADLINT_PATHS: ${{ inputs.paths }}
        LOADLINT_ARGS: ${{ inputs.args }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" --format github --fail-on "$FAIL_ON"
