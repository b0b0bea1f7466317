package dev.lakeferry.common.error;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An expected error. Its message states the problem, its location and the fix, and never contains a credential. */
public abstract sealed class Failure extends RuntimeException {
    private final ErrorCode errorCode;
    private final @Nullable SourceLocation location;

    private Failure(ErrorCode errorCode, String message, @Nullable Throwable cause, @Nullable SourceLocation location) {
        super(message, cause);
        this.errorCode = errorCode;
        this.location = location;
    }

    public ErrorCode getErrorCode() {
        return errorCode;
    }

    public abstract int getExitStatus();

    /** Returns the CamelCase reason that conditions and reports show. */
    public abstract String getReason();

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    /** Returns the part of the source that the message begins with, or empty if the message names none there. */
    public Optional<SourceLocation> getLocation() {
        return Optional.ofNullable(location);
    }

    /** Returns whether the message already names the file or table that failed. */
    public boolean hasLocation() {
        return location != null;
    }

    /**
     * Returns a failure with the same kind, code, cause and stack trace, whose message is {@code location}, a colon and
     * this message.
     */
    public Failure withLocation(SourceLocation location) {
        return derive(location + ": " + getMessage(), location);
    }

    /**
     * Like {@link #withLocation}, for a message that is a predicate such as "has no header". The location becomes the
     * subject of the sentence.
     */
    public Failure withSubject(SourceLocation location) {
        return derive(location + " " + getMessage(), location);
    }

    /** Returns this failure at the location that {@code mapper} derives from its own. */
    public Failure mapLocation(UnaryOperator<SourceLocation> mapper) {
        if (location == null) {
            return this;
        }
        SourceLocation mapped = mapper.apply(location);
        return mapped.equals(location)
                ? this
                : derive(mapped + getMessage().substring(location.toString().length()), mapped);
    }

    private Failure derive(String message, SourceLocation location) {
        Failure derived = switch (this) {
            case Transient _ -> new Transient(errorCode, message, getCause(), location);
            case Misconfigured _ -> new Misconfigured(errorCode, message, getCause(), location);
            case BadData _ -> new BadData(errorCode, message, getCause(), location);
            case Internal _ -> new Internal(message, getCause(), location);
        };
        derived.setStackTrace(getStackTrace());
        return derived;
    }

    /** A failure that is not attributed to the configuration or the data. A retry may succeed. */
    public static final class Transient extends Failure {
        public static final int EXIT_STATUS = 1;
        public static final String REASON = "RunFailed";

        public Transient(ErrorCode errorCode, String message) {
            this(errorCode, message, null);
        }

        public Transient(ErrorCode errorCode, String message, @Nullable Throwable cause) {
            this(errorCode, message, cause, null);
        }

        private Transient(
                ErrorCode errorCode, String message, @Nullable Throwable cause, @Nullable SourceLocation location) {
            super(errorCode, message, cause, location);
        }

        @Override
        public int getExitStatus() {
            return EXIT_STATUS;
        }

        @Override
        public String getReason() {
            return REASON;
        }
    }

    /** A failure that requires a change to a manifest, a credential or a permission. */
    public static final class Misconfigured extends Failure {
        public static final int EXIT_STATUS = 2;
        public static final String REASON = "Misconfigured";

        public Misconfigured(ErrorCode errorCode, String message) {
            this(errorCode, message, null);
        }

        public Misconfigured(ErrorCode errorCode, String message, @Nullable Throwable cause) {
            this(errorCode, message, cause, null);
        }

        private Misconfigured(
                ErrorCode errorCode, String message, @Nullable Throwable cause, @Nullable SourceLocation location) {
            super(errorCode, message, cause, location);
        }

        @Override
        public int getExitStatus() {
            return EXIT_STATUS;
        }

        @Override
        public String getReason() {
            return REASON;
        }
    }

    /** A failure that requires a correction of the source data or of the options for reading it. */
    public static final class BadData extends Failure {
        public static final int EXIT_STATUS = 3;

        public BadData(ErrorCode errorCode, String message) {
            this(errorCode, message, null);
        }

        public BadData(ErrorCode errorCode, String message, @Nullable Throwable cause) {
            this(errorCode, message, cause, null);
        }

        private BadData(
                ErrorCode errorCode, String message, @Nullable Throwable cause, @Nullable SourceLocation location) {
            super(errorCode, message, cause, location);
        }

        @Override
        public int getExitStatus() {
            return EXIT_STATUS;
        }

        @Override
        public String getReason() {
            return "BadData";
        }
    }

    /** A defect in Lakeferry or in a library. It is retried like a transient failure, and never attributed to a file. */
    public static final class Internal extends Failure {
        public Internal(String message, Throwable cause) {
            this(message, cause, null);
        }

        private Internal(String message, @Nullable Throwable cause, @Nullable SourceLocation location) {
            super(ErrorCode.INTERNAL_ERROR, message, cause, location);
        }

        @Override
        public int getExitStatus() {
            return Transient.EXIT_STATUS;
        }

        @Override
        public String getReason() {
            return Transient.REASON;
        }
    }
}
