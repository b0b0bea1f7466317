namespace: data
namePrefix: prod-
resources: [../../base]
patches:
  - target: {kind: Connection, name: lake}
    patch: |
      - {op: replace, path: /spec/azure/accountName, value: acme}
  - target: {kind: Sync, name: orders}
    patch: |
      - {op: add, path: /spec/schedule, value: "*/5 * * * *"}
      - {op: add, path: /spec/parallelism, value: 4}
