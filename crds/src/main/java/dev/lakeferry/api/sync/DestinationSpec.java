package dev.lakeferry.api.sync;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "[has(self.table), has(self.files), has(self.delta)].exists_one(set, set)",
        message = DestinationSpec.SINGLE_DESTINATION_MESSAGE)
public record DestinationSpec(
        @Required @JsonPropertyDescription("The Connection to write to.")
        LocalReference connectionRef,

        @JsonPropertyDescription("Writes each Stream to a table of a database Connection, such as postgres.") @Nullable
        TableSpec table,

        @JsonPropertyDescription("Writes each Stream as files, to an azure or local Connection.") @Nullable
        FilesDestinationSpec files,

        @JsonPropertyDescription("Writes each Stream to a Delta Lake table, in an azure or local Connection.") @Nullable
        DeltaSpec delta) {
    static final String SINGLE_DESTINATION_MESSAGE = "set exactly one of table, files and delta";

    public record TableSpec(
            @JsonPropertyDescription(
                    "The tables' schema, which is created if missing. Default: the database's default schema, such as public.")
            @Size(min = 1, max = 253)
            @Nullable
            String schema,

            @JsonPropertyDescription("False fails if a table is missing, and does not create it. Default: true.")
            @Nullable
            Boolean createTable) {}

    void validate(ValidationErrors errors) {
        errors.checkNotEmpty("spec.destination.connectionRef.name", connectionRef.name());
        if (Stream.of(table, files, delta).filter(Objects::nonNull).count() != 1) {
            errors.add("spec.destination", SINGLE_DESTINATION_MESSAGE);
        }
        if (table != null) {
            errors.checkNotEmpty("spec.destination.table.schema", table.schema());
        }
        if (files != null) {
            files.validate(errors);
        }
        if (delta != null) {
            delta.validate(errors);
        }
    }

    /** Throws {@link Failure.Misconfigured} if {@code connection} does not support this kind of destination. */
    public void validateAgainst(String syncName, ConnectionSpec connection) {
        ConnectionType.Category requiredCategory =
                table != null ? ConnectionType.Category.DATABASE : ConnectionType.Category.FILE_STORE;
        if (connection.resolveType().getCategory() != requiredCategory) {
            String requirement = table != null ? "a table needs" : files != null ? "files need" : "a Delta table needs";
            throw new Failure.Misconfigured(
                    ErrorCode.CONNECTION_TYPE_MISMATCH,
                    "spec.destination: %s %s Connection, which '%s' is not"
                            .formatted(
                                    requirement, ConnectionType.describeTypes(requiredCategory), connectionRef.name()));
        }
        if (delta != null && delta.basePath() != null) {
            delta.resolveBaseDirectory(connection);
        }
        if (files != null) {
            files.resolveDirectory(connection, syncName);
        }
    }
}
