package dev.lakeferry.api.connection;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Exactly one kind of store, and the Secret with its credentials.")
@ValidationRule(
        value =
                "[has(self.azure), has(self.postgres), has(self.duckdb), has(self.local), has(self.unityCatalog)].exists_one(set, set)",
        message = ConnectionSpec.SINGLE_STORE_MESSAGE)
@ValidationRule(
        value = "!has(self.secretRef) || !(has(self.duckdb) || has(self.local))",
        message = ConnectionSpec.SECRET_NOT_ALLOWED_MESSAGE)
public record ConnectionSpec(
        @JsonPropertyDescription("An Azure storage account.") @Nullable
        AzureSpec azure,

        @JsonPropertyDescription("A PostgreSQL database.") @Nullable
        PostgresSpec postgres,

        @JsonPropertyDescription("A DuckDB file.") @Nullable VolumeSpec duckdb,

        @JsonPropertyDescription("A directory of files.") @Nullable
        VolumeSpec local,

        @JsonPropertyDescription("A Unity Catalog server, which resolves the locations of Delta tables.") @Nullable
        UnityCatalogSpec unityCatalog,

        @JsonPropertyDescription("The Secret with the credentials. It needs the label lakeferry.dev/allow: \"true\".")
        @Nullable
        SecretReference secretRef,

        @JsonPropertyDescription(
                "The ServiceAccount of the pods that use this Connection, such as one with an Azure workload identity. "
                        + "It needs the label lakeferry.dev/allow: \"true\".")
        @Size(min = 1, max = 253)
        @Nullable
        String serviceAccountName) {
    static final String SINGLE_STORE_MESSAGE = "set exactly one of azure, postgres, duckdb, local and unityCatalog";
    static final String SECRET_NOT_ALLOWED_MESSAGE = "duckdb and local take no secretRef";

    private @Nullable StoreSpec findStore(ConnectionType type) {
        return switch (type) {
            case AZURE -> azure;
            case POSTGRES -> postgres;
            case DUCKDB -> duckdb;
            case LOCAL -> local;
            case UNITY_CATALOG -> unityCatalog;
        };
    }

    /** Returns the types whose field is set. A valid spec has exactly one. */
    private List<ConnectionType> listTypes() {
        return Arrays.stream(ConnectionType.values())
                .filter(type -> findStore(type) != null)
                .toList();
    }

    /** Returns the type of this spec, which must have been validated. */
    public ConnectionType resolveType() {
        return listTypes().getFirst();
    }

    /** Returns the store settings of this spec, which must have been validated. */
    public StoreSpec resolveStore() {
        return requireNonNull(findStore(resolveType()));
    }

    /** Returns the keys that this spec, which must have exactly one store, reads from its Secret. */
    public Set<SecretKey> resolveSecretKeys() {
        return resolveType().getSecretKeys().stream()
                .filter(resolveStore()::usesSecretKey)
                .collect(toCollection(TreeSet::new));
    }

    /** Returns the volume that holds the store, or empty if the store is a network service. */
    public Optional<VolumeSpec> findVolume() {
        return listTypes().stream()
                .map(this::findStore)
                .filter(VolumeSpec.class::isInstance)
                .map(VolumeSpec.class::cast)
                .findFirst();
    }

    public boolean storesFiles() {
        return hasCategory(ConnectionType.Category.FILE_STORE);
    }

    public boolean storesTables() {
        return hasCategory(ConnectionType.Category.DATABASE);
    }

    private boolean hasCategory(ConnectionType.Category category) {
        return listTypes().stream().anyMatch(type -> type.getCategory() == category);
    }

    public void validate() {
        ValidationErrors errors = new ValidationErrors();
        List<ConnectionType> types = listTypes();
        if (types.size() != 1) {
            errors.add("spec", SINGLE_STORE_MESSAGE);
        }
        for (ConnectionType type : types) {
            requireNonNull(findStore(type)).validate("spec." + type.getFieldName(), errors);
        }
        if (secretRef != null && findVolume().isPresent()) {
            errors.add("spec", SECRET_NOT_ALLOWED_MESSAGE);
        } else if (secretRef != null && types.size() == 1) {
            secretRef.validate(resolveSecretKeys(), errors);
        }
        errors.checkNotEmpty("spec.serviceAccountName", serviceAccountName);
        errors.throwIfNotEmpty();
    }
}
