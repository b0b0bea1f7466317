package dev.lakeferry.api.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.UnityCatalogSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.StorageDirectory;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "has(self.basePath) != has(self.catalogRef)", message = DeltaSpec.SINGLE_LOCATION_MESSAGE)
@ValidationRule(
        value = "has(self.catalogRef) || !(has(self.catalog) || has(self.schema))",
        message = DeltaSpec.CATALOG_REF_REQUIRED_MESSAGE)
@ValidationRule(
        value = "has(self.basePath) || !(has(self.partitionBy) || has(self.createTable))",
        message = DeltaSpec.BASE_PATH_REQUIRED_MESSAGE)
public record DeltaSpec(
        @JsonPropertyDescription(
                "The parent directory of the tables, as container/prefix. Each is stored at basePath/TABLE.")
        @Size(min = 1, max = 1024)
        @Nullable
        String basePath,

        @JsonPropertyDescription("The columns by which a new table is partitioned. An existing table keeps its own.")
        @Size(max = 32)
        List<String> partitionBy,

        @JsonPropertyDescription("False fails if a table is missing, and does not create it. Default: true.") @Nullable
        Boolean createTable,

        @JsonPropertyDescription("A unityCatalog Connection, which resolves the locations of existing external tables.")
        @Nullable
        LocalReference catalogRef,

        @JsonPropertyDescription("The tables' catalog. Default: that of the unityCatalog Connection.")
        @Size(min = 1, max = 255)
        @Nullable
        String catalog,

        @JsonPropertyDescription("The tables' schema. Default: that of the unityCatalog Connection.")
        @Size(min = 1, max = 255)
        @Nullable
        String schema,

        @JsonPropertyDescription(
                "The highest reader version of the Delta protocol that a table may require. 1 keeps tables readable by "
                        + "Fabric's SQL endpoint and Synapse serverless. Default: no limit, with a warning when the protocol is raised.")
        @Min(1)
        @Max(DeltaSpec.LATEST_READER_VERSION)
        @Nullable
        Integer maxReaderVersion) {

    static final int LATEST_READER_VERSION = 3;

    static final String SINGLE_LOCATION_MESSAGE = "set exactly one of basePath and catalogRef";
    static final String CATALOG_REF_REQUIRED_MESSAGE = "catalog and schema need catalogRef";
    static final String BASE_PATH_REQUIRED_MESSAGE =
            "partitionBy and createTable need basePath, since a catalog's tables exist";

    private static final String FIELD_PATH = "spec.destination.delta";

    public DeltaSpec {
        partitionBy = requireNonNullElse(partitionBy, List.of());
    }

    public boolean createsTables() {
        return basePath != null && requireNonNullElse(createTable, true);
    }

    /**
     * Returns the directory of the table of {@code stream}. Requires {@code basePath}, so it does not apply to catalog
     * tables.
     */
    public StorageDirectory resolveTableDirectory(StreamEntry stream, ConnectionSpec connection) {
        return resolveBaseDirectory(connection)
                .resolveChild(stream.namespace())
                .resolveChild(stream.resolveTableName());
    }

    public StorageDirectory resolveBaseDirectory(ConnectionSpec connection) {
        return StorageDirectory.parse(connection, FIELD_PATH + ".basePath", requireNonNull(basePath));
    }

    /** Returns the Unity Catalog name of the table of {@code stream}, as {@code catalog.schema.table}. */
    public String resolveQualifiedName(StreamEntry stream, ConnectionSpec connection) {
        UnityCatalogSpec defaults = connection.unityCatalog();
        if (defaults == null) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONNECTION_TYPE_MISMATCH,
                    "%s.catalogRef: '%s' is not a unityCatalog Connection"
                            .formatted(FIELD_PATH, requireNonNull(catalogRef).name()));
        }
        return String.join(
                ".",
                resolveNameComponent("catalog", catalog, defaults.catalog()),
                resolveNameComponent("schema", stream.namespace(), schema, defaults.schema()),
                resolveNameComponent("table", stream.resolveTableName()));
    }

    private static String resolveNameComponent(String kind, @Nullable String... candidates) {
        String name = Arrays.stream(candidates)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.INVALID_SPEC,
                        "%s: set %s, here or in the unityCatalog Connection".formatted(FIELD_PATH, kind)));
        if (name.contains(".") || name.contains("/")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC,
                    "%s: the %s '%s' has a dot or a slash, which Unity Catalog does not allow"
                            .formatted(FIELD_PATH, kind, name));
        }
        return name;
    }

    void validate(ValidationErrors errors) {
        if ((basePath == null) == (catalogRef == null)) {
            errors.add(FIELD_PATH, SINGLE_LOCATION_MESSAGE);
        }
        if (catalogRef == null && (catalog != null || schema != null)) {
            errors.add(FIELD_PATH, CATALOG_REF_REQUIRED_MESSAGE);
        }
        if (basePath == null && (!partitionBy.isEmpty() || createTable != null)) {
            errors.add(FIELD_PATH, BASE_PATH_REQUIRED_MESSAGE);
        }
        errors.checkSyntax(FIELD_PATH + ".basePath", basePath, StorageDirectory::validatePath);
        errors.checkNotEmpty(FIELD_PATH + ".catalog", catalog);
        errors.checkNotEmpty(FIELD_PATH + ".schema", schema);
        errors.checkRange(FIELD_PATH + ".maxReaderVersion", maxReaderVersion, 1, LATEST_READER_VERSION);
        Set<String> seenColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        partitionBy.stream()
                .filter(column -> !seenColumns.add(column))
                .forEach(column -> errors.add(FIELD_PATH + ".partitionBy", "lists '%s' twice".formatted(column)));
    }
}
