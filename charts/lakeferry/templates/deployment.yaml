{{- $name := include "lakeferry.name" . -}}
{{- $elects := gt (int .Values.operator.replicas) 1 -}}
{{- $worker := dict "image" (include "lakeferry.image" .) "imagePullPolicy" .Values.image.pullPolicy
      "imagePullSecrets" .Values.imagePullSecrets "resources" .Values.worker.resources
      "pod" .Values.worker.pod "fsGroup" .Values.worker.fsGroup "tokenHosts" .Values.worker.tokenHosts
      "verbose" .Values.worker.verbose "env" .Values.worker.env "caBundle" (.Values.worker.caBundle | default nil)
      "scratchVolume" (.Values.worker.scratchVolume | default nil) -}}
{{- $settings := dict "worker" $worker "namespaces" .Values.watchNamespaces "port" .Values.metrics.port
      "maxConcurrentRunsPerNamespace" (.Values.maxConcurrentRunsPerNamespace | default 0)
      "maxConcurrentRuns" .Values.maxConcurrentRuns "lease" (ternary $name nil $elects) -}}
{{- $placement := pick .Values.operator "nodeSelector" "tolerations" "affinity" "priorityClassName" | deepCopy -}}
{{- if and $elects (not (hasKey ($placement.affinity | default dict) "podAntiAffinity")) }}
{{- $_ := mergeOverwrite $placement (dict "affinity" (dict "podAntiAffinity" (include "lakeferry.podAntiAffinity" . | fromYaml))) }}
{{- end }}
{{- /* Precedence: the chart's own labels, then operator.podLabels, then commonLabels. */ -}}
{{- $podLabels := omit (.Values.operator.podLabels | default dict) "app.kubernetes.io/name" "app.kubernetes.io/instance" "app.kubernetes.io/managed-by" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "lakeferry.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  # Runs go on while the operator is away, and with no overlap maxConcurrentRuns holds through an upgrade.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "lakeferry.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge $podLabels (include "lakeferry.labels" . | fromYaml) | toYaml | nindent 8 }}
      {{- with .Values.operator.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "lakeferry.serviceAccountName" . | quote }}
      enableServiceLinks: false
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- range $field, $value := $placement }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: {{ include "lakeferry.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/opt/lakeferry/bin/lakeferry-operator]
          env:
            # Kubernetes expands $(NAME) and $$ in a value, so each dollar sign is escaped.
            - name: LAKEFERRY_SETTINGS
              value: {{ toJson $settings | replace "$" "$$" | quote }}
            - name: LAKEFERRY_LOG_LEVEL
              value: {{ .Values.operator.logLevel }}
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            {{- with .Values.operator.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: {{ .Values.metrics.port }}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
