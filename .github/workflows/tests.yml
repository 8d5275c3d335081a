name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.9", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python dev.py test tests
      - uses: mamba-org/setup-micromamba@v2
      # What `dev.py windows node` runs under Wine.
      - run: >-
          python dev.py sdks
          -k "typescript and (test_processes or test_deadline or test_trace or test_typescript)"

  all:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/linux-tools
      - run: bash .ci/run
