name: Rust
description: Installs Rust, and restores this job's tools and builds.

runs:
  using: composite
  steps:
    - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      shell: bash
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cache/schedlens
          ~/.cargo/registry
          target
        key: ${{ github.job }}-${{ runner.os }}-${{ hashFiles('scripts/lib/tools.sh', 'Cargo.toml', 'Cargo.lock') }}
        restore-keys: ${{ github.job }}-${{ runner.os }}-
