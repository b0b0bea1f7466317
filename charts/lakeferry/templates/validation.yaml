{{- /* The rules that values.schema.json cannot express, or not without printing a secret. */ -}}
{{- range $name, $request := (.Values.worker.resources).requests }}
{{- $limit := get ($.Values.worker.resources.limits | default dict) $name }}
{{- if and $request $limit (gt (include "lakeferry.parseQuantity" $request | float64) (include "lakeferry.parseQuantity" $limit | float64)) }}
{{- fail (printf "worker.resources.requests.%s (%v) exceeds worker.resources.limits.%s (%v). Set both values." $name $request $name $limit) }}
{{- end }}
{{- end }}

{{- with .Values.worker.caBundle }}
{{- if contains "PRIVATE KEY" . }}
{{- fail "worker.caBundle contains a private key. Remove it, because the bundle is stored in ConfigMaps." }}
{{- else if not (contains "-----BEGIN CERTIFICATE-----" .) }}
{{- fail "worker.caBundle contains no PEM certificate. To read it from a file, use --set-file worker.caBundle=FILE." }}
{{- end }}
{{- end }}

{{- $reservedVariables := dict "worker" (list "LAKEFERRY_CA_BUNDLE" "JOB_COMPLETION_INDEX")
      "operator" (list "LAKEFERRY_SETTINGS" "LAKEFERRY_LOG_LEVEL" "POD_NAME" "POD_NAMESPACE" "POD_IP") }}
{{- range $component, $names := $reservedVariables }}
{{- range (get $.Values $component).env }}
{{- if has .name $names }}
{{- fail (printf "%s.env sets %s, which is reserved. Remove it." $component .name) }}
{{- end }}
{{- end }}
{{- end }}

{{- /* A missing threshold would be rendered as 0, and its alert would fire immediately. */ -}}
{{- with .Values.metrics.alerts }}
{{- if and .enabled (not (and .thresholds (hasKey . "runbookUrl"))) }}
{{- fail "metrics.alerts lacks thresholds or runbookUrl. Upgrade with --reset-then-reuse-values instead of --reuse-values." }}
{{- end }}
{{- end }}
