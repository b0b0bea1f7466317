package dev.lakeferry.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunSummaryTest {
    private static final StreamReport STREAM =
            new StreamReport("orders", 1, 0, 10, 3, 1, 0, 0, List.of(), 0, List.of(), 100, null, List.of(), null, null);

    @Test
    void keepsStreamsThatFit() {
        assertThat(RunSummary.of(createReport("bad", 2)))
                .isEqualTo(new RunSummary(
                        "BadData", ErrorCode.INVALID_DATA, "bad", 2, 20, 6, 2, 0, 200, List.of(STREAM, STREAM)));
    }

    @Test
    void truncatesMessageToSizeLimitAndKeepsTotals() {
        RunSummary summary = RunSummary.of(createReport("line 3 " + "😀".repeat(5000), 200));
        assertThat(Json.write(summary).getBytes(UTF_8).length).isLessThanOrEqualTo(4096);
        assertThat(summary.rowsWritten()).isEqualTo(2000);
        assertThat(summary.message()).startsWith("line 3 😀").endsWith("😀...");
    }

    private static RunReport createReport(String message, int streamCount) {
        return new RunReport(
                "sync",
                "1",
                RunOutcome.FAILED,
                "BadData",
                ErrorCode.INVALID_DATA,
                message,
                Collections.nCopies(streamCount, STREAM));
    }
}
