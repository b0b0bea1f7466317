package dev.lakeferry.api.sync;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.Durations;
import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.TimeZones;
import dev.lakeferry.api.ValidationErrors;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The Streams to load, their destination and the schedule.")
@ValidationRule(value = "!has(self.timeZone) || has(self.schedule)", message = SyncSpec.SCHEDULE_REQUIRED_MESSAGE)
@ValidationRule(
        value = "!has(self.corruptRecordColumn) || (has(self.onBadRecord) && self.onBadRecord == 'Rescue')",
        message = SyncSpec.RESCUE_REQUIRED_MESSAGE)
@ValidationRule(value = SyncSpec.INCREMENTAL_REPLACE_RULE, message = SyncSpec.INCREMENTAL_REPLACE_MESSAGE)
@ValidationRule(
        value =
                "!has(self.destination.files) || (self.mode != 'Merge' && !(has(self.onFileChange) && self.onFileChange == 'ReplaceRows'))",
        message = SyncSpec.TABLE_REQUIRED_MESSAGE)
public record SyncSpec(
        @Required
        @JsonPropertyDescription("The Streams to load. The failure of one does not stop the others.")
        @Size(min = 1, max = SyncSpec.MAX_STREAMS)
        List<StreamEntry> streams,

        @Required @JsonPropertyDescription("The destination of the rows.")
        DestinationSpec destination,

        @Required
        @JsonPropertyDescription(
                "Append adds rows, Replace swaps all rows in one commit, and Merge updates or adds rows by key.")
        Mode mode,

        @JsonPropertyDescription(
                "True reads only new files, or rows past the cursor. False reads all, once in each run. Default: true, except for Replace.")
        @Nullable
        Boolean incremental,

        @JsonPropertyDescription(
                "Whether a Replace or a full refresh with no rows may empty the table, and a file with no rows may replace its rows under ReplaceRows. Default: false.")
        @Nullable
        Boolean allowEmpty,

        @JsonPropertyDescription(
                "The policy for a column that is missing from the table. Evolve adds it, and widens inferred numeric types. "
                        + "Freeze fails. Discard skips it. Default: Evolve.")
        @Nullable
        OnSchemaChange onSchemaChange,

        @JsonPropertyDescription(
                "The policy of Append for a loaded file whose content has changed: Fail, ReplaceRows, AppendAgain or Ignore. Default: Fail.")
        @Nullable
        OnFileChange onFileChange,

        @JsonPropertyDescription(
                "The policy that applies when a Stream with progress in the destination reads another source, which Lakeferry cannot prove to be the same data. "
                        + "KeepProgress continues where the earlier source stopped, and LoadAsNew loads all of the new source. Default: Fail.")
        @Nullable
        OnSourceChange onSourceChange,

        @JsonPropertyDescription(
                "Whether a Replace or a full refresh may delete rows that another Sync loaded from a source that this Sync does not read. Default: false.")
        @Nullable
        Boolean replaceSharedTable,

        @JsonPropertyDescription(
                "The policy for a record that cannot be stored unchanged. Fail rejects its file, Skip omits "
                        + "the record, and Rescue loads its valid fields and its raw text. Default: Fail.")
        @Nullable
        OnBadRecord onBadRecord,

        @JsonPropertyDescription("The column for the text of rescued records. Default: _corrupt_record.")
        @Size(min = 1, max = 253)
        @Nullable
        String corruptRecordColumn,

        @JsonPropertyDescription(
                "The policy for a bad file, of which no row is loaded. Fail stops the Stream. Skip continues, and retries "
                        + "the file when it or the Stream changes. Default: Fail.")
        @Nullable
        OnBadFile onBadFile,

        @JsonPropertyDescription(
                "Whether a table that an incremental Append of files creates gets the column _source_file. Default: true.")
        @Nullable
        Boolean addSourceFile,

        @JsonPropertyDescription(
                "When to run: five cron fields, or a macro such as @hourly. Default: only on a change.")
        @Nullable
        String schedule,

        @JsonPropertyDescription("The time zone of the schedule. Default: UTC.") @Nullable
        String timeZone,

        @JsonPropertyDescription("True starts no new run. An active run continues.") @Nullable
        Boolean suspend,

        @JsonPropertyDescription("If false, applying or editing the Sync or its Streams starts no run. Default: true.")
        @Nullable
        Boolean runOnChange,

        @JsonPropertyDescription(
                "Other Syncs in the namespace. A due run waits while one of them is due, running or failed. Without a schedule, the Sync runs after each of their runs that wrote rows.")
        @Size(max = SyncSpec.MAX_COUNT)
        @Nullable
        List<LocalReference> dependsOn,

        @JsonPropertyDescription(
                "The maximum number of retries of a failed pod. Bad data and invalid configuration are not retried. Default: 3.")
        @Min(0)
        @Max(SyncSpec.MAX_COUNT)
        @Nullable
        Integer retries,

        @JsonPropertyDescription(
                "The maximum delay before a run that had a transient failure continues. The delay starts at 30s and doubles. 0s disables these retries. Default: 10m.")
        @Size(min = 1, max = 32)
        @Pattern(Durations.PATTERN)
        @Nullable
        String retryInterval,

        @JsonPropertyDescription("The maximum duration of a run, including retries, such as 2h. Default: no limit.")
        @Size(min = 1, max = 32)
        @Pattern(Durations.PATTERN)
        @Nullable
        String timeout,

        @JsonPropertyDescription(
                "If no run has written a row for this duration, such as 26h, the condition Fresh is false and an alert fires. Default: no limit.")
        @Size(min = 1, max = 32)
        @Pattern(Durations.PATTERN)
        @Nullable
        String maxStaleness,

        @JsonPropertyDescription(
                "The number of finished runs to retain in the status, with their Jobs and logs. Default: 5.")
        @Min(0)
        @Max(SyncSpec.MAX_COUNT)
        @Nullable
        Integer historyLimit,

        @JsonPropertyDescription(
                "The number of worker pods of a run. They divide the tables, and the files that are appended to an existing table. Default: 1.")
        @Min(1)
        @Max(SyncSpec.MAX_COUNT)
        @Nullable
        Integer parallelism,

        @JsonPropertyDescription("The resources and the placement of the worker pods.") @Nullable
        PodSpec pod) {
    static final int MAX_STREAMS = 200;
    static final int MAX_COUNT = 100;
    static final String INCREMENTAL_REPLACE_RULE =
            "!(has(self.mode) && self.mode == 'Replace' && has(self.incremental) && self.incremental)";
    static final String INCREMENTAL_REPLACE_MESSAGE = "Replace reads everything, so it cannot be incremental";
    static final String TABLE_REQUIRED_MESSAGE = "Merge and ReplaceRows need a table as the destination";
    static final String RESCUE_REQUIRED_MESSAGE = "corruptRecordColumn needs onBadRecord: Rescue";
    static final String SCHEDULE_REQUIRED_MESSAGE = "timeZone needs a schedule";

    public enum Mode {
        @JsonProperty("Append")
        APPEND,
        @JsonProperty("Replace")
        REPLACE,
        @JsonProperty("Merge")
        MERGE
    }

    public enum OnSchemaChange {
        @JsonProperty("Evolve")
        EVOLVE,
        @JsonProperty("Freeze")
        FREEZE,
        @JsonProperty("Discard")
        DISCARD
    }

    public enum OnFileChange {
        @JsonProperty("Fail")
        FAIL,
        @JsonProperty("ReplaceRows")
        REPLACE_ROWS,
        @JsonProperty("AppendAgain")
        APPEND_AGAIN,
        @JsonProperty("Ignore")
        IGNORE
    }

    public enum OnSourceChange {
        @JsonProperty("Fail")
        FAIL,
        @JsonProperty("KeepProgress")
        KEEP_PROGRESS,
        @JsonProperty("LoadAsNew")
        LOAD_AS_NEW
    }

    public enum OnBadRecord {
        @JsonProperty("Fail")
        FAIL,
        @JsonProperty("Skip")
        SKIP,
        @JsonProperty("Rescue")
        RESCUE
    }

    public enum OnBadFile {
        @JsonProperty("Fail")
        FAIL,
        @JsonProperty("Skip")
        SKIP
    }

    public Mode resolveMode(StreamEntry stream) {
        return requireNonNullElse(stream.mode(), mode);
    }

    public boolean isIncremental(StreamEntry stream) {
        return resolveMode(stream) != Mode.REPLACE
                && requireNonNullElse(stream.incremental(), requireNonNullElse(incremental, true));
    }

    public @Nullable String resolveNamespace(StreamEntry stream) {
        return stream.namespace() != null
                ? stream.namespace()
                : destination.table() != null
                        ? destination.table().schema()
                        : destination.delta() != null ? destination.delta().schema() : null;
    }

    public OnSchemaChange resolveSchemaChangePolicy() {
        return requireNonNullElse(onSchemaChange, OnSchemaChange.EVOLVE);
    }

    public OnBadRecord resolveBadRecordPolicy() {
        return requireNonNullElse(onBadRecord, OnBadRecord.FAIL);
    }

    public String resolveCorruptRecordColumn() {
        return requireNonNullElse(corruptRecordColumn, "_corrupt_record");
    }

    public OnBadFile resolveBadFilePolicy() {
        return requireNonNullElse(onBadFile, OnBadFile.FAIL);
    }

    public OnFileChange resolveFileChangePolicy() {
        return requireNonNullElse(onFileChange, OnFileChange.FAIL);
    }

    public boolean addsSourceFile() {
        return requireNonNullElse(addSourceFile, true);
    }

    public boolean shouldSuspend() {
        return requireNonNullElse(suspend, false);
    }

    public boolean runsOnChange() {
        return requireNonNullElse(runOnChange, true);
    }

    public int resolveRetryLimit() {
        return requireNonNullElse(retries, 3);
    }

    /** Returns the maximum delay between two attempts of a run, or zero if a failed run is not retried. */
    public Duration resolveRetryInterval() {
        return retryInterval == null ? Duration.ofMinutes(10) : Durations.parse(retryInterval);
    }

    public List<String> listDependencyNames() {
        return dependsOn == null
                ? List.of()
                : dependsOn.stream().map(LocalReference::name).distinct().toList();
    }

    public Optional<Duration> parseTimeout() {
        return Optional.ofNullable(timeout).map(Durations::parse);
    }

    public Optional<Duration> parseMaxStaleness() {
        return Optional.ofNullable(maxStaleness).map(Durations::parse);
    }

    public int resolveHistoryLimit() {
        return requireNonNullElse(historyLimit, 5);
    }

    public int resolveParallelism() {
        return requireNonNullElse(parallelism, 1);
    }

    public PodSpec resolvePodSpec() {
        return requireNonNullElse(pod, PodSpec.DEFAULT);
    }

    public boolean readsStream(String stream) {
        return streams.stream().anyMatch(entry -> entry.name().equals(stream));
    }

    public Optional<Schedule> parseSchedule() {
        return Optional.ofNullable(schedule).map(cron -> Schedule.parse(cron, TimeZones.parse(timeZone)));
    }

    /** Returns a copy without the scheduling, retry and pod fields, which cannot affect the loaded data. */
    public SyncSpec withoutExecutionSettings() {
        return new SyncSpec(
                streams,
                destination,
                mode,
                incremental,
                allowEmpty,
                onSchemaChange,
                onFileChange,
                onSourceChange,
                replaceSharedTable,
                onBadRecord,
                corruptRecordColumn,
                onBadFile,
                addSourceFile,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public void validate() {
        ValidationErrors errors = new ValidationErrors();
        if (streams.isEmpty() || streams.size() > MAX_STREAMS) {
            errors.add("spec.streams", "must have 1 to 200 entries");
        }
        Set<String> streamNames = new HashSet<>();
        for (int i = 0; i < streams.size(); i++) {
            StreamEntry stream = streams.get(i);
            stream.validate("spec.streams[" + i + "]", this, errors);
            if (!streamNames.add(stream.name())) {
                errors.add("spec.streams", "lists '%s' twice".formatted(stream.name()));
            }
        }
        destination.validate(errors);
        if (mode == Mode.REPLACE && Boolean.TRUE.equals(incremental)) {
            errors.add("spec", INCREMENTAL_REPLACE_MESSAGE);
        }
        if (destination.files() != null && (mode == Mode.MERGE || onFileChange == OnFileChange.REPLACE_ROWS)) {
            errors.add("spec", TABLE_REQUIRED_MESSAGE);
        }
        errors.checkNotEmpty("spec.corruptRecordColumn", corruptRecordColumn);
        if (resolveCorruptRecordColumn().matches("(?i)_source_file|_ab_additional_properties")) {
            errors.add("spec.corruptRecordColumn", "is reserved for another Lakeferry metadata column");
        }
        if (corruptRecordColumn != null && onBadRecord != OnBadRecord.RESCUE) {
            errors.add("spec", RESCUE_REQUIRED_MESSAGE);
        }
        errors.checkSyntax("spec.schedule", schedule, cron -> Schedule.parse(cron, ZoneOffset.UTC));
        errors.checkSyntax("spec.timeZone", timeZone, TimeZones::parse);
        if (timeZone != null && schedule == null) {
            errors.add("spec", SCHEDULE_REQUIRED_MESSAGE);
        }
        validateExecutionSettings(errors);
        errors.throwIfNotEmpty();
    }

    private void validateExecutionSettings(ValidationErrors errors) {
        errors.checkRange("spec.retries", retries, 0, MAX_COUNT);
        errors.checkSyntax("spec.retryInterval", retryInterval, Durations::parse);
        if (dependsOn != null && dependsOn.size() > MAX_COUNT) {
            errors.add("spec.dependsOn", "must have at most 100 entries");
        }
        errors.checkRange("spec.historyLimit", historyLimit, 0, MAX_COUNT);
        errors.checkRange("spec.parallelism", parallelism, 1, MAX_COUNT);
        errors.checkSyntax("spec.timeout", timeout, Durations::parsePositive);
        errors.checkSyntax("spec.maxStaleness", maxStaleness, Durations::parsePositive);
        resolvePodSpec().validate(errors);
    }
}
