package dev.lakeferry.connector.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Classifies PostgreSQL errors by SQLSTATE as conflicts, transient failures, configuration errors or data errors. */
final class PostgresErrorClassifier {
    /** Serialization failure, deadlock, and an object that a concurrent session has just created. */
    private static final Set<String> CONFLICT_STATES = Set.of("40001", "40P01", "42P06", "42P07", "42701", "42710");

    private static final String UNIQUE_VIOLATION = "23505";
    private static final String INSUFFICIENT_PRIVILEGE = "42501";
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String CONNECTION_FAILURE = "08006";

    /** Maps each SQLSTATE that is handled differently from its class to the class whose handling applies. */
    private static final Map<String, String> STATE_CLASS_OVERRIDES = Map.of(
            "08004", "28", // The server requires a password, and none is set.
            "25P03", "57", // The transaction was idle for too long.
            "25P04", "57", // The transaction took too long.
            "55000", "42"); // A view is not populated, or a published table has no replica identity.

    /**
     * PgBouncer gives every error of its own the SQLSTATE 08P01, so only the message distinguishes them. These messages
     * contain no table data.
     */
    private static final Map<Pattern, String> POOLER_STATES = Map.of(
            Pattern.compile(
                    "(SASL |password |LDAP |PAM |certificate |\"trust\" )?authentication failed.*|no such user.*"
                            + "|login rejected|empty password returned by client"),
            "28P01",
            Pattern.compile("no such database.*|database \".*\" does not exist"),
            "3D000");

    private PostgresErrorClassifier() {}

    /**
     * A reader has no concurrent writer to replan for. Its serialization failures and deadlocks come from recovery on a
     * standby or from DDL, and an immediate retry would meet them again.
     */
    static RuntimeException classifySourceError(PostgresConnectionFactory connections, SQLException e) {
        PostgresServer server = connections.getServer();
        RuntimeException failure = classifyError(connections, e);
        if (!(failure instanceof CommitConflictException)) {
            return failure;
        }
        return new Failure.Transient(
                ErrorCode.SOURCE_QUERY_CANCELED,
                ("the source, PostgreSQL at %s:%d, canceled the read: %s. On a standby, turn on hot_standby_feedback or "
                                + "raise max_standby_streaming_delay")
                        .formatted(server.host(), server.port(), failure.getMessage()),
                e);
    }

    private static String getState(SQLException e, @Nullable ServerErrorMessage details) {
        String state = requireNonNullElse(e.getSQLState(), "XX000");
        // PostgreSQL itself always names the routine that raised an error.
        if (!state.equals("08P01") || details == null || details.getRoutine() != null) {
            return state;
        }
        return POOLER_STATES.entrySet().stream()
                .filter(entry -> entry.getKey()
                        .matcher(String.valueOf(details.getMessage()))
                        .matches())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(state);
    }

    static RuntimeException classifyError(PostgresConnectionFactory connections, SQLException e) {
        PostgresServer server = connections.getServer();
        ServerErrorMessage details = e instanceof PSQLException error ? error.getServerErrorMessage() : null;
        String state = getState(e, details);
        String message = details == null
                ? String.valueOf(e.getMessage())
                : details.getMessage() + (details.getDetail() == null ? "" : " (" + details.getDetail() + ")");
        if (CONFLICT_STATES.contains(state)
                || (state.equals(UNIQUE_VIOLATION) && details != null && "pg_catalog".equals(details.getSchema()))) {
            return new CommitConflictException(message);
        }
        String serverDescription = "PostgreSQL at %s:%d".formatted(server.host(), server.port());
        if (details == null && isTlsFailure(e, message)) {
            return new Failure.Misconfigured(
                    ErrorCode.TLS_VERIFICATION_FAILED,
                    "no trusted TLS connection to %s: %s. Put the server's CA certificate in the Secret as ca.crt, or set spec.postgres.sslMode"
                            .formatted(serverDescription, StringUtils.stripEnd(message, ".")),
                    e);
        }
        if (state.equals(LOCK_NOT_AVAILABLE)) {
            return new Failure.Transient(
                    ErrorCode.DATABASE_LOCKED,
                    "%s: %s%s. End the blocking transaction, or run again when it has ended"
                            .formatted(
                                    serverDescription,
                                    message,
                                    connections
                                            .getLastLockWait()
                                            .map(wait -> " while " + wait)
                                            .orElse("")),
                    e);
        }
        if (details == null && state.equals(CONNECTION_FAILURE)) {
            return new Failure.Transient(
                    ErrorCode.TRANSIENT_ERROR,
                    "lost the connection to %s (%s): the server closed it, or did not respond for %d s. Check the server and the network"
                            .formatted(
                                    serverDescription,
                                    ExceptionUtils.getRootCauseMessage(e),
                                    DeadPeerDetector.TIMEOUT_SECONDS),
                    e);
        }
        return switch (STATE_CLASS_OVERRIDES.getOrDefault(state, state.substring(0, 2))) {
            // The server's message and the cause are omitted because they contain the user name from the Secret.
            case "28" ->
                new Failure.Misconfigured(
                        ErrorCode.DATABASE_AUTHENTICATION_FAILED,
                        serverDescription
                                + (server.entra() == null
                                        ? " rejected the credentials. Check username and password in the Secret, and the server's pg_hba.conf or the pooler's user list"
                                        : " rejected the Entra token. Enable Microsoft Entra authentication on the server, create a role for the identity with pgaadauth_create_principal, and use that role as the username"));
            case "3D" ->
                new Failure.Misconfigured(
                        ErrorCode.INVALID_CONFIGURATION,
                        "%s: %s. Create it, or correct spec.postgres.database".formatted(serverDescription, message),
                        e);
            case "42" ->
                new Failure.Misconfigured(
                        ErrorCode.STATEMENT_REJECTED,
                        serverDescription + ": " + message
                                + (state.equals(INSUFFICIENT_PRIVILEGE) ? getPrivilegeHint(message) : ""),
                        e);
            case "0A", "25", "2B", "3F" ->
                new Failure.Misconfigured(ErrorCode.STATEMENT_REJECTED, serverDescription + ": " + message, e);
            case "21", "22", "23", "44", "54", "P0" ->
                new Failure.BadData(ErrorCode.INVALID_DATA, "PostgreSQL: " + message, e);
            default -> new Failure.Transient(ErrorCode.TRANSIENT_ERROR, serverDescription + ": " + message, e);
        };
    }

    private static String getPrivilegeHint(String message) {
        if (message.contains("row-level security")) {
            return ". Load as the table's owner, or as a role with BYPASSRLS";
        }
        return message.contains("_lakeferry_") || message.contains("schema")
                ? ". A destination's role must be able to create, read and write the three _lakeferry_ tables in its schema"
                : ". Grant that privilege to the Secret's user";
    }

    /** The driver gives these no SQLSTATE of their own. */
    private static boolean isTlsFailure(SQLException e, String message) {
        return ExceptionUtils.indexOfType(e, GeneralSecurityException.class) >= 0
                || message.contains("does not support SSL")
                || message.contains("could not be verified");
    }
}
