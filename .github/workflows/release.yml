# Publishing the release v0.7.1 moves the tag v0 to it, once its commit has passed every check.
name: Release

on:
  release:
    types: [released]

permissions:
  contents: read

concurrency: release

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  move-major-tag:
    needs: checks
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: .ci/move-major-tag "$RELEASE"
        env:
          RELEASE: ${{ github.event.release.tag_name }}
