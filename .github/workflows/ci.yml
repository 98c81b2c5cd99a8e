name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the programs that read the PDF and LaTeX outputs
        run: >-
          sudo apt-get update &&
          sudo apt-get install --yes --no-install-recommends poppler-utils texlive-latex-base
      - run: .ci/run
