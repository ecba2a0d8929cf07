name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        include:
          # zig links against glibc 2.17, whatever the runner has.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, options: --zig --compatibility manylinux2014 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, options: --zig --compatibility manylinux2014 }
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, options: --zig --compatibility musllinux_1_2 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, options: --zig --compatibility musllinux_1_2 }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: pip install 'maturin[zig]~=1.17'
      - name: Make a profile for the optimiser
        if: endsWith(matrix.target, 'linux-gnu')
        run: |
          rustup component add llvm-tools
          sh .github/profile.sh "$RUNNER_TEMP/profile" "$TARGET"
          echo "RUSTFLAGS=-Cprofile-use=$RUNNER_TEMP/profile" >>"$GITHUB_ENV"
      - run: maturin build --release --target "$TARGET" --out dist ${{ matrix.options }}
      - run: sh .github/pack.sh "target/$TARGET/release/buildtriage${{ matrix.suffix }}" "$TARGET" dist
      - uses: actions/upload-artifact@v7
        with: { name: "${{ matrix.target }}", path: dist }
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with: { path: dist, merge-multiple: true }
      - name: Check that the tag is the version in Cargo.toml
        run: ls dist/"buildtriage-$GITHUB_REF_NAME"-*.tar.gz
      - run: sh .github/seal.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download" "${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
