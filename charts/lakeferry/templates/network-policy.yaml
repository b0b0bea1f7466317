{{- if (.Values.networkPolicy).enabled }}
{{- $operator := .Values.networkPolicy.operator | default dict }}
{{- $worker := .Values.networkPolicy.worker | default dict }}
{{- $dnsRule := dict "ports" (list (dict "port" 53 "protocol" "UDP") (dict "port" 53 "protocol" "TCP")) }}
{{- $apiServerRule := dict "ports" (list (dict "port" 443 "protocol" "TCP") (dict "port" 6443 "protocol" "TCP")) }}
{{- $workerNamespaces := $worker.namespaces | default .Values.watchNamespaces }}
{{- if and $worker.egress (not $workerNamespaces) }}
{{- fail "networkPolicy.worker.egress applies to no namespace. Set networkPolicy.worker.namespaces or watchNamespaces." }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "lakeferry.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "lakeferry.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: {{ .Values.metrics.port }}, protocol: TCP}]
      {{- with $operator.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
  egress: {{ append ($operator.egress | default (list $apiServerRule)) $dnsRule | toJson }}
{{- range $workerNamespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "lakeferry.name" $ }}-worker
  namespace: {{ quote . }}
  labels:
    {{- include "lakeferry.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/managed-by: lakeferry
  policyTypes: [Ingress{{ if $worker.egress }}, Egress{{ end }}]
  {{- with $worker.egress }}
  egress: {{ append . $dnsRule | toJson }}
  {{- end }}
{{- end }}
{{- end }}
