package dev.lakeferry.connector.duckdb;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Classifies DuckDB's errors, which have no reliable SQLSTATE. A message starts with the error type, or with a fixed
 * phrase if it comes from a commit. Every pattern matches only there, since the rest can quote user data.
 */
final class DuckDbErrors {
    private static final Pattern DRIVER_PREFIX = Pattern.compile(
            "^((Invalid Input Error: )?Attempting to execute an unsuccessful or closed pending query result\\s*)?"
                    + "(Error: )?");

    private static final String OPERATION =
            "((TransactionContext|FATAL|IO) Error: )?(Failed to (append|commit|flush|create checkpoint)[^:]*: )*";

    private static final Pattern CONFIGURATION =
            Pattern.compile("(Binder|Catalog|Permission|Parser|Dependency|Not implemented) Error"
                    + "|Invalid Input Error: Cannot execute statement of type");

    private static final Pattern MEMORY =
            Pattern.compile(OPERATION + "(Out of Memory Error|(?i:failed to|could not) (pin|allocate))");

    private static final Pattern DATA = Pattern.compile(OPERATION
            + "((Constraint|Conversion|Out of Range|Invalid Input) Error|Duplicate key|PRIMARY KEY or UNIQUE constraint"
            + "|(CHECK|NOT NULL) constraint failed|Violates foreign key constraint|Could not convert)");

    private static final Pattern LOCK_HOLDER = Pattern.compile("Conflicting lock is held in .*?PID ([1-9]\\d*)");

    private DuckDbErrors() {}

    /** Returns whether another process holds the lock of the file that was to be attached. */
    static boolean isLockConflict(SQLException e) {
        return String.valueOf(e.getMessage()).contains("Could not set lock");
    }

    /** Describes the process of a lock conflict. DuckDB cannot identify one in another pod or on another host. */
    static String describeLockHolder(SQLException e) {
        Matcher holder = LOCK_HOLDER.matcher(String.valueOf(e.getMessage()));
        return holder.find() ? "another process (PID %s)".formatted(holder.group(1)) : "another process";
    }

    static Failure classifyError(SQLException e) {
        String firstLine = DRIVER_PREFIX
                .matcher(String.valueOf(e.getMessage()).strip())
                .replaceFirst("")
                .lines()
                .findFirst()
                .orElse("");
        String message = "DuckDB: " + firstLine;
        if (CONFIGURATION.matcher(firstLine).lookingAt()) {
            return new Failure.Misconfigured(ErrorCode.STATEMENT_REJECTED, message, e);
        }
        if (MEMORY.matcher(firstLine).lookingAt()) {
            return new Failure.Transient(
                    ErrorCode.DATABASE_OUT_OF_MEMORY,
                    message
                            + ". It has a third of the worker's memory; raise spec.pod.resources.limits.memory, or -Xmx in JAVA_OPTS",
                    e);
        }
        return DATA.matcher(firstLine).lookingAt()
                ? new Failure.BadData(ErrorCode.INVALID_DATA, message, e)
                : new Failure.Transient(ErrorCode.TRANSIENT_ERROR, message, e);
    }
}
