apiVersion: v1
kind: Service
metadata:
  {{- include "lakeferry.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "lakeferry.selectorLabels" . | nindent 4 }}
  ports:
    - {name: metrics, port: {{ .Values.metrics.port }}, targetPort: metrics}
{{- if .Values.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "lakeferry.metadataWithLabels" (list . .Values.metrics.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "lakeferry.selectorLabels" . | nindent 6 }}
  endpoints:
    # The label namespace is that of the Sync, not of the operator.
    - {port: metrics, honorLabels: true}
{{- end }}
{{- if .Values.metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "lakeferry.metadataWithLabels" (list . .Values.metrics.dashboard.labels) | nindent 2 }}
data:
  lakeferry.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
