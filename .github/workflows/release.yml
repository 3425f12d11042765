name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  build:
    strategy:
      matrix:
        php: ['8.2', '8.3', '8.4', '8.5']
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # A build needs at least the glibc that it was made with, so it is made on an old one.
    container: php:${{ matrix.php }}-cli-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: make dist
      - name: Check that the tag names this version
        run: test -f "build/dist/flow-native-etl-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Install the prebuilt extension
        run: bin/flow-native install --prebuilt=build/dist && bin/flow-native doctor
      - uses: actions/upload-artifact@v4
        with:
          name: php${{ matrix.php }}-${{ matrix.runner }}
          path: build/dist/flow_php-*
          if-no-files-found: error

  publish:
    needs: [tests, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: build/dist
          merge-multiple: true
      - run: tools/dist build/dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes build/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
