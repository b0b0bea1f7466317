package dev.lakeferry.operator;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.job.WorkerSettings;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The operator's configuration, from the Helm chart's values.
 *
 * @param namespaces the namespaces to watch; empty for all
 * @param maxConcurrentRuns 0 for no limit
 * @param maxConcurrentRunsPerNamespace 0 to use {@code maxConcurrentRuns}
 * @param lease the name of the Lease for leader election; null if there is one replica
 */
record OperatorSettings(
        WorkerSettings worker,
        Set<String> namespaces,
        int maxConcurrentRuns,
        int maxConcurrentRunsPerNamespace,
        int port,
        @Nullable String lease) {
    private static final String SETTINGS_VARIABLE = "LAKEFERRY_SETTINGS";

    static OperatorSettings fromEnvironment() {
        try {
            return Json.read(getRequiredVariable(SETTINGS_VARIABLE), OperatorSettings.class);
        } catch (JacksonException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_INSTALLATION,
                    "%s is not valid; check the chart's values: %s"
                            .formatted(SETTINGS_VARIABLE, e.getOriginalMessage()));
        }
    }

    static String getRequiredVariable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.INVALID_INSTALLATION,
                        "%s is not set. The operator is meant to be installed with its Helm chart".formatted(name)));
    }
}
