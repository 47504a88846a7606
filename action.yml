name: thinkcheck
description: Check that LLM reasoning parsers agree with their chat templates.
branding:
  icon: check-circle
  color: purple

inputs:
  args:
    description: Arguments for `thinkcheck run`, quoted as in a shell. Nothing is expanded.
    default: ""
  python:
    description: The Python that can import your parser. thinkcheck is installed into it.
    default: python
  artifact:
    description: The name under which the reports are uploaded. Empty uploads nothing.
    default: thinkcheck-report

outputs:
  reports:
    description: The folder that holds results.json, junit.xml, summary.md and report.html.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Install thinkcheck
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Check the parsers
      id: check
      shell: bash
      # Inputs reach the script through the environment, so they stay text.
      env:
        PYTHON: ${{ inputs.python }}
        ARGS: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/thinkcheck.XXXXXX")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        status=0
        "$PYTHON" -c 'import os, shlex, sys
        from thinkcheck.cli.app import main
        sys.argv += shlex.split(os.environ["ARGS"])
        main()' run --json "$reports/results.json" --junit "$reports/junit.xml" \
          --markdown "$reports/summary.md" --html "$reports/report.html" || status=$?
        if [ -f "$reports/summary.md" ]; then
          cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"

    - name: Upload the reports
      if: ${{ !cancelled() && inputs.artifact != '' && steps.check.outputs.reports != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.check.outputs.reports }}
        if-no-files-found: ignore
