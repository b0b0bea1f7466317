package dev.lakeferry.runtime.manifest;

import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.SecretReference;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.protocol.CheckPlan;
import dev.lakeferry.protocol.DependencyGraph;
import dev.lakeferry.protocol.RunPlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A set of individually validated resources. As in a cluster, references are resolved within a namespace. */
public final class ManifestSet {
    private final List<Manifest<ConnectionSpec>> connections = new ArrayList<>();
    private final List<Manifest<StreamSpec>> streams = new ArrayList<>();
    private final List<Manifest<SyncSpec>> syncs = new ArrayList<>();
    private final List<Manifest<SecretData>> secrets = new ArrayList<>();
    private final Map<String, Failure> failuresByMessage = new LinkedHashMap<>();

    private ManifestSet() {}

    /**
     * Reads the files and directories in {@code paths}. The message of a failure has one line for each invalid
     * resource.
     */
    public static ManifestSet read(List<Path> paths) {
        ManifestSet manifests = new ManifestSet();
        paths.stream()
                .flatMap(path -> ManifestParser.listManifestFiles(path).stream())
                .map(Path::normalize)
                .distinct()
                .flatMap(file -> ManifestParser.readManifests(file).stream())
                .forEach(document -> manifests.collectErrors(document, () -> manifests.add(document)));
        manifests.throwIfInvalid();
        if (manifests.connections.size() + manifests.streams.size() + manifests.syncs.size() == 0) {
            throw new Failure.Misconfigured(
                    ErrorCode.RESOURCE_NOT_FOUND, "there is no Connection, Stream or Sync in " + paths);
        }
        return manifests;
    }

    /** Creates a set from generated {@code resources}, which have no source file. */
    public static ManifestSet of(List<JsonNode> resources) {
        ManifestSet manifests = new ManifestSet();
        resources.stream()
                .flatMap(resource -> ManifestParser.toManifest(Manifest.NO_FILE, resource).stream())
                .forEach(document -> manifests.collectErrors(document, () -> manifests.add(document)));
        manifests.throwIfInvalid();
        return manifests;
    }

    private void add(Manifest<JsonNode> document) {
        JsonNode json = document.spec();
        switch (document.kind()) {
            case "Connection" ->
                add(connections, document, SpecBinder.bind(json, ConnectionSpec.class))
                        .validate();
            case "Stream" ->
                add(streams, document, SpecBinder.bind(json, StreamSpec.class)).validate();
            case "Sync" ->
                add(syncs, document, SpecBinder.bind(json, SyncSpec.class)).validate();
            case "Secret" -> add(secrets, document, new SecretData(json));
            default ->
                throw new Failure.Misconfigured(ErrorCode.INVALID_MANIFEST, "kind must be Connection, Stream or Sync");
        }
    }

    private static <T> T add(List<Manifest<T>> candidates, Manifest<JsonNode> document, T spec) {
        find(candidates, document.namespace(), document.name()).ifPresent(duplicate -> {
            throw new Failure.Misconfigured(ErrorCode.INVALID_MANIFEST, "is also defined in " + duplicate.file());
        });
        candidates.add(document.withSpec(spec));
        return spec;
    }

    private void collectErrors(Manifest<?> resource, Runnable validation) {
        try {
            validation.run();
        } catch (Failure.Misconfigured e) {
            Failure failure = resource.addResourceContext(e);
            failuresByMessage.putIfAbsent(failure.getMessage(), failure);
        }
    }

    private void throwIfInvalid() {
        if (!failuresByMessage.isEmpty()) {
            throw ValidationErrors.combineFailures(List.copyOf(failuresByMessage.values()), "\n");
        }
    }

    /**
     * Validates the references between resources. A missing Secret is only reported to {@code warningHandler}, because Secrets
     * are usually not stored in Git.
     */
    public void checkReferences(Consumer<String> warningHandler) {
        for (Manifest<ConnectionSpec> connection : connections) {
            SecretReference secret = connection.spec().secretRef();
            if (secret != null
                    && find(secrets, connection.namespace(), secret.name()).isEmpty()) {
                warningHandler.accept("Secret '%s' is not among the manifests, so its keys were not checked"
                        .formatted(secret.name()));
            } else {
                collectErrors(connection, () -> resolveWithSecret(connection));
            }
        }
        streams.forEach(stream -> collectErrors(
                stream,
                () -> stream.spec()
                        .validateAgainst(getConnection(
                                        stream.namespace(),
                                        stream.spec().connectionRef().name())
                                .spec())));
        syncs.forEach(sync -> collectErrors(sync, () -> resolveRunPlan(sync)));
        checkDependencies();
    }

    /** Throws all collected errors, including one for each Sync that has a missing dependency or is in a cycle. */
    private void checkDependencies() {
        for (Manifest<SyncSpec> sync : syncs) {
            collectErrors(sync, () -> {
                for (String name : sync.spec().listDependencyNames()) {
                    var _ = getRequired(syncs, "Sync", sync.namespace(), name);
                }
                createDependencyGraph().checkNotInCycle(sync);
            });
        }
        throwIfInvalid();
    }

    private DependencyGraph<Manifest<SyncSpec>> createDependencyGraph() {
        return new DependencyGraph<>(this::listDependencies, Manifest::name);
    }

    /** Returns the Syncs in the {@code spec.dependsOn} of {@code sync} that are among the manifests. */
    public List<Manifest<SyncSpec>> listDependencies(Manifest<SyncSpec> sync) {
        return sync.spec().listDependencyNames().stream()
                .flatMap(name -> find(syncs, sync.namespace(), name).stream())
                .toList();
    }

    /**
     * Returns all Syncs, each after its dependencies.
     *
     * @throws Failure.Misconfigured if there is no Sync, a dependency is missing, or the dependencies form a cycle
     */
    public List<Manifest<SyncSpec>> listSyncsInDependencyOrder() {
        checkDependencies();
        return createDependencyGraph().sortTopologically(selectSyncs(null));
    }

    public RunPlan resolveRunPlan(Manifest<SyncSpec> sync) {
        return RunPlan.resolve(sync.name(), sync.spec(), new RunPlan.ResourceLookup() {
            @Override
            public StreamSpec getStream(String name) {
                return getRequired(streams, "Stream", sync.namespace(), name).spec();
            }

            @Override
            public ConnectionSpec getConnection(String name) {
                return ManifestSet.this.getConnection(sync.namespace(), name).spec();
            }
        });
    }

    public ResolvedConnection resolveConnection(Manifest<ConnectionSpec> connection) {
        try {
            ResolvedConnection resolvedConnection = resolveWithSecret(connection);
            Redactor.getCurrent().registerSecrets(resolvedConnection.getSecrets());
            return resolvedConnection;
        } catch (Failure.Misconfigured e) {
            throw connection.addResourceContext(e);
        }
    }

    private ResolvedConnection resolveWithSecret(Manifest<ConnectionSpec> connection) {
        ConnectionSpec spec = connection.spec();
        SecretReference secret = spec.secretRef();
        return ResolvedConnection.resolve(
                spec,
                secret == null
                        ? Credentials.NONE
                        : Credentials.select(
                                spec,
                                getRequired(secrets, "Secret", connection.namespace(), secret.name())
                                        .spec()
                                        .getValues()));
    }

    public Manifest<ConnectionSpec> getConnection(String namespace, String name) {
        return getRequired(connections, "Connection", namespace, name);
    }

    /** Returns the Connections named {@code name}, or all if it is null. */
    public List<Manifest<ConnectionSpec>> selectConnections(@Nullable String name) {
        return selectByName(connections, "Connection", name);
    }

    public CheckPlan createCheckPlan(Manifest<ConnectionSpec> connection) {
        return CheckPlan.of(
                connection.name(),
                connection.spec(),
                streams.stream()
                        .filter(stream -> isInNamespace(connection.namespace(), stream))
                        .map(Manifest::spec));
    }

    /** Returns the Syncs named {@code name}, or all if it is null. */
    public List<Manifest<SyncSpec>> selectSyncs(@Nullable String name) {
        return selectByName(syncs, "Sync", name);
    }

    /** Returns the Stream named {@code name}, or the only Stream if it is null. */
    public Manifest<StreamSpec> selectStream(@Nullable String name) {
        List<Manifest<StreamSpec>> matches = selectByName(streams, "Stream", name);
        if (matches.size() > 1) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "choose one of the Streams %s with --stream".formatted(getNames(matches)));
        }
        return matches.getFirst();
    }

    public String describeResources() {
        return "Connections %s, Streams %s, Syncs %s"
                .formatted(getNames(connections), getNames(streams), getNames(syncs));
    }

    private static <T> List<Manifest<T>> selectByName(
            List<Manifest<T>> candidates, String kind, @Nullable String name) {
        List<Manifest<T>> matches = candidates.stream()
                .filter(manifest -> name == null || manifest.name().equals(name))
                .toList();
        if (matches.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.RESOURCE_NOT_FOUND,
                    candidates.isEmpty()
                            ? "there is no %s among the manifests".formatted(kind)
                            : "there is no %s '%s' among the manifests, only %s"
                                    .formatted(kind, name, getNames(candidates)));
        }
        return matches;
    }

    private static <T> List<String> getNames(List<Manifest<T>> candidates) {
        return candidates.stream().map(Manifest::name).toList();
    }

    private static <T> Manifest<T> getRequired(
            List<Manifest<T>> candidates, String kind, String namespace, String name) {
        return find(candidates, namespace, name)
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.RESOURCE_NOT_FOUND,
                        "%s '%s' is not among the manifests%s. Add its file with -f"
                                .formatted(kind, name, namespace.isEmpty() ? "" : " of namespace " + namespace)));
    }

    private static <T> Optional<Manifest<T>> find(List<Manifest<T>> candidates, String namespace, String name) {
        return candidates.stream()
                .filter(manifest -> manifest.name().equals(name) && isInNamespace(namespace, manifest))
                .findFirst();
    }

    /** An empty namespace matches every namespace, because such a resource is applied to the same one as the others. */
    private static boolean isInNamespace(String namespace, Manifest<?> resource) {
        return resource.namespace().equals(namespace) || resource.namespace().isEmpty() || namespace.isEmpty();
    }
}
