fullnameOverride: loader
commonLabels: {cost-center: "42", app.kubernetes.io/name: ignored}
image:
  repository: registry.example.test/lakeferry
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
serviceAccount:
  name: loader-operator
  annotations: {owner: platform}
watchNamespaces: [production]
operator:
  replicas: 2
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchExpressions: [{key: pool, operator: Exists}]}}
  podLabels: {cost-center: "43", app.kubernetes.io/instance: ignored}
  env: [{name: TZ, value: Europe/Berlin}]
podDisruptionBudget: {enabled: true, minAvailable: 1}
networkPolicy:
  enabled: true
  operator:
    metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  worker:
    egress: [{ports: [{port: 443}, {port: 5432}]}]
worker:
  env:
    - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: JAVA_OPTS, value: "-XshowSettings:properties -Dpod=$(POD_NAME) -Descaped=$$(POD_NAME)"}
  scratchVolume:
    ephemeral:
      volumeClaimTemplate:
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 200Gi}}}
