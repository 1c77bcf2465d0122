# Builds an archive of ready programs and a Python wheel for each system. A tag such as v0.2.0 also
# makes a draft release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  programs:
    name: Programs for ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The programs need a glibc at least as new as this image's.
          - { system: Linux, runner: ubuntu-22.04 }
          - { system: macOS, runner: macos-latest }
          - { system: Windows, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - name: Make the archive and try it
        run: .ci/archive
      - uses: actions/upload-artifact@v4
        with:
          name: programs-${{ matrix.system }}
          path: target/archive/snake-fest-*
          if-no-files-found: error

  wheels:
    name: Wheel for ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Linux, runner: ubuntu-latest }
          - { system: Linux-ARM, runner: ubuntu-24.04-arm }
          - { system: macOS, runner: macos-latest }
          - { system: macOS-Intel, runner: macos-15-intel }
          - { system: Windows, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      # Its settings are in python/pyproject.toml.
      - name: Build the wheel and try it
        run: pipx run --spec 'cibuildwheel>=3,<4' cibuildwheel python --output-dir wheels
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: wheels/*-abi3-*.whl
          if-no-files-found: error

  release:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [programs, wheels]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - name: Check that the tag is the programs' version
        run: ls files/snake-fest-"${GITHUB_REF_NAME#v}"-*
      - name: Upload the files and their checksums
        working-directory: files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./* ../SHA256SUMS
