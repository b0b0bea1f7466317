# Replaces a CSV report with the current result of a query.
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: replace-a-report}
spec:
  connectionRef: {name: warehouse}
  query: {sql: "SELECT postcode, count(*) AS orders FROM orders GROUP BY postcode"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: replace-a-report}
spec:
  streams: [{name: replace-a-report, as: orders_by_postcode}]
  destination:
    connectionRef: {name: lake}
    files: {path: exports/reports, format: csv}
  mode: Replace
  schedule: "@daily"
