name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  PYTHONUTF8: "1"

jobs:
  # Lint, types and every test, the browser's among them. Debian has the browsers that .ci/run installs.
  everything:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: bash .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - run: python -m pytest --numprocesses 2 --dist loadfile --ignore tests/browser

  # The lowest version of each library that pyproject.toml allows.
  lowest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m scripts.lowest_versions > "$RUNNER_TEMP/lowest.txt"
      - run: python -m pip install --constraint "$RUNNER_TEMP/lowest.txt" --editable ".[dev]"
      - run: python -m pytest --numprocesses 2 --dist loadfile --ignore tests/browser
