# Converts each new CSV blob to Parquet.
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: csv-to-parquet}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: csv-to-parquet}
spec:
  streams: [{name: csv-to-parquet, as: orders}]
  destination:
    connectionRef: {name: lake}
    files: {path: curated/parquet}
  mode: Append
  schedule: "@hourly"
