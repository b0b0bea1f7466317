{{- /*
`helm upgrade --reuse-values` omits the values that the installed release does not have. Templates therefore treat a
missing value as its default, and read below a new map as (.Values.map).key, which accepts nil.
*/ -}}

{{- define "lakeferry.name" -}}
{{- $default := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) }}
{{- .Values.fullnameOverride | default $default }}
{{- end }}

{{- define "lakeferry.serviceAccountName" -}}
{{- (.Values.serviceAccount).name | default (include "lakeferry.name" .) }}
{{- end }}

{{- define "lakeferry.image" -}}
{{- with .Values.image }}
{{- .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{- define "lakeferry.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- /* The chart's own labels take precedence over commonLabels, because selectors depend on them. */ -}}
{{- define "lakeferry.labels" -}}
{{- $labels := dict "app.kubernetes.io/version" .Chart.AppVersion "app.kubernetes.io/managed-by" .Release.Service }}
{{- merge $labels (include "lakeferry.selectorLabels" . | fromYaml) (.Values.commonLabels | default dict) | toYaml }}
{{- end }}

{{- define "lakeferry.metadata" -}}
{{- include "lakeferry.metadataWithLabels" (list . dict) }}
{{- end }}

{{- /* Takes a list of the root context and additional labels, which take precedence over the chart's. */ -}}
{{- define "lakeferry.metadataWithLabels" -}}
{{- $root := first . -}}
name: {{ include "lakeferry.name" $root }}
namespace: {{ quote $root.Release.Namespace }}
labels:
  {{- merge dict (last . | default dict) (include "lakeferry.labels" $root | fromYaml) | toYaml | nindent 2 }}
{{- end }}

{{- /* A preference, so that the replicas also start in a cluster with one node. */ -}}
{{- define "lakeferry.podAntiAffinity" -}}
preferredDuringSchedulingIgnoredDuringExecution:
  {{- range $topologyKey := list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - weight: 100
    podAffinityTerm:
      topologyKey: {{ $topologyKey }}
      labelSelector:
        matchLabels:
          {{- include "lakeferry.selectorLabels" $ | nindent 10 }}
  {{- end }}
{{- end }}

{{- /* Converts a Kubernetes quantity, such as 500m or 1Gi, to a number. */ -}}
{{- define "lakeferry.parseQuantity" -}}
{{- $factors := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "P" 1e15 "E" 1e18
      "Ki" 0x1p10 "Mi" 0x1p20 "Gi" 0x1p30 "Ti" 0x1p40 "Pi" 0x1p50 "Ei" 0x1p60 }}
{{- $suffix := regexFind "[A-Za-z]+$" (toString .) }}
{{- mulf (trimSuffix $suffix (toString .)) (get $factors $suffix) }}
{{- end }}
