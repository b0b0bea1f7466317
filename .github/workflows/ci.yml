name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    # Naming the shell enables pipefail.
    shell: bash

env:
  # The repository variable REGISTRY is a host and an optional path, in lower case.
  IMAGE: ${{ vars.REGISTRY }}/lakeferry

jobs:
  test:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: {distribution: temurin, java-version: 25, cache: maven}
      - uses: stCarolas/setup-maven@v5
        with: {maven-version: 3.10.3}
      - uses: actions/setup-node@v7
        with: {node-version: 26}
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  image:
    needs: test
    # Each on its own architecture, since the build runs the program to record its start-up cache.
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64}
          - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    permissions: {contents: read, packages: write}
    env:
      ARCH: ${{ matrix.arch }}
      PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      USERNAME: ${{ vars.REGISTRY_USERNAME || github.actor }}
    steps:
      - uses: actions/checkout@v7
      - run: docker build --tag lakeferry .
      - run: docker run --rm --read-only --tmpfs /tmp --env JAVA_OPTS=-XX:AOTMode=on lakeferry --version
      - name: Load a file into DuckDB, whose native library depends on the base image
        run: |
          printf 'id\n1\n' >rows.csv
          docker run --rm --read-only --memory 512m --tmpfs /tmp --volume "$PWD/rows.csv:/input/rows.csv:ro" lakeferry \
            ingest --source-uri file:///input/rows.csv --source-table rows --dest-uri duckdb:////tmp/a.duckdb --dest-table main.rows
      - name: Push the image of a tag that is the chart's version
        if: startsWith(github.ref, 'refs/tags/v')
        run: |
          grep -qx "version: ${GITHUB_REF_NAME#v}" charts/lakeferry/Chart.yaml
          docker login "${IMAGE%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          docker tag lakeferry "$IMAGE:${GITHUB_REF_NAME#v}-$ARCH"
          docker push "$IMAGE:${GITHUB_REF_NAME#v}-$ARCH"

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: image
    runs-on: ubuntu-24.04
    # Cosign exchanges the workflow's identity token for a signing certificate, so there is no key to store.
    permissions: {contents: read, packages: write, id-token: write}
    env:
      PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      USERNAME: ${{ vars.REGISTRY_USERNAME || github.actor }}
    steps:
      - uses: actions/checkout@v7
      - uses: azure/setup-helm@v5
      - uses: sigstore/cosign-installer@v4.1.2
      - uses: anchore/sbom-action/download-syft@v0.24.3
      - name: Create the multi-platform image
        run: |
          docker login "${IMAGE%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          tag=$IMAGE:${GITHUB_REF_NAME#v}
          docker buildx imagetools create --tag "$tag" "$tag-amd64" "$tag-arm64"
          docker buildx imagetools inspect "$tag" --format '{{json .Manifest}}' >index.json
      - name: Sign the image, and attest an SBOM of each platform
        run: |
          cosign sign --yes --recursive "$IMAGE@$(jq -r .digest index.json)"
          digests=$(jq -er '.manifests[] | select(.platform.os == "linux") | .digest' index.json)
          for digest in $digests; do
            syft scan "registry:$IMAGE@$digest" --output spdx-json=sbom.json
            cosign attest --yes --type spdxjson --predicate sbom.json "$IMAGE@$digest"
          done
      - name: Publish and sign the chart, with this image as its default
        run: |
          sed -i "s|^  repository: .*|  repository: $IMAGE|" charts/lakeferry/values.yaml
          sed -i "s|^    runbookUrl: .*|    runbookUrl: $GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/docs/runbook.md|" charts/lakeferry/values.yaml
          helm package charts/lakeferry
          helm registry login "${IMAGE%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          helm push lakeferry-*.tgz "oci://${IMAGE%/*}/charts" 2>&1 | tee push.log
          digest=$(grep -oP '^Digest: \Ksha256:\w+' push.log)
          cosign sign --yes "${IMAGE%/*}/charts/lakeferry@$digest"
