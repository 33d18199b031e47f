name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/rust
      - run: scripts/check-release

  command:
    strategy:
      matrix:
        include:
          - { os: macos-latest, target: aarch64-apple-darwin, suffix: "" }
          - { os: macos-latest, target: x86_64-apple-darwin, suffix: "" }
          # Built against an old glibc, so that it runs on the older systems that host projects.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, suffix: "", container: "rust:1.95-bullseye" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }} && rustup default 1.95
      - run: cargo build --locked --release --features opencl --target ${{ matrix.target }}
      - run: tar -czf schedlens-${{ matrix.target }}.tar.gz LICENSE-* -C target/${{ matrix.target }}/release schedlens${{ matrix.suffix }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: schedlens-*.tar.gz

  publish:
    needs: [check, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/rust
      - run: scripts/build
      - uses: actions/download-artifact@v8
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes archives/* dist/schedlens.html
        env:
          GH_TOKEN: ${{ github.token }}
