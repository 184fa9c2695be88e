name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - name: Security advisories
        run: target/linters/bin/cargo-deny check advisories

  public-interface:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-semver-checks
      - run: scripts/setup
      - run: scripts/check-api

  without-gdal:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --path . --no-default-features
      - run: gensurf --wave fractal --skybox -o hills.map --preview hills.png
      - run: cargo test --locked -p tg-core -p tg-mesh -p tg-airport -p tg-construct -p tg-brush -p tg-cache -p tg-cli

  with-gdal:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: gdal
          create-args: --channel conda-forge libgdal-core=3.10 libsqlite
      - name: Say where the libraries are
        run: |
          prefix=$CONDA_PREFIX
          if [[ $RUNNER_OS == Windows ]]; then
            prefix=$prefix/Library
            cp "$prefix/lib/gdal.lib" "$prefix/lib/gdal_i.lib"
          else
            echo "RUSTFLAGS=-Clink-arg=-Wl,-rpath,$prefix/lib" >>"$GITHUB_ENV"
          fi
          printf '%s\n' "GDAL_HOME=$prefix" GDAL_VERSION=3.10.0 "SQLITE3_LIB_DIR=$prefix/lib" >>"$GITHUB_ENV"
      - run: cargo install --locked --path .
      - name: Build and check the sample
        run: |
          tg-build data/sample
          tg-inspect check demo/Terrain
