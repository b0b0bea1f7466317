{{- with .Values.podDisruptionBudget }}
{{- if .enabled }}
{{- $bounds := dict }}
{{- range $field, $count := pick . "minAvailable" "maxUnavailable" }}
{{- if not (kindIs "invalid" $count) }}
{{- $_ := set $bounds $field $count }}
{{- end }}
{{- end }}
{{- if gt (len $bounds) 1 }}
{{- fail "podDisruptionBudget sets both minAvailable and maxUnavailable. Remove one." }}
{{- end }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "lakeferry.metadata" $ | nindent 2 }}
spec:
  {{- $bounds | default (dict "maxUnavailable" 1) | toYaml | nindent 2 }}
  # A replica that is not ready must not block a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "lakeferry.selectorLabels" $ | nindent 6 }}
{{- end }}
{{- end }}
