name: schedlens check
description: Checks a BOINC project's plan classes and app versions, and marks each finding in the pull request
inputs:
  project:
    description: The project's folder, from the repository's root
    default: .
  against:
    description: The commit to compare with. Empty compares with nothing
    default: ${{ github.event.pull_request.base.sha }}
  server:
    description: 1.4, 1.6 or master
    default: "1.6"
  arguments:
    description: More options of schedlens check, separated by spaces
    default: --without-programs
runs:
  using: composite
  steps:
    - name: Install schedlens
      shell: bash
      run: command -v schedlens || cargo install --locked --path "$GITHUB_ACTION_PATH"
    - name: Check the project
      shell: bash
      env:
        PROJECT: ${{ inputs.project }}
        AGAINST: ${{ inputs.against }}
        SERVER: ${{ inputs.server }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/scripts/lib/check-in-workflow"'
