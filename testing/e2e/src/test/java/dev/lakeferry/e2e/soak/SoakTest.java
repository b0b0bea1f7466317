package dev.lakeferry.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.FaultProxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Injects seeded random faults into real worker processes. {@code ./dev soak} sets the system properties for a long
 * run.
 */
class SoakTest {
    private static final int MIN_FAULT_COUNT = Integer.getInteger("soak.faults", 20);
    private static final boolean ALL_CONFIGURATIONS = Boolean.getBoolean("soak.everyRoute");
    private static final long SEED = Long.getLong("soak.seed", 1);
    private static final Pattern CONFIGURATION_FILTER = Pattern.compile(System.getProperty("soak.routes", ""));
    private static final Pattern FAULT_FILTER = Pattern.compile(System.getProperty("soak.faultTypes", ""));

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void loadsEachRowExactlyOnceUnderFaults() throws Exception {
        List<SoakConfiguration> configurations = new ArrayList<>(SoakConfiguration.listAll().stream()
                .filter(configuration ->
                        CONFIGURATION_FILTER.matcher(configuration.toString()).find())
                .toList());
        Collections.shuffle(configurations, new Random(SEED));
        Map<String, Integer> faultCounts = new TreeMap<>();
        int scenarioCount = 0;
        try (Postgres postgres = Postgres.start();
                FakeDataLakeServer lake = FakeDataLakeServer.start(Azurite.getShared());
                FaultProxy blobs = FaultProxy.to(Azurite.getShared());
                FaultProxy dataLake = FaultProxy.to(lake.getEndpoint())) {
            for (;
                    (sumFaultCounts(faultCounts) < MIN_FAULT_COUNT
                                    || (ALL_CONFIGURATIONS && scenarioCount < configurations.size()))
                            && scenarioCount < MIN_FAULT_COUNT + configurations.size();
                    scenarioCount++) {
                SoakConfiguration configuration = configurations.get(scenarioCount % configurations.size());
                try (TestDirectory directory = TestDirectory.create("soak")) {
                    SoakEnvironment environment = new SoakEnvironment(
                            postgres,
                            postgres.createUniqueDatabase(),
                            Azurite.getShared().createContainer(),
                            blobs,
                            dataLake,
                            directory);
                    System.out.printf(
                            "%d faults so far; scenario %d is %s%n",
                            sumFaultCounts(faultCounts), scenarioCount, configuration);
                    new SoakScenario(
                                    configuration,
                                    environment,
                                    new Random(SEED * 100_000 + scenarioCount),
                                    faultType -> FAULT_FILTER
                                            .matcher(faultType.name())
                                            .find(),
                                    faultCounts)
                            .run();
                    Azurite.getShared()
                            .getOrCreateContainer(environment.container())
                            .delete();
                }
            }
        }
        System.out.printf(
                "%d faults on %d of %d routes, and no row lost or duplicated: %s%n",
                sumFaultCounts(faultCounts),
                Math.min(scenarioCount, configurations.size()),
                SoakConfiguration.listAll().size(),
                faultCounts);
        assertThat(sumFaultCounts(faultCounts)).isGreaterThanOrEqualTo(MIN_FAULT_COUNT);
    }

    private static int sumFaultCounts(Map<String, Integer> faultCounts) {
        return faultCounts.values().stream().mapToInt(Integer::intValue).sum();
    }
}
