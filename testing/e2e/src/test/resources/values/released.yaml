# The default values of release 0.1.0.
image:
  repository: lakeferry
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
watchNamespaces: []
maxConcurrentRuns: 0
crds:
  install: true
rbac:
  aggregateRoles: true
operator:
  replicas: 1
  logLevel: INFO
  resources:
    requests:
      cpu: 50m
      memory: 256Mi
    limits:
      memory: 256Mi
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
worker:
  tokenHosts: []
  resources:
    requests:
      cpu: 500m
      memory: 512Mi
      ephemeral-storage: 256Mi
    limits:
      memory: 512Mi
      ephemeral-storage: 20Gi
  pod: {}
  fsGroup: 65532
metrics:
  port: 8080
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
