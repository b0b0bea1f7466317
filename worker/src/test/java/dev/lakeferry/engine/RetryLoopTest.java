package dev.lakeferry.engine;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.connector.memory.InMemoryDestination;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.AttemptResult.SchemaMismatch;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.engine.report.LoadCounts;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class RetryLoopTest {
    private static final Conflict CONFLICT = new Conflict("the table changed");

    private final LoadProgress progress = LoadFixtures.createProgress(RunIdentity.forCommandLine(), Shard.UNSHARDED);
    private final List<RetryHints> hintsByAttempt = new ArrayList<>();

    @Test
    void failsAfterTenConsecutiveConflicts() {
        assertFailure(ErrorCode.COMMIT_CONFLICT, 10, _ -> CONFLICT);
    }

    @Test
    void countsConflictExceptionsAsConflicts() {
        assertFailure(ErrorCode.COMMIT_CONFLICT, 10, _ -> {
            throw new CommitConflictException(CONFLICT.reason());
        });
    }

    @Test
    void resetsConflictCountAfterCommit() {
        assertFailure(ErrorCode.COMMIT_CONFLICT, 20, attemptNumber -> {
            if (attemptNumber == 10) {
                progress.recordCommit(new LoadCounts(1, 1, 1, LoadCounts.NONE.badRecords()));
            }
            return CONFLICT;
        });
    }

    @Test
    void requestsFullInferenceAfterFirstMismatch() {
        runAttempts(attemptNumber -> attemptNumber == 1 ? createMismatch(7) : COMPLETED);

        assertThat(hintsByAttempt).containsExactly(RetryHints.NONE, RetryHints.ofScan(RetryHints.Scan.FULL_INFERENCE));
    }

    @Test
    void failsIfMismatchRepeatsAtOneLocationAfterFullInference() {
        assertFailure(ErrorCode.TYPE_INFERENCE_FAILED, 3, _ -> createMismatch(7));
    }

    @Test
    void countsMismatchesAtDifferentLocationsAsConflicts() {
        assertFailure(ErrorCode.COMMIT_CONFLICT, 11, RetryLoopTest::createMismatch);
    }

    private static AttemptResult createMismatch(int lineNumber) {
        return new SchemaMismatch(
                SourceLocation.of("orders.csv").withPosition(SourceLocation.Unit.LINE, lineNumber),
                "'x' is not an integer");
    }

    private void assertFailure(ErrorCode expectedCode, int expectedAttemptCount, IntFunction<AttemptResult> attempt) {
        assertThatExceptionOfType(Failure.class)
                .isThrownBy(() -> runAttempts(attempt))
                .extracting(Failure::getErrorCode)
                .isEqualTo(expectedCode);
        assertThat(hintsByAttempt).hasSize(expectedAttemptCount);
    }

    /** Runs the loop. {@code attempt} receives the attempt number, which starts at 1. */
    private void runAttempts(IntFunction<AttemptResult> attempt) {
        new RetryLoop(new InMemoryDestination(), progress).runUntilCompleted((_, retryHints) -> {
            hintsByAttempt.add(retryHints);
            assertThat(hintsByAttempt).as("the loop must terminate").hasSizeLessThan(100);
            return attempt.apply(hintsByAttempt.size());
        });
    }
}
