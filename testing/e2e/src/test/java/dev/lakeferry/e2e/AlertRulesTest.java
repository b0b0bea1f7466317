package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.ProjectPaths;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class AlertRulesTest {
    @Test
    void firesEachAlertOnlyForItsCause() {
        AlertRules.render().assertTestsPass(AlertRules.readScenarios());
    }

    @Test
    void appliesThresholdAndRunbookUrl() {
        AlertRules.render(
                        "metrics.alerts.thresholds.lateSeconds=60",
                        "metrics.alerts.runbookUrl=https://wiki.example.test/runbook")
                .assertTestsPass("""
                        rule_files: [rules.yaml]
                        tests:
                          - interval: 1m
                            input_series:
                              - {series: 'lakeferry_sync_next_run_timestamp_seconds{namespace="n", sync="s"}', values: 1x3}
                            alert_rule_test:
                              - alertname: LakeferrySyncLate
                                eval_time: 2m
                                exp_alerts:
                                  - exp_labels: {namespace: n, sync: s, severity: warning}
                                    exp_annotations:
                                      summary: A scheduled run of n/s is overdue
                                      runbook_url: https://wiki.example.test/runbook#lakeferrysynclate
                        """);
    }

    @Test
    void hasRunbookSectionAndScenarioForEachAlert() {
        String runbook = ProjectPaths.readFile("docs/runbook.md");
        assertThat(AlertRules.render().ruleFile().at("/groups/0/rules"))
                .isNotEmpty()
                .allSatisfy(rule -> {
                    String alert = rule.get("alert").asString();
                    assertThat(rule.at("/annotations/runbook_url").asString())
                            .endsWith("#" + alert.toLowerCase(Locale.ROOT));
                    assertThat(runbook).contains("\n## " + alert + "\n");
                    assertThat(AlertRules.readScenarios()).contains("alertname=\"" + alert + "\"");
                });
    }
}
