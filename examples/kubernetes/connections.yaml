# Put in your own account, server and credentials. For `./dev cluster`, apply .dev/connections.yaml instead.
apiVersion: v1
kind: Secret
metadata:
  name: lake-credentials
  labels: {lakeferry.dev/allow: "true"}
stringData:
  account_key: cmVwbGFjZSBtZQ==
---
apiVersion: v1
kind: Secret
metadata:
  name: dw-app
  labels: {lakeferry.dev/allow: "true"}
stringData:
  username: app
  password: replace me
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: lake}
spec:
  azure: {accountName: acme}
  secretRef: {name: lake-credentials}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: warehouse}
spec:
  postgres: {host: pg.data.svc, database: dw}
  secretRef: {name: dw-app}
