{{- if .Values.metrics.alerts.enabled }}
{{- $thresholds := .Values.metrics.alerts.thresholds }}
{{- $runbook := .Values.metrics.alerts.runbookUrl }}
{{- /* Prometheus expands these. */}}
{{- $sync := "{{ $labels.namespace }}/{{ $labels.sync }}" }}
{{- $stream := "{{ $labels.namespace }}/{{ $labels.stream }}" }}
{{- $connection := "{{ $labels.namespace }}/{{ $labels.connection }}" }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "lakeferry.metadataWithLabels" (list . .Values.metrics.alerts.labels) | nindent 2 }}
spec:
  # An operator restart interrupts every series and changes its pod label. The rules therefore aggregate that label
  # away, measure long durations from timestamps rather than with `for`, and bridge the gap with `keep_firing_for`.
  # Other rules exclude the alert LakeferrySyncStalled rather than its metric, so that an intermittent stall fires one.
  groups:
    - name: lakeferry
      rules:
        - alert: LakeferrySyncStalled
          expr: max by (namespace, sync) (lakeferry_sync_stalled) == 1
          for: {{ int64 $thresholds.stalledSeconds }}s
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The Sync {{ $sync }} is stalled and needs manual intervention
            runbook_url: {{ print $runbook "#lakeferrysyncstalled" | quote }}
        - alert: LakeferrySyncFailing
          expr: |
            max by (namespace, sync) (
              time() - lakeferry_sync_ready_transition_timestamp_seconds > {{ int64 $thresholds.failingSeconds }}
              and lakeferry_sync_ready == 0
              and lakeferry_sync_last_run_failed == 1
              unless on (namespace, sync) ALERTS{alertname="LakeferrySyncStalled", alertstate="firing"}
              unless lakeferry_sync_suspended == 1
            )
          for: 5m
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The latest run of {{ $sync }} failed, and no retry has succeeded
            runbook_url: {{ print $runbook "#lakeferrysyncfailing" | quote }}
        - alert: LakeferrySyncNotReady
          expr: |
            max by (namespace, sync) (
              time() - lakeferry_sync_ready_transition_timestamp_seconds > {{ int64 $thresholds.syncNotReadySeconds }}
              and lakeferry_sync_ready == 0
              unless lakeferry_sync_last_run_failed == 1
              unless on (namespace, sync) ALERTS{alertname="LakeferrySyncStalled", alertstate="firing"}
              unless lakeferry_sync_suspended == 1
              unless ignoring (reason) lakeferry_sync_ready_reason{reason="Waiting"}
            )
          # A Sync that has waited for its schedule exceeds the threshold as soon as its first run starts.
          for: 1h
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The Sync {{ $sync }} has no result for its current spec
            runbook_url: {{ print $runbook "#lakeferrysyncnotready" | quote }}
        - alert: LakeferrySyncStale
          expr: min by (namespace, sync) (lakeferry_sync_fresh) == 0
          keep_firing_for: 10m
          labels: {severity: critical}
          annotations:
            summary: The Sync {{ $sync }} has written no row for longer than its maxStaleness
            runbook_url: {{ print $runbook "#lakeferrysyncstale" | quote }}
        - alert: LakeferrySyncNoNewRows
          expr: |
            max by (namespace, sync) (
              lakeferry_sync_last_success_timestamp_seconds - lakeferry_sync_last_row_timestamp_seconds > {{ int64 $thresholds.noNewRowsSeconds }}
              and lakeferry_sync_last_success_timestamp_seconds - lakeferry_sync_totals_start_timestamp_seconds > {{ int64 $thresholds.noNewRowsSeconds }}
              and lakeferry_sync_next_run_timestamp_seconds > 0
              unless lakeferry_sync_fresh
            )
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The scheduled runs of {{ $sync }} succeed, but find no new rows
            runbook_url: {{ print $runbook "#lakeferrysyncnonewrows" | quote }}
        - alert: LakeferryNoFilesMatched
          expr: max by (namespace, sync) (lakeferry_sync_unmatched_streams > 0 unless lakeferry_sync_suspended == 1)
          for: {{ int64 $thresholds.noFilesMatchedSeconds }}s
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The path of a Stream of {{ $sync }} matches no file
            runbook_url: {{ print $runbook "#lakeferrynofilesmatched" | quote }}
        - alert: LakeferrySyncLate
          expr: time() - (max by (namespace, sync) (lakeferry_sync_next_run_timestamp_seconds) > 0) > {{ int64 $thresholds.lateSeconds }}
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: A scheduled run of {{ $sync }} is overdue
            runbook_url: {{ print $runbook "#lakeferrysynclate" | quote }}
        - alert: LakeferryRecordsRejected
          expr: increase((max by (namespace, sync) (lakeferry_sync_rows_rejected_total))[1h:1m]) > {{ int64 $thresholds.rejectedRowsPerHour }}
          labels: {severity: info}
          annotations:
            summary: The Sync {{ $sync }} rejected bad records in the last hour
            runbook_url: {{ print $runbook "#lakeferryrecordsrejected" | quote }}
        - alert: LakeferryStreamNotReady
          expr: min by (namespace, stream) (lakeferry_stream_ready) == 0
          for: {{ int64 $thresholds.notReadySeconds }}s
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The Stream {{ $stream }} is not ready
            runbook_url: {{ print $runbook "#lakeferrystreamnotready" | quote }}
        - alert: LakeferryConnectionNotReady
          expr: min by (namespace, connection) (lakeferry_connection_ready) == 0
          for: {{ int64 $thresholds.notReadySeconds }}s
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The Connection {{ $connection }} is not ready
            runbook_url: {{ print $runbook "#lakeferryconnectionnotready" | quote }}
        - alert: LakeferryConnectionUnreachable
          expr: min by (namespace, connection) (lakeferry_connection_reachable) == 0
          for: {{ int64 $thresholds.unreachableSeconds }}s
          keep_firing_for: 10m
          labels: {severity: warning}
          annotations:
            summary: The check of the Connection {{ $connection }} fails
            runbook_url: {{ print $runbook "#lakeferryconnectionunreachable" | quote }}
        - alert: LakeferryOperatorDown
          expr: absent(lakeferry_leader == 1)
          for: {{ int64 $thresholds.operatorDownSeconds }}s
          labels: {severity: critical}
          annotations:
            summary: No Lakeferry operator replica is the leader, so no run can start
            runbook_url: {{ print $runbook "#lakeferryoperatordown" | quote }}
{{- end }}
