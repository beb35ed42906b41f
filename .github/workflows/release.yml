# Builds the wheels, the source distribution and the plain binaries, and drafts a release of them.
#
# It publishes nothing until an owner sets that up. To do so, register this workflow as a trusted publisher
# on PyPI or crates.io, and set the repository variable PUBLISH_PYPI or PUBLISH_CRATE to "true".
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "queens") | .version')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "the tag is $GITHUB_REF_NAME, but Cargo.toml has the version $version" >&2
            exit 1
          fi
      - run: cargo package --locked
      - run: pipx run 'maturin>=1.12,<2' sdist --manifest-path python/Cargo.toml --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist

  build:
    needs: source
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Build a wheel for glibc 2.17, and a static binary
        if: runner.os == 'Linux'
        run: |
          scripts/build-portable wheel
          scripts/build-portable binary
      - name: Build a wheel and a binary
        if: runner.os != 'Linux'
        run: |
          pipx run 'maturin>=1.12,<2' build --release --strip --manifest-path python/Cargo.toml --out dist
          suffix=
          if [[ $RUNNER_OS == Windows ]]; then
            # Users then need not install Microsoft's C runtime.
            export RUSTFLAGS=-Ctarget-feature=+crt-static
            suffix=.exe
          fi
          cargo build --release --locked --target "$TARGET"
          cp "target/$TARGET/release/queens$suffix" "dist/queens-$TARGET$suffix"
      - name: Count with both
        run: |
          pip install --only-binary :all: dist/*.whl
          python -c "import fastqueens; assert fastqueens.count(18) == 666090624"
          test "$(queens 18)" = 666090624
          test "$(dist/queens-"$TARGET"* 18)" = 666090624
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft dist/* LICENSE
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    if: github.ref_type == 'tag' && vars.PUBLISH_PYPI == 'true'
    needs: draft
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Leave out the plain binaries
        run: rm dist/queens-*
      - uses: pypa/gh-action-pypi-publish@release/v1

  crate:
    if: github.ref_type == 'tag' && vars.PUBLISH_CRATE == 'true'
    needs: draft
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - id: authentication
        uses: rust-lang/crates-io-auth-action@v1
      - run: cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.authentication.outputs.token }}
