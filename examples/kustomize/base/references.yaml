# Lets a name prefix, or the hash in a generated Secret's name, reach the references.
nameReference:
  - kind: Secret
    fieldSpecs:
      - {kind: Connection, path: spec/secretRef/name}
  - kind: ServiceAccount
    fieldSpecs:
      - {kind: Connection, path: spec/serviceAccountName}
  - kind: Connection
    fieldSpecs:
      - {kind: Stream, path: spec/connectionRef/name}
      - {kind: Sync, path: spec/destination/connectionRef/name}
      - {kind: Sync, path: spec/destination/delta/catalogRef/name}
  - kind: Stream
    fieldSpecs:
      - {kind: Sync, path: spec/streams/name}
