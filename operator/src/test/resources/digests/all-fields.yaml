# Every spec field of release 0.1.0, and every block with its required fields only. The combinations need not be valid.
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: full, namespace: full}
spec:
  serviceAccountName: loader
  secretRef: {keys: {username: u, password: p}, name: credentials}
  unityCatalog: {schema: s, catalog: c, url: "https://127.0.0.1:1"}
  local: {claimName: data, path: in}
  duckdb: {claimName: data, path: t.duckdb}
  postgres: {sslMode: verify-full, database: dw, port: 6432, host: localhost}
  azure: {hierarchicalNamespace: false, clientId: id, authorityHost: localhost, endpointSuffix: example.test, endpoint: "https://127.0.0.1:1/acme", accountName: acme}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: full, namespace: full}
spec:
  undeclaredColumns: Collect
  columns: [{from: "Größe \"€\"", type: "decimal(10,2)", name: size}, {name: id}]
  latestBy: updated
  primaryKey: [region, id]
  cursor: {lookback: 5m, start: 100, column: updated}
  delta: {path: lake/table}
  query: {sql: "SELECT *\n\tFROM t"}
  table: {name: t, schema: s}
  connectionRef: {name: full}
  files:
    avro: {doubleAsString: true}
    parquet: {decimalAsFloat: false}
    json: {dropFieldIfAllNull: true, multiLine: false, allowUnquotedControlChars: true, allowBackslashEscapingAnyCharacter: false, allowNumericLeadingZeros: true, allowSingleQuotes: false, allowUnquotedFieldNames: true, allowComments: false}
    csv:
      thousandsSeparator: "."
      decimalSeparator: ","
      falseValues: [nein]
      trueValues: [ja]
      emptyValue: ""
      stringsCanBeNull: false
      nullValues: [NA, ""]
      ignoreTrailingWhitespace: true
      ignoreLeadingWhitespace: false
      keepEmptyRows: true
      skipRowsAfterHeader: 0
      skipRowsBeforeHeader: 2
      multiLine: true
      doubleQuote: false
      escape: "\\"
      quote: ""
      delimiter: "\t"
      columnNames: [b, a]
      header: Provided
    timeZone: Europe/Oslo
    timestampFormat: dd.MM.yyyy HH:mm
    dateFormat: dd.MM.yyyy
    mergeSchema: false
    prefersDecimal: true
    inferTypes: false
    encoding: windows-1252
    format: csv
    hivePartitioning: true
    minAge: 1m
    modifiedAfter: "2027-01-01T00:00:00Z"
    regex: ".*\\d+"
    exclude: ["**/tmp/**"]
    path: landing/**
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: empty-blocks, namespace: full}
spec:
  connectionRef: {name: full}
  files: {path: landing/*, exclude: [], csv: {}, json: {}, parquet: {}, avro: {}}
  table: {name: t}
  cursor: {column: id}
  columns: []
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: full, namespace: full}
spec:
  pod:
    annotations: {z: "1", a: "2"}
    labels: {team: data}
    priorityClassName: batch
    affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}
    tolerations: [{tolerationSeconds: 60, effect: NoExecute, value: v, operator: Equal, key: k}, {}]
    nodeSelector: {pool: data}
    resources: {limits: {memory: 1Gi}, requests: {memory: 512Mi, cpu: 2}}
  parallelism: 2
  historyLimit: 5
  timeout: 90m
  retries: 0
  runOnChange: false
  suspend: true
  timeZone: Europe/Oslo
  schedule: "@daily"
  addSourceFile: false
  onBadFile: Skip
  corruptRecordColumn: bad
  onBadRecord: Rescue
  onFileChange: ReplaceRows
  onSchemaChange: Freeze
  allowEmpty: true
  incremental: false
  mode: Merge
  destination:
    delta: {schema: s, catalog: c, catalogRef: {name: full}, createTable: false, partitionBy: [year], basePath: lake/delta}
    files: {csv: {escapeFormulas: true, header: false, delimiter: ";"}, flattening: RootLevel, envelope: Airbyte, targetFileSize: 1000000, layout: "{table_name}/{load_id}.{file_id}.{ext}", compression: gzip, format: csv, path: lake/out}
    table: {createTable: true, schema: raw}
    connectionRef: {name: full}
  streams: [{incremental: true, mode: Replace, namespace: ns, as: other, name: full}, {name: empty-blocks}]
---
apiVersion: lakeferry.dev/v1alpha1
kind: Connection
metadata: {name: minimal, namespace: minimal}
spec: {azure: {}, postgres: {}, local: {path: in}, secretRef: {name: credentials}}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Stream
metadata: {name: minimal, namespace: minimal}
spec: {connectionRef: {name: minimal}, files: {path: landing/*}}
---
apiVersion: lakeferry.dev/v1alpha1
kind: Sync
metadata: {name: minimal, namespace: minimal}
spec:
  streams: [{name: minimal}]
  destination: {connectionRef: {name: minimal}, table: {}, files: {csv: {}}, delta: {}}
  mode: Append
  pod: {resources: {}}
