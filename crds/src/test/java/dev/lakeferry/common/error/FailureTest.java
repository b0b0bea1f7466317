package dev.lakeferry.common.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureTest {
    private static final SourceLocation FILE = SourceLocation.of("in/a.csv");

    @Test
    void keepsKindCodeCauseAndStackTraceWhenLocationIsAdded() {
        IOException cause = new IOException();
        for (Failure original : List.of(
                new Failure.Transient(ErrorCode.SERVICE_UNAVAILABLE, "text", cause),
                new Failure.Misconfigured(ErrorCode.PATH_NOT_FOUND, "text", cause),
                new Failure.BadData(ErrorCode.CORRUPT_FILE, "text", cause),
                new Failure.Internal("text", cause))) {
            Failure located = original.withLocation(FILE);

            assertThat(original.hasLocation()).isFalse();
            assertThat(located)
                    .hasSameClassAs(original)
                    .hasMessage("in/a.csv: text")
                    .cause()
                    .isSameAs(cause);
            assertThat(located.getErrorCode()).isEqualTo(original.getErrorCode());
            assertThat(located.getLocation()).contains(FILE);
            assertThat(located.getStackTrace()).isEqualTo(original.getStackTrace());
        }
    }

    @Test
    void rendersLocationBeforeText() {
        Failure failure = new Failure.BadData(ErrorCode.MALFORMED_RECORD, "is empty");

        assertThat(failure.withSubject(FILE)).hasMessage("in/a.csv is empty");
        assertThat(failure.withLocation(
                        FILE.withPosition(SourceLocation.Unit.LINE, 3).withColumn("id")))
                .hasMessage("in/a.csv, line 3, column 'id': is empty");
    }
}
