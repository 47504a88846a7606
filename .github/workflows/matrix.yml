# Checks that thinkcheck can drive the newest release of each engine, and that the newest clients
# still send what cases/clients/ holds. Also measures the releases in
# conformance/engines/releases.yaml, and publishes the whole matrix and the docs with GitHub Pages.
name: matrix

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: matrix

jobs:
  newest:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        engine: [vllm, sglang, llama.cpp, ollama]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make newest-release
        env:
          ENGINE: ${{ matrix.engine }}
          GH_TOKEN: ${{ github.token }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }} # optional: it opens the gated tokenizers

  clients:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - run: pip install --editable .
      - run: python tools/capture_clients.py check --newest

  list:
    runs-on: ubuntu-latest
    outputs:
      parts: ${{ steps.list.outputs.parts }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: list
        run: |
          parts=$(make -s matrix-parts)
          echo "parts=$parts" >> "$GITHUB_OUTPUT"

  measure:
    needs: list
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        part: ${{ fromJSON(needs.list.outputs.parts) }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.part == 'servers'
      - run: make matrix-part
        env:
          PART: ${{ matrix.part }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }} # optional: it opens the gated tokenizers
      - uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.part }}
          path: out/matrix
          if-no-files-found: error

  publish:
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          merge-multiple: true
          path: out/matrix
      - run: make matrix docs
      - uses: actions/upload-pages-artifact@v5
        with:
          path: out/site
      - id: deploy
        uses: actions/deploy-pages@v5
