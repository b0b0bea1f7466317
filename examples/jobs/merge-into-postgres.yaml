# Keeps the latest version of each order. A bad row lands with its text in _corrupt_record.
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: merge-into-postgres}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
  columns: [{name: amount, type: "decimal(10,2)"}]
  primaryKey: [order_id]
  latestBy: ordered_at
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: merge-into-postgres}
spec:
  streams: [{name: merge-into-postgres, as: latest_orders}]
  destination:
    connectionRef: {name: warehouse}
    table: {}
  mode: Merge
  onBadRecord: Rescue
  schedule: "*/15 * * * *"
