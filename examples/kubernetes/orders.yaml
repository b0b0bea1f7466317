apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: orders}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.{csv,csv.gz}"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: orders}
spec:
  streams: [{name: orders}]
  destination:
    connectionRef: {name: warehouse}
    table: {schema: public}
  mode: Append
  schedule: "*/5 * * * *"
