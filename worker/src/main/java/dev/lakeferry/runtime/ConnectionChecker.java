package dev.lakeferry.runtime;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.CheckResult;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.CheckPlan;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** Runs one read-only check of a Connection. Failures are returned in the report, not thrown. */
public final class ConnectionChecker {
    /** Keeps a report within the 4 KiB limit of a pod's termination message, even with multi-byte characters. */
    private static final int MAX_MESSAGE_LENGTH = 1000;

    private final FailureCollector failures = new FailureCollector();
    private final ConnectorRegistry connectors;
    private final WorkerContext workerContext;

    public ConnectionChecker(WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.connectors = new ConnectorRegistry(workerContext);
    }

    public CheckReport execute(CheckPlan plan, Supplier<ConnectionContext> connection) {
        AtomicReference<CheckReport> successReport = new AtomicReference<>();
        failures.run(
                plan.connection(),
                () -> successReport.set(checkConnection(plan, failures.registerSecrets(connection.get()))));
        return failures.getMostSevereFailure()
                .map(failure -> new CheckReport(
                        plan.connection(),
                        RunOutcome.FAILED,
                        failure instanceof Failure.Transient ? CheckReport.UNREACHABLE : failure.getReason(),
                        StringUtils.abbreviate(failures.getRedactedMessage(failure), MAX_MESSAGE_LENGTH),
                        null))
                .orElseGet(successReport::get);
    }

    private CheckReport checkConnection(CheckPlan plan, ConnectionContext connection) {
        CheckResult result = connectors
                .getFactory(plan.spec().resolveType())
                .checkConnection(connection, plan.parseSelections(), workerContext);
        return new CheckReport(
                plan.connection(),
                RunOutcome.SUCCEEDED,
                result.isAccessVerified() ? CheckReport.SIGNED_IN : CheckReport.UNTRIED,
                StringUtils.abbreviate(result.message(), MAX_MESSAGE_LENGTH),
                result.hierarchicalNamespace());
    }

    public int getExitStatus() {
        return failures.getExitStatus();
    }
}
