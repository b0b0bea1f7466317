package dev.lakeferry.api;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects the validation errors of one spec, so that all of them are reported in one failure. */
public final class ValidationErrors {
    private final List<Failure.Misconfigured> failures = new ArrayList<>();

    /**
     * Joins the messages of {@code failures} with {@code delimiter}. The result has the error code that all of them
     * share, or {@link ErrorCode#INVALID_SPEC} if their codes differ.
     */
    public static Failure.Misconfigured combineFailures(List<? extends Failure> failures, String delimiter) {
        List<ErrorCode> errorCodes =
                failures.stream().map(Failure::getErrorCode).distinct().toList();
        return new Failure.Misconfigured(
                errorCodes.size() == 1 ? errorCodes.getFirst() : ErrorCode.INVALID_SPEC,
                String.join(
                        delimiter, failures.stream().map(Failure::getMessage).toList()));
    }

    public void add(String field, String message) {
        add(ErrorCode.INVALID_SPEC, field, message);
    }

    private void add(ErrorCode errorCode, String field, String message) {
        failures.add(new Failure.Misconfigured(errorCode, field + ": " + message));
    }

    /**
     * Runs {@code parser} on a non-null {@code value}, and records a {@link Failure.Misconfigured} as an error of
     * {@code field}.
     */
    public void checkSyntax(String field, @Nullable String value, Consumer<String> parser) {
        if (value == null) {
            return;
        }
        try {
            parser.accept(value);
        } catch (Failure.Misconfigured e) {
            add(e.getErrorCode(), field, e.getMessage());
        }
    }

    public void checkNotEmpty(String field, @Nullable String value) {
        if (value != null && value.isEmpty()) {
            add(field, "must not be empty");
        }
    }

    public void checkRange(String field, @Nullable Integer value, int min, int max) {
        if (value != null && (value < min || value > max)) {
            add(field, "must be from " + min + " to " + max);
        }
    }

    public void throwIfNotEmpty() {
        if (!failures.isEmpty()) {
            throw combineFailures(failures, "; ");
        }
    }
}
