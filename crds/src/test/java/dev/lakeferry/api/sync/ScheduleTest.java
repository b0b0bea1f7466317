package dev.lakeferry.api.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    @Test
    void rejectsFieldWithOnlySlash() {
        assertThatThrownBy(() -> Schedule.parse("* * / * |", ZoneOffset.UTC)).hasMessageContaining("five cron fields");
    }

    @ParameterizedTest
    @CsvSource({
        "*/5 * * * *,  UTC,          2027-01-04T10:05:00.5Z, 2027-01-04T10:10:00Z",
        "@daily,       Asia/Tokyo,   2027-01-04T10:00:00Z,   2027-01-04T15:00:00Z",
        "0 9 * * MON,  UTC,          2027-01-04T10:00:00Z,   2027-01-11T09:00:00Z",
        "0 0 13 * 5,   UTC,          2027-01-04T10:00:00Z,   2027-01-08T00:00:00Z",
        "0 6 * * *,    Europe/Paris, 2027-03-27T05:00:00Z,   2027-03-28T04:00:00Z",
        "0 6 * * *,    Europe/Paris, 2027-10-30T04:00:00Z,   2027-10-31T05:00:00Z"
    })
    void findsNextExecutionTime(String cron, ZoneId zone, Instant after, Instant expected) {
        assertThat(Schedule.parse(cron, zone).findNextExecution(after)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "* * * *", "0 * * * * *", "61 * * * *", "@sometimes", "0 0 30 2 *"})
    void rejectsInvalidExpression(String cron) {
        assertThatThrownBy(() -> Schedule.parse(cron, ZoneOffset.UTC))
                .isInstanceOf(Failure.Misconfigured.class)
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.INVALID_SCHEDULE);
    }
}
