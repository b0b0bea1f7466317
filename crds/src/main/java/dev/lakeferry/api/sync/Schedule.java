package dev.lakeferry.api.sync;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

/** A five-field cron expression or a macro, in the syntax of a Kubernetes CronJob. */
public final class Schedule {
    private static final Map<String, String> MACROS = Map.of(
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *",
            "@monthly",
            "0 0 1 * *",
            "@weekly",
            "0 0 * * 0",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@hourly",
            "0 * * * *");

    private final ExecutionTime executionTime;
    private final ZoneId zone;

    private Schedule(ExecutionTime executionTime, ZoneId zone) {
        this.executionTime = executionTime;
        this.zone = zone;
    }

    public static Schedule parse(String cron, ZoneId zone) {
        CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
        try {
            String expression = MACROS.getOrDefault(cron.strip(), cron).replace('?', '*');
            Schedule schedule =
                    new Schedule(ExecutionTime.forCron(parser.parse(expression).validate()), zone);
            if (schedule.findNextExecution(Instant.EPOCH).isEmpty()) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_SCHEDULE, "'%s' matches no calendar date".formatted(cron));
            }
            return schedule;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SCHEDULE,
                    "'%s' must be five cron fields, such as */5 * * * *, or a macro such as @hourly".formatted(cron));
        }
    }

    public Optional<Instant> findNextExecution(Instant time) {
        return executionTime
                .nextExecution(time.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
                .map(ZonedDateTime::toInstant);
    }
}
