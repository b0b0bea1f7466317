{{- if .Values.rbac.aggregateRoles }}
{{- range $role, $verbs := dict "view" "get, list, watch" "edit" "create, update, patch, delete, deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "lakeferry.name" $ }}-{{ $role }}
  labels:
    {{- include "lakeferry.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - apiGroups: [lakeferry.dev]
    resources: [connections, streams, syncs]
    verbs: [{{ $verbs }}]
{{- end }}
{{- end }}
