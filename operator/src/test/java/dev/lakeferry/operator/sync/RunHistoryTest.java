package dev.lakeferry.operator.sync;

import static dev.lakeferry.operator.sync.RunFixtures.START_TIME;
import static dev.lakeferry.operator.sync.RunFixtures.createRunState;
import static dev.lakeferry.operator.sync.RunFixtures.createSync;
import static dev.lakeferry.operator.sync.RunFixtures.storeStatus;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.RunHistoryEntry;
import dev.lakeferry.protocol.RunOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunHistoryTest {
    /** Each letter of {@code runs}, oldest first, is a failed (F), loading (L), empty (E) or cancelled (C) run. */
    @ParameterizedTest
    @CsvSource({
        "LLLL, 3, 432",
        "EEEE, 3, 432",
        "FEEEEE, 3, 651",
        "FCCC, 3, 431",
        "LEEE, 3, 431",
        "FLLE, 3, 431",
        "FFFE, 3, 321",
        "FFFL, 3, 432",
        "FEEL, 3, 431",
        "FFFF, 3, 432",
        "FE, 1, 1",
        "EE, 1, 2",
        "FE, 0, ''"
    })
    void retainsFailuresInPreferenceToEmptyRuns(String runs, int limit, String expectedOrdinals) {
        List<RunHistoryEntry> history = new ArrayList<>();
        for (int index = 0; index < runs.length(); index++) {
            char type = runs.charAt(index);
            RunOutcome outcome = switch (type) {
                case 'F' -> RunOutcome.FAILED;
                case 'C' -> RunOutcome.CANCELLED;
                default -> RunOutcome.SUCCEEDED;
            };
            history.addFirst(new RunHistoryEntry(index + 1, "job", "start", "end", outcome, null, type == 'L' ? 1 : 0));
            history = new ArrayList<>(RunHistory.truncate(history, limit));
        }

        assertThat(history.stream().map(entry -> Long.toString(entry.ordinal())).collect(joining()))
                .isEqualTo(expectedOrdinals);
    }

    @Test
    void retainsJobsOfHistoryLatestRunAndActiveRun() {
        Sync sync = createSync("t", "historyLimit: 1");
        RunState state = createRunState(sync, "BadData", 2)
                .startRun(sync, RunScheduler.DueRun.NEW, RunFixtures.INPUTS, START_TIME)
                .finishRun(sync.getSpec(), RunResult.createWithoutReport(RunOutcome.SUCCEEDED, null, null), START_TIME);
        SyncStatus status = storeStatus(sync, state, Optional.empty(), START_TIME);

        assertThat(LongStream.rangeClosed(1, 4).filter(ordinal -> !RunHistory.isJobExpired(status, 1, ordinal)))
                .containsExactly(2L, 3L, 4L);
    }
}
