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
  fail-on-incomplete:
    description: Fail the step when a file or dependency of a checked program was not read (true or false)
    default: "false"
  sarif-file:
    description: Write SARIF to this file and upload it to code scanning, which needs `security-events` write access
    default: ""
  version:
    description: The release to download, such as v0.1.0; by default, the tag that the action is used at
    default: ""

runs:
  using: composite
  steps:
    - name: Download loadlint
      id: download
      shell: bash
      env:
        LOADLINT_RELEASES: https://github.com/${{ github.action_repository }}/releases/download
        LOADLINT_VERSION: ${{ inputs.version || github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/install.sh" download

    - name: Restore an earlier build
      id: restore
      if: steps.download.outputs.cache-key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/loadlint
        key: ${{ steps.download.outputs.cache-key }}

    - name: Build loadlint unless it is there
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/install.sh" build

    # The build is saved before the check, because a job that fails saves no cache at its end.
    - name: Save the build
      if: steps.download.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/loadlint
        key: ${{ steps.download.outputs.cache-key }}

    - name: Write SARIF
      if: inputs.sarif-file != ''
      shell: bash
      env:
        LOADLINT_PATHS: ${{ inputs.paths }}
        LOADLINT_ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      # Status 1 is left to the last step, so that the upload happens even when the settings fail the run.
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" --format sarif --fail-on never > "$SARIF_FILE" || [ $? = 1 ]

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
        LOADLINT_FAIL_ON_INCOMPLETE: ${{ inputs.fail-on-incomplete }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" --format github --fail-on "$FAIL_ON"
