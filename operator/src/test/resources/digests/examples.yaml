# The resources in examples/ of release 0.1.0. This copy must not follow later changes to them.
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: csv-to-delta, namespace: jobs}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: csv-to-delta, namespace: jobs}
spec:
  streams: [{name: csv-to-delta, as: orders}]
  destination:
    connectionRef: {name: lake}
    delta: {basePath: curated/delta}
  mode: Append
  schedule: "@hourly"
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: csv-to-parquet, namespace: jobs}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: csv-to-parquet, namespace: jobs}
spec:
  streams: [{name: csv-to-parquet, as: orders}]
  destination:
    connectionRef: {name: lake}
    files: {path: curated/parquet}
  mode: Append
  schedule: "@hourly"
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: export-new-rows, namespace: jobs}
spec:
  connectionRef: {name: warehouse}
  table: {name: orders}
  cursor: {column: order_id}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: export-new-rows, namespace: jobs}
spec:
  streams: [{name: export-new-rows, as: orders}]
  destination:
    connectionRef: {name: lake}
    files: {path: exports/daily, format: jsonl, compression: gzip}
  mode: Append
  schedule: "0 2 * * *"
  timeZone: Europe/Berlin
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: merge-into-postgres, namespace: jobs}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
  columns: [{name: amount, type: "decimal(10,2)"}]
  primaryKey: [order_id]
  latestBy: ordered_at
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: merge-into-postgres, namespace: jobs}
spec:
  streams: [{name: merge-into-postgres, as: latest_orders}]
  destination:
    connectionRef: {name: warehouse}
    table: {}
  mode: Merge
  onBadRecord: Rescue
  schedule: "*/15 * * * *"
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: replace-a-report, namespace: jobs}
spec:
  connectionRef: {name: warehouse}
  query: {sql: "SELECT postcode, count(*) AS orders FROM orders GROUP BY postcode"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: replace-a-report, namespace: jobs}
spec:
  streams: [{name: replace-a-report, as: orders_by_postcode}]
  destination:
    connectionRef: {name: lake}
    files: {path: exports/reports, format: csv}
  mode: Replace
  schedule: "@daily"
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: lake, namespace: kubernetes}
spec:
  azure: {accountName: acme}
  secretRef: {name: lake-credentials}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: warehouse, namespace: kubernetes}
spec:
  postgres: {host: pg.data.svc, database: dw}
  secretRef: {name: dw-app}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: orders, namespace: kubernetes}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.{csv,csv.gz}"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: orders, namespace: kubernetes}
spec:
  streams: [{name: orders}]
  destination:
    connectionRef: {name: warehouse}
    table: {schema: public}
  mode: Append
  schedule: "*/5 * * * *"
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: lake, namespace: quickstart}
spec:
  azure:
    accountName: devstoreaccount1
    endpoint: http://127.0.0.1:10000/devstoreaccount1
  secretRef: {name: lake-credentials}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: warehouse, namespace: quickstart}
spec:
  duckdb: {path: warehouse.duckdb}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: orders, namespace: quickstart}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: orders, namespace: quickstart}
spec:
  streams: [{name: orders}]
  destination:
    connectionRef: {name: warehouse}
    table: {}
  mode: Append
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: lake, namespace: kustomize}
spec:
  azure: {accountName: acmedev}
  secretRef: {name: lake-credentials}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: orders, namespace: kustomize}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv.gz"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: orders, namespace: kustomize}
spec:
  streams: [{name: orders, as: orders}]
  destination:
    connectionRef: {name: lake}
    delta: {basePath: lakehouse/bronze}
  mode: Append
