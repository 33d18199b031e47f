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
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/schedlens
          key: tools-${{ matrix.os }}-${{ hashFiles('scripts/lib/tools.sh', 'Cargo.lock') }}
      - run: ${{ matrix.command }}
      - name: Probe this runner
        # Findings are fine here; only status 2 means that the probe could not run.
        run: target/debug/schedlens probe || [ $? -ne 2 ]
