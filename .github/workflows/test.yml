name: Test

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
        include:
          - os: ubuntu-latest
            command: .ci/run
          - os: macos-latest
            command: scripts/test
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/rust
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: ${{ matrix.command }}
      - name: Probe this runner
        # Findings are fine here; only status 2 means that the probe could not run.
        run: target/debug/schedlens probe || [ $? -ne 2 ]
