package dev.lakeferry.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.DeltaSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A Sync with the specs of the Streams and Connections that it references, keyed by name. It contains no credentials.
 */
public record RunPlan(
        String sync, SyncSpec spec, Map<String, StreamSpec> streams, Map<String, ConnectionSpec> connections) {

    /** Looks up specs by resource name. Both methods throw if the resource does not exist. */
    public interface ResourceLookup {
        StreamSpec getStream(String name);

        ConnectionSpec getConnection(String name);
    }

    /**
     * Resolves the references in {@code spec}, and validates the Sync and every referenced resource.
     *
     * @throws Failure.Misconfigured if a resource is invalid or incompatible with another one
     */
    public static RunPlan resolve(String sync, SyncSpec spec, ResourceLookup lookup) {
        spec.validate();
        Map<String, StreamSpec> streams = new TreeMap<>();
        Map<String, ConnectionSpec> connections = new TreeMap<>();
        Function<LocalReference, ConnectionSpec> resolveConnection =
                reference -> connections.computeIfAbsent(reference.name(), name -> {
                    ConnectionSpec connection = lookup.getConnection(name);
                    validateResource("Connection", name, connection::validate);
                    return connection;
                });
        for (StreamEntry entry : spec.streams()) {
            StreamSpec stream = lookup.getStream(entry.name());
            validateResource("Stream", entry.name(), stream::validate);
            ConnectionSpec source = resolveConnection.apply(stream.connectionRef());
            validateResource("Stream", entry.name(), () -> stream.validateAgainst(source));
            streams.put(entry.name(), stream);
        }
        spec.destination()
                .validateAgainst(
                        sync, resolveConnection.apply(spec.destination().connectionRef()));
        DeltaSpec delta = spec.destination().delta();
        if (delta != null && delta.catalogRef() != null) {
            ConnectionSpec catalog = resolveConnection.apply(delta.catalogRef());
            spec.streams().forEach(entry -> delta.resolveQualifiedName(entry, catalog));
        }
        List<String> serviceAccountNames = listServiceAccountNames(connections.values());
        if (serviceAccountNames.size() > 1) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "its Connections name the ServiceAccounts %s, but a worker can run as only one"
                            .formatted(serviceAccountNames));
        }
        RunPlan plan = new RunPlan(sync, spec, streams, connections);
        RunPlanValidator.validate(plan);
        return plan;
    }

    private static List<String> listServiceAccountNames(Collection<ConnectionSpec> connections) {
        return connections.stream()
                .map(ConnectionSpec::serviceAccountName)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /**
     * Runs {@code validation}, and prefixes the message of a {@link Failure.Misconfigured} with {@code kind} and {@code
     * name}.
     */
    public static void validateResource(String kind, String name, Runnable validation) {
        try {
            validation.run();
        } catch (Failure.Misconfigured e) {
            throw new Failure.Misconfigured(e.getErrorCode(), "%s '%s': %s".formatted(kind, name, e.getMessage()));
        }
    }

    public StreamSpec getStream(String name) {
        return requireNonNull(streams.get(name));
    }

    public ConnectionSpec getConnection(LocalReference reference) {
        return requireNonNull(connections.get(reference.name()));
    }

    /** Returns the entries that have the same destination table as {@code entry}, including itself, in spec order. */
    public List<StreamEntry> findStreamsSharingTable(StreamEntry entry) {
        List<String> tableKey = getTableKey(entry);
        return spec.streams().stream()
                .filter(other -> getTableKey(other).equals(tableKey))
                .toList();
    }

    /**
     * Returns the zero-based index of the table of {@code entry}. Tables are ordered by their first occurrence in
     * {@code spec.streams}.
     */
    public int getTableIndex(StreamEntry entry) {
        return spec.streams().stream()
                .map(this::getTableKey)
                .distinct()
                .toList()
                .indexOf(getTableKey(entry));
    }

    private List<String> getTableKey(StreamEntry entry) {
        ConnectionType type = getConnection(spec.destination().connectionRef()).resolveType();
        String namespace = requireNonNullElse(spec.resolveNamespace(entry), type.getDefaultSchema());
        return Stream.of(namespace, entry.resolveTableName())
                .map(name -> type.hasTrait(ConnectionType.Trait.CASE_INSENSITIVE_NAMES)
                        ? name.toLowerCase(Locale.ROOT)
                        : name)
                .toList();
    }
}
