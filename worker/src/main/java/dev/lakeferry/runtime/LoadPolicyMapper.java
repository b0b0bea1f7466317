package dev.lakeferry.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.TimeZones;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.stream.JsonSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.parse.TypeInference;
import dev.lakeferry.engine.LoadPolicy;
import dev.lakeferry.engine.schema.ColumnRules;
import dev.lakeferry.protocol.CanonicalSpec;
import java.util.List;
import java.util.Optional;

/** Maps the settings of a Stream and a Sync to a {@link LoadPolicy}. */
public final class LoadPolicyMapper {
    private LoadPolicyMapper() {}

    static LoadPolicy toLoadPolicy(StreamSpec stream, SyncSpec sync, StreamEntry entry) {
        LoadPolicy.WriteOptions writeOptions = new LoadPolicy.WriteOptions(
                sync.resolveMode(entry),
                sync.isIncremental(entry),
                requireNonNullElse(sync.allowEmpty(), false),
                stream.primaryKey(),
                stream.latestBy(),
                stream.cursor() == null ? null : stream.cursor().column());
        boolean appendsFilesToTable = stream.files() != null
                && sync.destination().files() == null
                && writeOptions.mode() == SyncSpec.Mode.APPEND
                && writeOptions.incremental();
        return new LoadPolicy(
                toColumnRules(stream),
                writeOptions,
                sync.resolveSchemaChangePolicy(),
                sync.resolveFileChangePolicy(),
                sync.resolveBadRecordPolicy(),
                sync.resolveCorruptRecordColumn(),
                sync.resolveBadFilePolicy(),
                appendsFilesToTable && sync.addsSourceFile(),
                Json.write(List.of(
                                CanonicalSpec.of(stream),
                                writeOptions.mode(),
                                sync.resolveSchemaChangePolicy(),
                                sync.resolveBadRecordPolicy(),
                                sync.resolveCorruptRecordColumn()))
                        + (writeOptions.allowEmpty() ? "allowEmpty" : ""));
    }

    public static ColumnRules toColumnRules(StreamSpec stream) {
        Optional<FilesSpec> files = Optional.ofNullable(stream.files());
        List<ColumnRules.DeclaredColumn> declaredColumns = stream.columns().stream()
                .map(column -> new ColumnRules.DeclaredColumn(
                        column.name(),
                        column.resolveSourceName(),
                        column.type() == null ? null : DataType.parse(column.type())))
                .toList();
        ColumnRules.UndeclaredColumnPolicy undeclaredPolicy =
                switch (requireNonNullElse(stream.undeclaredColumns(), StreamSpec.UndeclaredColumns.INFER)) {
                    case INFER ->
                        files.map(FilesSpec::mergeSchema).orElse(true)
                                ? ColumnRules.UndeclaredColumnPolicy.LOAD
                                : ColumnRules.UndeclaredColumnPolicy.LOAD_FIRST;
                    case IGNORE -> ColumnRules.UndeclaredColumnPolicy.IGNORE;
                    case COLLECT -> ColumnRules.UndeclaredColumnPolicy.COLLECT;
                };
        TypeInference.Preference preference = !files.map(FilesSpec::infersTypes).orElse(true)
                ? TypeInference.Preference.TEXT
                : files.map(FilesSpec::prefersDecimal).orElse(false)
                        ? TypeInference.Preference.DECIMAL
                        : TypeInference.Preference.FLOAT;
        return new ColumnRules(
                declaredColumns,
                undeclaredPolicy,
                preference,
                files.map(FilesSpec::json).map(JsonSpec::dropFieldIfAllNull).orElse(false)
                        ? ColumnRules.AllNullColumnPolicy.DROP
                        : ColumnRules.AllNullColumnPolicy.KEEP,
                TimeZones.parse(files.map(FilesSpec::timeZone).orElse(null)),
                requireNonNullElse(stream.truncateTimestamps(), false));
    }
}
