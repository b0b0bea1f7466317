apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: lake}
spec:
  azure: {accountName: acmedev}
  secretRef: {name: lake-credentials}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: orders}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv.gz"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: orders}
spec:
  # With as, a name prefix does not rename the table.
  streams: [{name: orders, as: orders}]
  destination:
    connectionRef: {name: lake}
    delta: {basePath: lakehouse/bronze}
  mode: Append
