package dev.lakeferry.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.CommitFailureProxy;
import dev.lakeferry.testkit.ProcessTerminator;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.azure.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Repeatedly adds source rows and runs a worker with an injected fault, then verifies that the destination has each row
 * exactly once.
 */
final class SoakScenario {
    private static final int ROUNDS = 4;
    private static final Duration RUN_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);
    private static final Set<Integer> RETRYABLE_EXIT_CODES = Set.of(0, 1, 137, 143);

    private final SoakConfiguration configuration;
    private final SoakEnvironment environment;
    private final Random random;
    private final Predicate<FaultType> faultFilter;
    private final Map<String, Integer> faultCounts;
    private final SourceGenerator sourceGenerator;
    private final DestinationVerifier verifier;
    private final Map<Process, Path> workers = new LinkedHashMap<>();
    private Duration typicalDuration = Duration.ofSeconds(1);
    private int typicalRequestCount;

    /** Creates a scenario that counts in {@code faultCounts} the faults injected into a running worker. */
    SoakScenario(
            SoakConfiguration configuration,
            SoakEnvironment environment,
            Random random,
            Predicate<FaultType> faultFilter,
            Map<String, Integer> faultCounts) {
        this.configuration = configuration;
        this.environment = environment;
        this.random = random;
        this.faultFilter = faultFilter;
        this.faultCounts = faultCounts;
        this.sourceGenerator = new SourceGenerator(configuration, environment, random);
        this.verifier = new DestinationVerifier(configuration, environment);
        this.typicalRequestCount =
                configuration.writesFiles() || configuration.destination() == SoakConfiguration.DestinationType.DELTA
                        ? 30
                        : 8;
    }

    void run() throws Exception {
        List<FaultType> applicableFaults = Stream.of(FaultType.values())
                .filter(faultType -> faultType.appliesTo(configuration))
                .filter(faultFilter)
                .toList();
        try {
            for (int round = 0; round < ROUNDS && !applicableFaults.isEmpty(); round++) {
                sourceGenerator.addRows();
                FaultType faultType = applicableFaults.get(random.nextInt(applicableFaults.size()));
                environment
                        .getProxies()
                        .forEach(proxy -> proxy.injectRandomly(
                                8,
                                random.nextLong(),
                                Fault.throttle(Duration.ZERO),
                                Fault.disconnectBeforeForwarding(),
                                Fault.dropResponse(),
                                Fault.truncateBody()));
                faultCounts.merge(faultType.name(), injectFault(faultType), Integer::sum);
                awaitWorkers(faultType);
                environment.getProxies().forEach(proxy -> {
                    faultCounts.merge("BAD_REQUEST_TO_STORAGE", proxy.getInjectedFaultCount(), Integer::sum);
                    proxy.reset();
                });
                // Readers of files may see both the old and the new while they are replaced.
                if (!(configuration.writesFiles() && configuration.mode().equals("Replace"))) {
                    List<String> ids = verifier.readRows().stream()
                            .map(row -> row.substring(0, row.indexOf(':')))
                            .toList();
                    assertThat(ids.size() - Set.copyOf(ids).size())
                            .as("rows doubled after %s", faultType)
                            .isZero();
                }
            }
            sourceGenerator.addRows();
            assertThat(startWorker().waitFor(RUN_TIMEOUT)).isTrue();
            assertThat(workers.keySet().iterator().next().exitValue())
                    .as(Files.readString(workers.values().iterator().next()))
                    .isZero();
            verifyDestination();
        } finally {
            workers.keySet().forEach(ProcessTerminator::kill);
        }
    }

    private void verifyDestination() throws Exception {
        List<String> expected = sourceGenerator.getExpectedRows().entrySet().stream()
                .map(row -> row.getKey() + ":" + row.getValue())
                .toList();
        List<String> actual = verifier.readRows();
        assertThat(actual.size()).as("rows").isEqualTo(expected.size());
        assertThat(IntStream.range(0, actual.size())
                        .filter(i -> !actual.get(i).equals(expected.get(i)))
                        .mapToObj(actual::get)
                        .limit(5))
                .as("wrong rows")
                .isEmpty();
        assertThat(verifier.listOrphanedFiles()).isEmpty();
        assertThat(environment.directory().resolve("tmp"))
                .isDirectoryNotContaining(file -> file.toFile().length() > 0);
    }

    private void awaitWorkers(FaultType faultType) throws Exception {
        for (Map.Entry<Process, Path> worker : workers.entrySet()) {
            assertThat(worker.getKey().waitFor(RUN_TIMEOUT))
                    .as("ends after %s", faultType)
                    .isTrue();
            String log = faultType + "\n" + Files.readString(worker.getValue());
            assertThat(worker.getKey().exitValue()).as(log).isIn(RETRYABLE_EXIT_CODES);
            assertThat(log).doesNotContain("[INTERNAL_ERROR]", "Exception in thread");
        }
        workers.clear();
    }

    /** Runs a worker with {@code faultType} and returns the number of faults injected. */
    private int injectFault(FaultType faultType) throws Exception {
        return switch (faultType) {
            case KILL -> injectDuringRun(Process::destroyForcibly);
            case TERMINATE ->
                injectDuringRun(worker -> {
                    worker.destroy();
                    assertThat(worker.waitFor(STOP_TIMEOUT))
                            .as("stops on SIGTERM")
                            .isTrue();
                });
            case SUSPEND_WITH_CONCURRENT_WORKER -> injectDuringRun(this::suspendAndRunConcurrentWorker);
            case RESTART_DATABASE -> injectDuringRun(_ -> environment.postgres().restart());
            case CHANGE_FILE -> injectDuringRun(_ -> sourceGenerator.changeLastFile());
            case LOSE_DATABASE_COMMIT -> {
                try (CommitFailureProxy commitProxy = new CommitFailureProxy(
                        environment.postgres().getPort(),
                        random.nextBoolean()
                                ? CommitFailureProxy.DroppedMessage.RESPONSE
                                : CommitFailureProxy.DroppedMessage.REQUEST)) {
                    startWorker(commitProxy.getPort(), Command.of("env")).waitFor(RUN_TIMEOUT);
                    yield commitProxy.hasDisconnected() ? 1 : 0;
                }
            }
            case FILL_DISK -> {
                Process worker = startWorker(
                        environment.postgres().getPort(),
                        Command.of("prlimit", "--fsize=" + (8192 << random.nextInt(8))));
                yield worker.waitFor(RUN_TIMEOUT) && worker.exitValue() != 0 ? 1 : 0;
            }
        };
    }

    /**
     * Suspends {@code worker} while a second worker runs. The second one may block on the locks of the first, in which
     * case both continue concurrently.
     */
    private void suspendAndRunConcurrentWorker(Process worker) throws Exception {
        sendSignal(worker, "-STOP");
        startWorker().waitFor(typicalDuration.multipliedBy(2));
        sendSignal(worker, "-CONT");
    }

    private static void sendSignal(Process worker, String signal) {
        Command.of("kill", signal, Long.toString(worker.pid())).run();
    }

    private interface InjectedFault {
        void inject(Process worker) throws Exception;
    }

    /**
     * Injects {@code fault} at a random storage request, which is blocked meanwhile, or at a random time after JVM
     * startup if the run uses no storage.
     */
    private int injectDuringRun(InjectedFault fault) throws Exception {
        CountDownLatch injectionPoint = new CountDownLatch(1);
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        AtomicInteger remainingRequests = new AtomicInteger(1 + random.nextInt(typicalRequestCount));
        long millis = configuration.usesStorage()
                ? RUN_TIMEOUT.toMillis()
                : (long) (typicalDuration.toMillis() * random.nextDouble(0.45, 1));
        environment
                .getProxies()
                .forEach(proxy -> proxy.runOnceBefore(_ -> remainingRequests.decrementAndGet() == 0, () -> {
                    injectionPoint.countDown();
                    done.join();
                }));
        long started = System.nanoTime();
        Process worker = startWorker();
        var _ = worker.onExit().thenRun(injectionPoint::countDown);
        try {
            var _ = injectionPoint.await(millis, TimeUnit.MILLISECONDS);
            if (!worker.isAlive()) {
                typicalDuration = Duration.ofNanos(System.nanoTime() - started);
                typicalRequestCount = Math.max(
                        1,
                        environment.getProxies().stream()
                                .mapToInt(proxy -> proxy.getRequests().size())
                                .sum());
                return 0;
            }
            fault.inject(worker);
            return 1;
        } finally {
            done.complete(true);
        }
    }

    private Process startWorker() throws IOException {
        return startWorker(environment.postgres().getPort(), Command.of("env"));
    }

    private Process startWorker(int postgresPort, Command wrapper) throws IOException {
        Path manifests = Files.writeString(
                Files.createTempFile(environment.directory().path(), "run", ".yaml"),
                sourceGenerator.formatManifests() + verifier.formatManifests(postgresPort));
        Path log = Files.createTempFile(environment.directory().path(), "run", ".log");
        Process worker = wrapper.addArguments(
                        ProjectPaths.getDistributionDirectory()
                                .resolve("bin/lakeferry")
                                .toString(),
                        "run",
                        "-f",
                        manifests.toString())
                .withEnvironment(
                        "JAVA_OPTS",
                        "-XX:MaxRAM=512m -XX:TieredStopAtLevel=1 -Dlakeferry.parallelism=%d -Dlakeferry.maxSplitBytes=%d -Djava.io.tmpdir=%s"
                                .formatted(
                                        List.of(1, 2, 8).get(random.nextInt(3)),
                                        32_768 << random.nextInt(8),
                                        Files.createDirectories(
                                                environment.directory().resolve("tmp"))))
                .start(log);
        workers.put(worker, log);
        return worker;
    }
}
