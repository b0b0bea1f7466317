{{- /* Templates rather than crds/, which Helm never upgrades. */ -}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yml" }}
---
{{- $crd := $.Files.Get $path | fromYaml }}
{{- with $.Values.commonLabels }}
{{- $_ := set $crd.metadata "labels" . }}
{{- end }}
{{ toYaml $crd }}
{{- end }}
{{- end }}
