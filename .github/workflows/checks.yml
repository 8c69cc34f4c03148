name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages.
    container: rust:1.96-trixie
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      # xtask takes Trunk and Binaryen from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
