name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: {distribution: temurin, java-version: 25, cache: maven}
      - uses: stCarolas/setup-maven@v5
        with: {maven-version: 3.10.3}
      - uses: actions/setup-node@v7
        with: {node-version: 26}
      - uses: mamba-org/setup-micromamba@v3
      - run: ./dev test nightly
      - name: Upload the test reports and the inputs that failed a fuzz test
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: nightly-failure
          path: |
            **/target/surefire-reports
            **/crash-*
