package dev.lakeferry.connector.postgres;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.NightlyTest;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Runs {@link DeadPeerScenario} with a timeout of 6 s, in a network namespace of its own. */
@IntegrationTest
class DeadPeerTest {
    private static final String UNSHARE =
            "unshare --net $([ $(id -u) = 0 ] || echo --user --map-current-user --keep-caps)";

    @Test
    void detectsDeadServerAndDeadWorker() {
        runScenario(1);
    }

    @NightlyTest
    @Test
    void keepsBlockedConnectionsToLiveServer() {
        runScenario(15);
    }

    private static void runScenario(int liveSeconds) {
        Command.Result probe =
                Command.of("sh", "-c", UNSHARE + " ip link set lo up").run();
        assumeTrue(probe.exitStatus() == 0, "Cannot create a network namespace with unshare and ip: " + probe.err());
        Command.of("sh", "-c", "exec " + UNSHARE + " \"$@\"", "sh")
                .addArguments(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dlakeferry.deadPeerTimeoutSeconds=6",
                        "-Dlakeferry.root=" + System.getProperty("lakeferry.root"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        DeadPeerScenario.class.getName(),
                        Integer.toString(liveSeconds))
                .withTimeout(Duration.ofMinutes(3))
                .runForOutput();
    }
}
