package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Evaluates the health check on statuses that would take too long to reach on the API server. */
class ArgoHealthTest {
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            true condition, Fresh,   suspend, health
            Ready,          True,    false,   Healthy
            Ready,          Unknown, false,   Healthy
            Ready,          False,   false,   Degraded
            Ready,          False,   true,    Healthy
            Reconciling,    False,   false,   Progressing
            """)
    void derivesHealthFromFreshCondition(String trueType, String freshStatus, boolean suspend, String expectedHealth) {
        Sync sync = new KubernetesSerialization().unmarshal("""
                apiVersion: lakeferry.dev/v1alpha1
                kind: Sync
                metadata: {name: t, generation: 1}
                spec: {suspend: %s}
                status:
                  observedGeneration: 1
                  conditions: [{type: %s, status: 'True'}, {type: Fresh, status: '%s'}]
                """.formatted(suspend, trueType, freshStatus), Sync.class);

        assertThat(ArgoLuaRunner.evaluateHealth(sync)).isEqualTo(expectedHealth);
    }
}
