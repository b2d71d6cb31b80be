# Builds a wheel and an archive for each platform, and holds the binary in them to the pinned games.
# A tag such as v0.3.0 also drafts a release. Nothing is sent to PyPI or crates.io.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST_VERSION: "1.95"

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: windows-x86_64, runner: windows-2025, suffix: .exe }
    env:
      PLATFORM: ${{ matrix.platform }}
      BINARY: minos${{ matrix.suffix }}
      # The action hands this folder back to us after building as root in its container.
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.10"

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          working-directory: scripts/python
          args: --release --out wheels
          rust-toolchain: ${{ env.RUST_VERSION }}
          # On Linux it builds in a container with an old C library, so that the binary runs widely.
          manylinux: "2_28"
          before-script-linux: dnf module install -y nodejs:20

      - name: Install the wheel, and step both environments
        run: |
          mkdir dist
          cp scripts/python/wheels/*.whl dist
          python -m pip install "$(echo dist/*.whl)[gym]"
          python -m minos --version | tee version.txt
          python -W error - <<'END'
          import gymnasium, minos.gym
          from gymnasium.utils.env_checker import check_env

          for name in ("minos/TimingMaze-v0", "minos/Dynalab-v0"):
              with gymnasium.make(name) as env:
                  check_env(env.unwrapped)
          END

      - name: Check that the tag is the program's version
        if: github.ref_type == 'tag'
        run: test "$(cat version.txt)" = "minos ${GITHUB_REF_NAME#v}"

      - name: Pack the wheel's binary as an archive
        run: |
          python -m zipfile --extract dist/*.whl unpacked
          mkdir minos
          cp unpacked/*.data/scripts/"$BINARY" README.md LICENSE minos
          cp -R docs minos
          chmod +x "minos/$BINARY"
          name=dist/$(tr ' ' - <version.txt)-$PLATFORM
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "$name.zip" minos
          else
            tar -czf "$name.tar.gz" minos
          fi

      - name: Play the pinned games with that binary
        env:
          MINOS_OTHER_PLATFORMS: ${{ github.workspace }}/minos/${{ env.BINARY }}
        run: |
          rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update
          cargo "+$RUST_VERSION" test --release --locked --test pinned pinned_games -- --include-ignored

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true

      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum minos* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
