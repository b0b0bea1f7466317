package dev.lakeferry.operator;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.kubernetes.KubernetesClientFactory;
import dev.lakeferry.operator.kubernetes.LeaderElection;
import dev.lakeferry.operator.metrics.ManagementServer;
import dev.lakeferry.operator.metrics.OperatorMetrics;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point of the operator process. */
public final class LakeferryOperator {
    private static final Logger LOG = LoggerFactory.getLogger(LakeferryOperator.class);

    private LakeferryOperator() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try {
            run(OperatorSettings.fromEnvironment());
        } catch (Failure e) {
            LOG.error(e.getMessage());
            System.exit(e.getExitStatus());
        } catch (RuntimeException e) {
            LOG.error("The operator cannot start", e);
            System.exit(Failure.Transient.EXIT_STATUS);
        }
    }

    private static void run(OperatorSettings settings) throws IOException, InterruptedException {
        KubernetesClient client = KubernetesClientFactory.createClient();
        OperatorMetrics metrics = new OperatorMetrics();
        Operator operator = OperatorFactory.createOperator(client, settings, metrics, InstantSource.system());
        Optional<LeaderElection> election = Optional.ofNullable(settings.lease())
                .map(leaseName -> new LeaderElection(
                        client,
                        OperatorSettings.getRequiredVariable("POD_NAMESPACE"),
                        leaseName,
                        OperatorSettings.getRequiredVariable("POD_NAME")));
        ManagementServer managementServer = new ManagementServer(
                new InetSocketAddress(
                        InetAddress.ofLiteral(OperatorSettings.getRequiredVariable("POD_IP")), settings.port()),
                metrics,
                () -> election.filter(LeaderElection::isStandby).isPresent()
                        || (operator.getRuntimeInfo().isStarted()
                                && operator.getRuntimeInfo().allEventSourcesAreHealthy()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            // Release the Lease only after all reconciliations have finished. Jobs continue without the operator.
            operator.stop();
            election.ifPresent(LeaderElection::releaseLeadership);
            managementServer.close();
            LOG.info("Stopped");
        }));
        election.ifPresent(LeaderElection::awaitLeadership);
        operator.start();
        metrics.markLeader();
        Thread.currentThread().join();
    }
}
