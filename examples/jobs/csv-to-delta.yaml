# Appends each new CSV blob to a Delta table, which the first run creates.
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: csv-to-delta}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: csv-to-delta}
spec:
  streams: [{name: csv-to-delta, as: orders}]
  destination:
    connectionRef: {name: lake}
    delta: {basePath: curated/delta}
  mode: Append
  schedule: "@hourly"
