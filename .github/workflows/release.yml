# Builds the package for a tag such as v0.2.0, tries the wheel, and publishes both files to PyPI.
# PyPI trusts this workflow in the environment `pypi`, so no token is stored. See CONTRIBUTING.md.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

concurrency: release

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag, the version and the changelog agree
        run: python tools/check_release.py "$GITHUB_REF_NAME"
      - run: pip install build twine
      - run: python -m build
      - run: twine check --strict dist/*
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # This job has no checkout, so it sees only what the wheel holds.
  smoke-test:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.10", "3.13"]
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: pip install dist/*.whl
      - name: Try the wheel
        run: |
          test "$(thinkcheck --version)" = "thinkcheck ${GITHUB_REF_NAME#v}"
          thinkcheck run --tokenizers embedded --html report.html
          thinkcheck plugin --engine vllm --family qwen3 --out plugin.py
          thinkcheck audit --dry-run -- vllm serve Qwen/Qwen3-8B --reasoning-parser qwen3

  # Only this job can publish, and it runs none of the project's code.
  publish:
    needs: smoke-test
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
