package dev.lakeferry.operator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodSettingsMapperTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # resource        | chart's request and limit | Sync's | expected
            memory            | 512Mi | 1Gi   |       | 2Gi   | 512Mi | 2Gi
            memory            | 512Mi | 1Gi   | 256Mi |       | 256Mi | 1Gi
            memory            | 512Mi | 1Gi   | 1.5Gi |       | 1.5Gi | 1.5Gi
            memory            | 512Mi | 1Gi   |       | 4e8   | 4e8   | 4e8
            memory            | 512Mi | 1Gi   | 4Gi   | 2Gi   | 4Gi   | 2Gi
            memory            |       |       | 2Gi   |       | 2Gi   | 2Gi
            cpu               | 500m  |       |       | 2     | 500m  | 2
            cpu               | 500m  |       |       | .25   | .25   | .25
            cpu               | 500m  |       | 4     |       | 4     |
            ephemeral-storage | 256Mi | 20Gi  |       | 100Gi | 256Mi | 100Gi
            ephemeral-storage | 256Mi | 20Gi  | 1G    |       | 1G    | 20Gi
            hugepages-2Mi     | 10Mi  | 10Mi  |       | 20Mi  | 20Mi  | 20Mi
            hugepages-2Mi     | 10Mi  | 10Mi  | 4Mi   |       | 4Mi   | 4Mi
            """)
    void keepsOtherBoundUnlessItConflicts(
            String resourceName,
            @Nullable String defaultRequest,
            @Nullable String defaultLimit,
            @Nullable String request,
            @Nullable String limit,
            @Nullable String expectedRequest,
            @Nullable String expectedLimit) {
        var overrides = new PodSpec.Resources(toMap(resourceName, request), toMap(resourceName, limit));
        var pod = new PodSpec(overrides, Map.of(), List.of(), null, null, Map.of(), Map.of());

        assertThat(new PodSettingsMapper(pod)
                        .mergeResources(createRequirements(resourceName, defaultRequest, defaultLimit)))
                .isEqualTo(createRequirements(resourceName, expectedRequest, expectedLimit));
    }

    private static ResourceRequirements createRequirements(
            String resourceName, @Nullable String request, @Nullable String limit) {
        return new ResourceRequirementsBuilder()
                .withRequests(toMap(resourceName, request == null ? null : new Quantity(request)))
                .withLimits(toMap(resourceName, limit == null ? null : new Quantity(limit)))
                .build();
    }

    private static <T> Map<String, T> toMap(String key, @Nullable T value) {
        return value == null ? Map.of() : Map.of(key, value);
    }
}
