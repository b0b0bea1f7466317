{{- $name := include "lakeferry.name" . -}}
{{- $serviceAccountName := include "lakeferry.serviceAccountName" . -}}
{{- if dig "create" true (.Values.serviceAccount | default dict) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote $serviceAccountName }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "lakeferry.labels" . | nindent 4 }}
  {{- with (.Values.serviceAccount).annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- /* One empty name stands for the whole cluster. */ -}}
{{- range $namespace := .Values.watchNamespaces | default (list "") }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "lakeferry.labels" $ | nindent 4 }}
rules:
  - apiGroups: [lakeferry.dev]
    resources: [connections, streams, syncs]
    verbs: [list, watch]
  - apiGroups: [lakeferry.dev]
    resources: [connections/status, streams/status, syncs/status]
    verbs: [update]
  # RBAC cannot select by label. The operator asks only for those with lakeferry.dev/allow.
  - apiGroups: [""]
    resources: [secrets, serviceaccounts, persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, delete]
  # A run's plan is a ConfigMap, which is deleted with its Job.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create]
  # Only a Job's events contain the reason why its pod is rejected.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
  # A worker reports through its termination message and its log.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "lakeferry.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $serviceAccountName }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- if gt (int .Values.operator.replicas) 1 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-election
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "lakeferry.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-election
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "lakeferry.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-election}
subjects:
  - {kind: ServiceAccount, name: {{ quote $serviceAccountName }}, namespace: {{ quote .Release.Namespace }}}
{{- end }}
