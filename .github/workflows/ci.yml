name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    # The mail server needs root on Debian 12.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: apt-get update && apt-get install --yes --no-install-recommends python3-venv zip
      - run: rustup component add clippy rustfmt && rustup target add wasm32-unknown-unknown
      - run: .ci/run
