# Loads CSV blobs from Azurite, the Azure Storage emulator, into a DuckDB file. `./dev demo` runs this.
apiVersion: v1
kind: Secret
metadata: {name: lake-credentials}
stringData:
  # Azurite's fixed account key, which Microsoft publishes.
  account_key: Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: lake}
spec:
  azure:
    accountName: devstoreaccount1
    endpoint: http://127.0.0.1:10000/devstoreaccount1
  secretRef: {name: lake-credentials}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: warehouse}
spec:
  duckdb: {path: warehouse.duckdb}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: orders}
spec:
  connectionRef: {name: lake}
  files: {path: "landing/orders/**/*.csv"}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: orders}
spec:
  streams: [{name: orders}]
  destination:
    connectionRef: {name: warehouse}
    table: {}
  mode: Append
