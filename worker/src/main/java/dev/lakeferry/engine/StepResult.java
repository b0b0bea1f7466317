package dev.lakeferry.engine;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;

import java.util.function.Consumer;
import java.util.function.Function;

/** The value that one step of an attempt produces, or the reason to start another attempt. */
public sealed interface StepResult<T> {
    record Success<T>(T value) implements StepResult<T> {}

    record Aborted<T>(AttemptResult.Restart restart) implements StepResult<T> {}

    default <U> StepResult<U> flatMap(Function<T, StepResult<U>> next) {
        return switch (this) {
            case Success(T value) -> next.apply(value);
            case Aborted(AttemptResult.Restart restart) -> new Aborted<>(restart);
        };
    }

    default <U> StepResult<U> map(Function<T, U> mapper) {
        return flatMap(value -> new Success<>(mapper.apply(value)));
    }

    /** Continues the attempt with the value, if there is one. */
    default AttemptResult andThen(Function<T, AttemptResult> next) {
        return switch (this) {
            case Success(T value) -> next.apply(value);
            case Aborted(AttemptResult.Restart restart) -> restart;
        };
    }

    /** Passes the value to {@code consumer}, if there is one, and completes the step. */
    default AttemptResult consumeValue(Consumer<T> consumer) {
        return andThen(value -> {
            consumer.accept(value);
            return COMPLETED;
        });
    }
}
