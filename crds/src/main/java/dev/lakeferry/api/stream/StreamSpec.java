package dev.lakeferry.api.stream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.common.path.StorageDirectory;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.SchemaLimits;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The files, table, query or Delta table to read, and how to read it.")
@ValidationRule(
        value = "[has(self.files), has(self.table), has(self.query), has(self.delta)].exists_one(set, set)",
        message = StreamSpec.SINGLE_SOURCE_MESSAGE)
@ValidationRule(
        value = "!has(self.cursor) || has(self.table) || has(self.query)",
        message = StreamSpec.CURSOR_REQUIRES_TABLE_MESSAGE)
@ValidationRule(
        value =
                "!has(self.undeclaredColumns) || self.undeclaredColumns != 'Ignore' || (has(self.columns) && size(self.columns) > 0)",
        message = StreamSpec.IGNORE_REQUIRES_COLUMNS_MESSAGE)
public record StreamSpec(
        @Required @JsonPropertyDescription("The Connection to read from.")
        LocalReference connectionRef,

        @JsonPropertyDescription("The files to read, from an azure or local Connection.") @Nullable
        FilesSpec files,

        @JsonPropertyDescription("The table or view to read, from a database Connection, such as postgres.") @Nullable
        TableSpec table,

        @JsonPropertyDescription("The query to read, from a database Connection, such as postgres.") @Nullable
        QuerySpec query,

        @JsonPropertyDescription("The Delta Lake table to read, from an azure or local Connection.") @Nullable
        DeltaTableSpec delta,

        @JsonPropertyDescription("Reads a table or query incrementally.") @Nullable
        CursorSpec cursor,

        @JsonPropertyDescription(
                "The columns that identify a row, for Merge and for rows with equal cursor values. Default: the key of the source or of the destination table.")
        @Size(max = 32)
        List<String> primaryKey,

        @JsonPropertyDescription(
                "In Merge, the row with the greatest value of this column is kept. Default: the cursor, or else the later row.")
        @Size(min = 1, max = 253)
        @Nullable
        String latestBy,

        @JsonPropertyDescription("Declared columns.") @Size(max = SchemaLimits.MAX_COLUMNS)
        List<ColumnSpec> columns,

        @JsonPropertyDescription(
                "The policy for undeclared columns. Infer loads them, Ignore skips them, and Collect puts them "
                        + "into the JSON column _ab_additional_properties. Default: Infer.")
        @Nullable
        UndeclaredColumns undeclaredColumns,

        @JsonPropertyDescription(
                "True drops the digits of times and timestamps that are finer than a microsecond, so that such values are "
                        + "inferred and loaded as times. Default: false.")
        @Nullable
        Boolean truncateTimestamps) {
    static final String SINGLE_SOURCE_MESSAGE = "set exactly one of files, table, query and delta";
    static final String CURSOR_REQUIRES_TABLE_MESSAGE =
            "cursor is for a table or a query; files need none, and a Delta table is read in full";
    static final String IGNORE_REQUIRES_COLUMNS_MESSAGE = "undeclaredColumns: Ignore needs columns";

    public enum UndeclaredColumns {
        @JsonProperty("Infer")
        INFER,
        @JsonProperty("Ignore")
        IGNORE,
        @JsonProperty("Collect")
        COLLECT
    }

    public StreamSpec {
        columns = requireNonNullElse(columns, List.of());
        primaryKey = requireNonNullElse(primaryKey, List.of());
    }

    public record TableSpec(
            @JsonPropertyDescription("The table's schema. Default: the database's default schema, such as public.")
            @Size(min = 1, max = 253)
            @Nullable
            String schema,

            @Required @JsonPropertyDescription("The table's name, as the database stores it.") @Size(min = 1, max = 253)
            String name) {}

    public record QuerySpec(
            @Required @JsonPropertyDescription("One SELECT, which runs read-only.") @Size(min = 1)
            String sql) {}

    public record DeltaTableSpec(
            @Required
            @JsonPropertyDescription("The directory that contains _delta_log, as container/prefix.")
            @Size(min = 1, max = 1024)
            String path) {

        public StorageDirectory resolveDirectory(ConnectionSpec connection) {
            return StorageDirectory.parse(connection, "spec.delta.path", path);
        }
    }

    public record ColumnSpec(
            @Required @JsonPropertyDescription("The column's name in the destination.") @Size(min = 1)
            String name,

            @JsonPropertyDescription(
                    "One of boolean, int32, int64, float32, float64, decimal(p,s), string, binary, date, time, "
                            + "timestamp, timestamptz, uuid, json, list<T>, map<K,V> and struct<name:T,...>. Default: inferred.")
            @Nullable
            String type,

            @JsonPropertyDescription("The column's name in the source. Default: name.") @Size(min = 1) @Nullable
            String from) {
        public String resolveSourceName() {
            return requireNonNullElse(from, name);
        }
    }

    public void validate() {
        ValidationErrors errors = new ValidationErrors();
        errors.checkNotEmpty("spec.connectionRef.name", connectionRef.name());
        validateSource(errors);
        if (columns.size() > SchemaLimits.MAX_COLUMNS) {
            errors.add("spec.columns", "can have at most 10,000 entries");
        }
        if (undeclaredColumns == UndeclaredColumns.IGNORE && columns.isEmpty()) {
            errors.add("spec", IGNORE_REQUIRES_COLUMNS_MESSAGE);
        }
        Set<String> columnNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> sourceNames = new HashSet<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnSpec column = columns.get(i);
            String field = "spec.columns[" + i + "]";
            errors.checkNotEmpty(field + ".name", column.name());
            errors.checkNotEmpty(field + ".from", column.from());
            errors.checkSyntax(field + ".type", column.type(), DataType::parse);
            if (!columnNames.add(column.name()) || !sourceNames.add(column.resolveSourceName())) {
                errors.add(field, "an earlier column has the same name, or reads the same column of the source");
            }
        }
        errors.throwIfNotEmpty();
    }

    /** Returns the source name of {@code column}, which may be given by its destination name or its source name. */
    public String resolveSourceColumn(String column) {
        return columns.stream()
                .filter(declared -> declared.name().equalsIgnoreCase(column))
                .map(ColumnSpec::resolveSourceName)
                .findFirst()
                .orElse(column);
    }

    private void validateSource(ValidationErrors errors) {
        if (java.util.stream.Stream.of(files, table, query, delta)
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            errors.add("spec", SINGLE_SOURCE_MESSAGE);
        }
        if (files != null) {
            files.validate(errors);
        }
        if (table != null) {
            errors.checkNotEmpty("spec.table.schema", table.schema());
            errors.checkNotEmpty("spec.table.name", table.name());
        }
        if (query != null) {
            errors.checkNotEmpty("spec.query.sql", query.sql().strip());
        }
        if (delta != null) {
            errors.checkSyntax("spec.delta.path", delta.path(), StorageDirectory::validatePath);
        }
        if (cursor != null) {
            cursor.validate(errors);
        }
        if (cursor != null && table == null && query == null) {
            errors.add("spec", CURSOR_REQUIRES_TABLE_MESSAGE);
        }
        primaryKey.forEach(column -> errors.checkNotEmpty("spec.primaryKey", column));
        errors.checkNotEmpty("spec.latestBy", latestBy);
    }

    /** Throws {@link Failure.Misconfigured} if this Stream cannot be read from {@code connection}. */
    public void validateAgainst(ConnectionSpec connection) {
        if (files != null) {
            parseSelection(connection);
        } else if (delta != null) {
            requireFileStore(connection, "a Delta table needs");
            delta.resolveDirectory(connection);
        } else if (!connection.storesTables()) {
            throw createConnectionMismatchFailure(
                    connection,
                    "a table or query needs " + ConnectionType.describeTypes(ConnectionType.Category.DATABASE));
        }
    }

    private void requireFileStore(ConnectionSpec connection, String requirement) {
        if (!connection.storesFiles()) {
            throw createConnectionMismatchFailure(
                    connection, requirement + " " + ConnectionType.describeTypes(ConnectionType.Category.FILE_STORE));
        }
    }

    private Failure createConnectionMismatchFailure(ConnectionSpec connection, String requirement) {
        String kind =
                connection.storesFiles() ? "holds files" : connection.storesTables() ? "is a database" : "is a catalog";
        return new Failure.Misconfigured(
                ErrorCode.CONNECTION_TYPE_MISMATCH,
                "spec.connectionRef: Connection '%s' %s, but %s Connection"
                        .formatted(connectionRef.name(), kind, requirement));
    }

    /**
     * Parses {@code files.path} in the syntax for the store of {@code connection}.
     *
     * @throws Failure.Misconfigured if this Stream cannot be read from {@code connection}
     */
    public FileSelection parseSelection(ConnectionSpec connection) {
        requireFileStore(connection, "files need");
        try {
            return FileSelection.forConnection(connection, requireNonNull(files).path());
        } catch (Failure.Misconfigured e) {
            throw new Failure.Misconfigured(e.getErrorCode(), "spec.files.path: " + e.getMessage());
        }
    }
}
