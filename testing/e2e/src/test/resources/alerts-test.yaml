# Unit tests for promtool. AlertRulesTest renders the chart's rules into rules.yaml. StalenessTest verifies that the
# operator exports every series below with the same labels; only `pod` is added by Prometheus.
rule_files: [rules.yaml]
tests:
  - name: A Stream is deleted after 10 minutes, and applied again after 30
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x60}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s"}', values: 1x9 0x19 1x30}
      - {series: 'lakeferry_sync_stalled{namespace="n", sync="s"}', values: 0x14 1x14 0x30}
    promql_expr_test:
      - expr: &firing count by (alertname, sync, stream, connection) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncStalled", sync="s"}', value: 1}
      - expr: *firing
        eval_time: 45m
        exp_samples: []
  - name: A daily Sync fails every night from 02:00, and the operator restarts at 02:48 and at 05:00
    interval: 4m
    input_series:
      - {series: lakeferry_leader, values: 1x800}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s", pod="a"}', values: 1x29 0x11 stale}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="s", pod="a"}', values: 0x29 1x11 stale}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="s", pod="a"}', values: 0x29 7200x11 stale}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s", pod="b"}', values: _x43 0x31 stale}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="s", pod="b"}', values: _x43 1x31 stale}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="s", pod="b"}', values: _x43 7200x31 stale}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s", pod="c"}', values: _x76 0x700}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="s", pod="c"}', values: _x76 1x700}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="s", pod="c"}', values: _x76 7200x700}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="suspended"}', values: 0x800}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="suspended"}', values: 1x800}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="suspended"}', values: 0x800}
      - {series: 'lakeferry_sync_suspended{namespace="n", sync="suspended"}', values: 1x800}
    promql_expr_test:
      - expr: *firing
        eval_time: 2h55m
        exp_samples: []
      - expr: *firing
        eval_time: 3h10m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncFailing", sync="s"}', value: 1}
      - expr: *firing
        eval_time: 5h2m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncFailing", sync="s"}', value: 1}
      - expr: *firing
        eval_time: 5h6m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncFailing", sync="s"}', value: 1}
      - expr: *firing
        eval_time: 5h14m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncFailing", sync="s"}', value: 1}
      - expr: *firing
        eval_time: 27h
        exp_samples:
          - {labels: '{alertname="LakeferrySyncFailing", sync="s"}', value: 1}
  - name: Stalled is true for 4 of every 5 minutes, which is too short for its own alert
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x20}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="failed"}', values: 0x20}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="failed"}', values: -3600x20}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="failed"}', values: 1x20}
      - {series: 'lakeferry_sync_stalled{namespace="n", sync="failed"}', values: 1x3 0 1x3 0 1x3 0 1x3 0 1}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="stalled"}', values: 0x20}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="stalled"}', values: -3600x20}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="stalled"}', values: 1x20}
      - {series: 'lakeferry_sync_stalled{namespace="n", sync="stalled"}', values: 1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncFailing", sync="failed"}', value: 1}
          - {labels: '{alertname="LakeferrySyncStalled", sync="stalled"}', value: 1}
  - name: A retry succeeds after 30 minutes
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x120}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s"}', values: 0x29 1x90}
      - {series: 'lakeferry_sync_last_run_failed{namespace="n", sync="s"}', values: 1x29 0x90}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="s"}', values: 0x29 1800x90}
    promql_expr_test:
      - expr: *firing
        eval_time: 29m
        exp_samples: []
      - expr: *firing
        eval_time: 90m
        exp_samples: []
  - name: A glob is mistyped
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x30}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s"}', values: 1x30}
      - {series: 'lakeferry_sync_unmatched_streams{namespace="n", sync="s"}', values: 1x30}
      - {series: 'lakeferry_sync_unmatched_streams{namespace="n", sync="matched"}', values: 0x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: []
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="LakeferryNoFilesMatched", sync="s"}', value: 1}
  - name: A producer stops, and the Sync has maxStaleness
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x60}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s"}', values: 1x60}
      - {series: 'lakeferry_sync_fresh{namespace="n", sync="s"}', values: 1x29 0x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 29m
        exp_samples: []
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncStale", sync="s"}', value: 1}
  - name: A producer stopped 95 hours ago, and the Sync has no maxStaleness
    interval: 4m
    input_series:
      - {series: lakeferry_leader, values: 1x30}
      - {series: 'lakeferry_sync_last_success_timestamp_seconds{namespace="n", sync="s"}', values: 342000+240x30}
      - {series: 'lakeferry_sync_last_row_timestamp_seconds{namespace="n", sync="s"}', values: 60x30}
      - {series: 'lakeferry_sync_totals_start_timestamp_seconds{namespace="n", sync="s"}', values: 1x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="s"}', values: 342600+240x30}
      - {series: 'lakeferry_sync_last_success_timestamp_seconds{namespace="n", sync="active"}', values: 342000+240x30}
      - {series: 'lakeferry_sync_last_row_timestamp_seconds{namespace="n", sync="active"}', values: 342000+240x30}
      - {series: 'lakeferry_sync_totals_start_timestamp_seconds{namespace="n", sync="active"}', values: 1x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="active"}', values: 342600+240x30}
      - {series: 'lakeferry_sync_last_success_timestamp_seconds{namespace="n", sync="unscheduled"}', values: 342000+240x30}
      - {series: 'lakeferry_sync_last_row_timestamp_seconds{namespace="n", sync="unscheduled"}', values: 60x30}
      - {series: 'lakeferry_sync_totals_start_timestamp_seconds{namespace="n", sync="unscheduled"}', values: 1x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="unscheduled"}', values: 0x30}
      - {series: 'lakeferry_sync_last_success_timestamp_seconds{namespace="n", sync="new"}', values: 342000+240x30}
      - {series: 'lakeferry_sync_last_row_timestamp_seconds{namespace="n", sync="new"}', values: 0x30}
      - {series: 'lakeferry_sync_totals_start_timestamp_seconds{namespace="n", sync="new"}', values: 300000x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="new"}', values: 342600+240x30}
      - {series: 'lakeferry_sync_last_success_timestamp_seconds{namespace="n", sync="limited"}', values: 342000+240x30}
      - {series: 'lakeferry_sync_last_row_timestamp_seconds{namespace="n", sync="limited"}', values: 60x30}
      - {series: 'lakeferry_sync_totals_start_timestamp_seconds{namespace="n", sync="limited"}', values: 1x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="limited"}', values: 342600+240x30}
      - {series: 'lakeferry_sync_fresh{namespace="n", sync="limited"}', values: 1x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncNoNewRows", sync="s"}', value: 1}
  - name: A Sync is queued, and another waits for its schedule
    interval: 4m
    input_series:
      - {series: lakeferry_leader, values: 1x120}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="s"}', values: 0x120}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="s"}', values: 0x120}
      - {series: 'lakeferry_sync_ready_reason{namespace="n", sync="s", reason="Queued"}', values: 1x120}
      - {series: 'lakeferry_sync_ready{namespace="n", sync="waiting"}', values: 0x120}
      - {series: 'lakeferry_sync_ready_transition_timestamp_seconds{namespace="n", sync="waiting"}', values: 0x120}
      - {series: 'lakeferry_sync_ready_reason{namespace="n", sync="waiting", reason="Waiting"}', values: 1x120}
    promql_expr_test:
      - expr: *firing
        eval_time: 6h50m
        exp_samples: []
      - expr: *firing
        eval_time: 7h10m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncNotReady", sync="s"}', value: 1}
  - name: A scheduled run is overdue
    interval: 4m
    input_series:
      - {series: lakeferry_leader, values: 1x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="s"}', values: 60x30}
      - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="unscheduled"}', values: 0x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 60m
        exp_samples: []
      - expr: *firing
        eval_time: 64m
        exp_samples:
          - {labels: '{alertname="LakeferrySyncLate", sync="s"}', value: 1}
  - name: A run rejects records while the operator restarts
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x90}
      - {series: 'lakeferry_sync_rows_rejected_total{namespace="n", sync="s", pod="a"}', values: 7x9 stale}
      - {series: 'lakeferry_sync_rows_rejected_total{namespace="n", sync="s", pod="b"}', values: _x12 9x80}
      - {series: 'lakeferry_sync_rows_rejected_total{namespace="n", sync="clean", pod="a"}', values: 7x9 stale}
      - {series: 'lakeferry_sync_rows_rejected_total{namespace="n", sync="clean", pod="b"}', values: _x12 7x80}
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="LakeferryRecordsRejected", sync="s"}', value: 1}
      - expr: *firing
        eval_time: 80m
        exp_samples: []
  - name: A Stream and Connections are unhealthy
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x20}
      - {series: 'lakeferry_stream_ready{namespace="n", stream="s"}', values: 0x20}
      - {series: 'lakeferry_stream_ready{namespace="n", stream="ready"}', values: 1x20}
      - {series: 'lakeferry_connection_ready{namespace="n", connection="s"}', values: 0x20}
      - {series: 'lakeferry_connection_ready{namespace="n", connection="down"}', values: 1x20}
      - {series: 'lakeferry_connection_reachable{namespace="n", connection="down"}', values: 0x20}
      - {series: 'lakeferry_connection_reachable{namespace="n", connection="up"}', values: 1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: []
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="LakeferryStreamNotReady", stream="s"}', value: 1}
          - {labels: '{alertname="LakeferryConnectionNotReady", connection="s"}', value: 1}
          - {labels: '{alertname="LakeferryConnectionUnreachable", connection="down"}', value: 1}
  - name: No replica is the leader
    interval: 1m
    input_series:
      - {series: lakeferry_leader, values: 1x9 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="LakeferryOperatorDown"}', value: 1}
