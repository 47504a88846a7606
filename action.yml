name: thinkcheck
description: Check that LLM reasoning parsers agree with their chat templates.
branding:
  icon: check-circle
  color: purple

inputs:
  command:
    description: The thinkcheck command, which is `run`, `audit` or `diff`.
    default: run
  args:
    description: The command's arguments, quoted as in a shell. Nothing is expanded.
    default: ""
  python:
    description: The Python that can import your parser. thinkcheck is installed into it.
    default: python
  artifact:
    description: The name under which the reports are uploaded. Empty uploads nothing.
    default: thinkcheck-report

outputs:
  reports:
    description: >-
      The folder that holds results.json, junit.xml, summary.md and report.html.
      `diff` writes only summary.md.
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

    - name: Run thinkcheck
      id: check
      shell: bash
      # Inputs reach the script through the environment, so they stay text.
      env:
        PYTHON: ${{ inputs.python }}
        SUBCOMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/thinkcheck.XXXXXX")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        options=(--markdown "$reports/summary.md")
        case "${SUBCOMMAND:=run}" in
          run | audit)
            options+=(--json "$reports/results.json" --junit "$reports/junit.xml")
            options+=(--html "$reports/report.html")
            ;;
          diff) ;;
          *)
            echo "thinkcheck: the input 'command' must be run, audit or diff" >&2
            exit 2
            ;;
        esac
        status=0
        # The report options come before ARGS, because an audit's arguments end with `-- COMMAND`.
        "$PYTHON" -c 'import os, shlex, sys
        from thinkcheck.cli.app import main
        sys.argv += shlex.split(os.environ["ARGS"])
        main()' "$SUBCOMMAND" "${options[@]}" || status=$?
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
