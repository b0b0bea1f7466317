package dev.lakeferry.cli;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.common.auth.WorkloadIdentityPolicy;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.runtime.ConnectionContexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;

/** The options that the operator passes to every pod that it starts. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PodOptions {
    @Option(names = "--plan", required = true)
    private Path planFile;

    @Option(
            names = "--secrets",
            required = true,
            description = "A directory with a subdirectory for each Connection, which has a file for each key.")
    private Path secrets;

    @Option(
            names = "--claims",
            required = true,
            description = "A directory with a subdirectory for each PersistentVolumeClaim.")
    private Path claims;

    @Option(
            names = "--token-host",
            description = "An additional host that may receive the token of the pod's identity.")
    private List<String> tokenHosts = new ArrayList<>();

    @Option(names = "--termination-log", required = true)
    private Path terminationLog;

    <T> T readPlan(Class<T> type) throws IOException {
        return parseOption("--plan", Files.readString(planFile), type);
    }

    /** Jackson's own message is not used, because it quotes the input. */
    static <T> T parseOption(String option, String json, Class<T> type) {
        try {
            return Json.read(json, type);
        } catch (JacksonException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_INSTALLATION,
                    "%s is not JSON that this version of Lakeferry can read. Use the same version for the operator and the worker image"
                            .formatted(option));
        }
    }

    /**
     * Resolves the Connection from its mounted Secret. The workload identity policy is enforced again, because the
     * Secret may have changed since the operator validated it.
     */
    ConnectionContext resolveConnection(String name, ConnectionSpec spec) {
        ConnectionContext context = ConnectionContexts.fromPodMounts(name, spec, secrets.resolve(name), claims);
        new WorkloadIdentityPolicy(tokenHosts).enforce(spec, context.resolvedConnection());
        return context;
    }

    void writeTerminationMessage(Object report) throws IOException {
        Files.writeString(terminationLog, Json.write(Redactor.getCurrent().redactMessages(report)));
    }
}
