# Exports the rows that a table has gained since the last run.
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: export-new-rows}
spec:
  connectionRef: {name: warehouse}
  table: {name: orders}
  cursor: {column: order_id}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: export-new-rows}
spec:
  streams: [{name: export-new-rows, as: orders}]
  destination:
    connectionRef: {name: lake}
    files: {path: exports/daily, format: jsonl, compression: gzip}
  mode: Append
  schedule: "0 2 * * *"
  timeZone: Europe/Berlin
