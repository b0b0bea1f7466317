# One image runs the operator and the workers. The Dockerfile builds it.
image:
  repository: lakeferry
  # Default: the chart's appVersion.
  tag: ""
  # For example sha256:4f53... It takes precedence over the tag.
  digest: ""
  pullPolicy: IfNotPresent

# For example [{name: registry}]. Workers need these Secrets in the namespace of their Sync, too.
imagePullSecrets: []

# The name of the chart's objects. Default: the release's name, with -lakeferry appended unless it contains that.
fullnameOverride: ""

# Labels for all of the chart's objects and the operator's pods. Workers get worker.pod.labels.
commonLabels: {}

# The operator's ServiceAccount. A worker uses the one that its Connection names.
serviceAccount:
  # False binds the chart's roles to the existing ServiceAccount with this name.
  create: true
  # Default: the name of the chart's objects.
  name: ""
  annotations: {}

# The namespaces whose resources are served. Empty serves all, and needs a ClusterRole.
watchNamespaces: []

# The maximum number of concurrent runs in all namespaces together. A run whose pod cannot start does not count.
# 0 is no limit.
maxConcurrentRuns: 0

# The maximum number of concurrent runs in each namespace, including runs whose pod cannot start.
# 0 uses maxConcurrentRuns.
maxConcurrentRunsPerNamespace: 0

crds:
  # False leaves them to another release. Uninstalling never deletes them.
  install: true

rbac:
  # Lets those with the built-in role view read Lakeferry's resources, and those with edit or admin write them.
  aggregateRoles: true

operator:
  # More than one elect a leader, and the others stand by.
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
  # Unless this has a podAntiAffinity, several replicas prefer different nodes and zones.
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  # Additional environment variables, with the schema of a container's env.
  env: []

# Limits voluntary evictions of the operator's pods. Set at most one bound. Default: maxUnavailable 1.
podDisruptionBudget:
  enabled: false
  minAvailable: null
  maxUnavailable: null

# The lists have the schema of a NetworkPolicy's peers and egress rules. DNS is always allowed.
networkPolicy:
  enabled: false
  operator:
    # The peers that may connect to metrics.port. Empty allows all. All other ports are closed.
    metricsFrom: []
    # These rules must allow the API server. Empty allows TCP ports 443 and 6443 of any address.
    egress: []
  worker:
    # The existing namespaces that get the workers' policy, which denies all ingress. Default: watchNamespaces.
    namespaces: []
    # These rules must allow every data store. Empty does not restrict egress.
    egress: []

worker:
  # Hosts, beside Azure's own storage hosts, that may get the token of a pod's Azure identity.
  # For example [storage.example.com, "*.stack.example.com"].
  tokenHosts: []
  # Adds debug events, stack traces and the events of libraries to the logs of new Jobs.
  verbose: false
  # Environment variables of runs and checks, with the schema of a container's env. A secretKeyRef or
  # configMapKeyRef is resolved in the pod's namespace. For example [{name: HTTPS_PROXY, value: "http://proxy:3128"}].
  env: []
  # PEM certificates that workers trust in addition to the public authorities, up to 64 KiB.
  # Use --set-file worker.caBundle=ca.pem.
  caBundle: ""
  # The volume at /tmp: an emptyDir or an ephemeral volume source. Default: an emptyDir on the node's disk.
  scratchVolume: {}
  # The heap is half of the memory limit. A Sync can set its own in spec.pod.resources.
  resources:
    requests:
      cpu: 500m
      memory: 512Mi
      ephemeral-storage: 256Mi
    limits:
      memory: 512Mi
      # Scratch disk. With no limit, a run that fills a node would be evicted and retried without end.
      ephemeral-storage: 20Gi
  # As a Sync's spec.pod, but for resources. Checks of Connections get this, and a Sync's own goes over it.
  # For example {labels: {sidecar.istio.io/inject: "false"}}.
  pod: {}
  # The group of a pod that writes to a claim or an ephemeral volume. Kubernetes can assign all of the volume's
  # files to this group. Set it to null on OpenShift.
  fsGroup: 65532

metrics:
  # Also that of the probes.
  port: 8080
  # These two need the Prometheus operator. The labels are those by which your Prometheus selects them.
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
    # The address of docs/runbook.md. Each alert links to its section of that page.
    runbookUrl: docs/runbook.md
    # An alert fires when its threshold is exceeded.
    thresholds:
      # How long a Sync may be stalled.
      stalledSeconds: 300
      # How long a Sync may be not ready after a transient failure.
      failingSeconds: 3600
      # How long a Sync may have no result for its spec, as when it is queued or in its first run.
      syncNotReadySeconds: 21600
      # How long the runs of a scheduled Sync without maxStaleness may find no new rows.
      noNewRowsSeconds: 345600
      # How long a Stream's path may match no file.
      noFilesMatchedSeconds: 900
      # How long a scheduled run may be overdue.
      lateSeconds: 3600
      # How many bad records a Sync may skip.
      rejectedRowsPerHour: 0
      # How long a Stream or a Connection may be not ready.
      notReadySeconds: 900
      # How long a Connection's check may fail.
      unreachableSeconds: 900
      # How long no replica may be the leader.
      operatorDownSeconds: 600
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
