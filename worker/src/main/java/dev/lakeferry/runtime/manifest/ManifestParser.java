package dev.lakeferry.runtime.manifest;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.databind.JsonNode;

/** Finds manifest files and parses them into resources. */
public final class ManifestParser {
    private static final Set<String> METADATA_FIELDS = Set.of(
            "name",
            "namespace",
            "labels",
            "annotations",
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "finalizers",
            "ownerReferences",
            "managedFields");

    private ManifestParser() {}

    /** Returns {@code path} itself or, for a directory, its YAML and JSON files. Like kubectl, it does not recurse. */
    static List<Path> listManifestFiles(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(
                            file -> file.toString().matches("(?is).*\\.(ya?ml|json)") && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new Failure.Misconfigured(ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE, "%s cannot be read".formatted(path));
        }
    }

    /** Returns the Lakeferry resources and Secrets in {@code file}. Other kinds are skipped. */
    static List<Manifest<JsonNode>> readManifests(Path file) {
        return parseDocuments(file).stream()
                .flatMap(document -> document.path("kind").asString("").equals("List")
                        ? document.path("items").valueStream()
                        : Stream.of(document))
                .filter(document ->
                        document.isContainer() || !document.asString("").isEmpty())
                .flatMap(document -> toManifest(file, document).stream())
                .toList();
    }

    /** Returns the YAML documents in {@code file}. Error messages never quote its content. */
    public static List<JsonNode> parseDocuments(Path file) {
        try (Reader text = Files.newBufferedReader(file)) {
            return YamlTrees.readDocuments(text);
        } catch (YamlTrees.InvalidNodeException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_MANIFEST, "%s, near line %d: %s".formatted(file, e.getLine(), e.getMessage()));
        } catch (YAMLException e) {
            if (e.getCause() instanceof IOException) {
                throw createUnreadableFailure(file);
            }
            // The parser's own message quotes the line, which may hold a credential.
            int line = e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? marked.getProblemMark().getLine() + 1
                    : 1;
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_MANIFEST, "%s, near line %d: not valid YAML".formatted(file, line));
        } catch (NoSuchFileException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE, "there is no file or directory " + file);
        } catch (IOException e) {
            throw createUnreadableFailure(file);
        }
    }

    private static Failure createUnreadableFailure(Path file) {
        return new Failure.Misconfigured(ErrorCode.INVALID_MANIFEST, "%s cannot be read as UTF-8 text".formatted(file));
    }

    static Optional<Manifest<JsonNode>> toManifest(Path file, JsonNode document) {
        String apiVersion = document.path("apiVersion").asString("");
        String kind = document.path("kind").asString("");
        if (apiVersion.isEmpty() || kind.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_MANIFEST, "%s: a document has no apiVersion or no kind".formatted(file));
        }
        if (!apiVersion.contains(ApiConstants.CATEGORY)
                && !Set.of("Secret", "Connection", "Stream", "Sync").contains(kind)) {
            return Optional.empty();
        }
        JsonNode metadata = document.path("metadata");
        Manifest<JsonNode> manifest = new Manifest<>(
                file,
                kind,
                metadata.path("namespace").asString(""),
                metadata.path("name").asString(""),
                document);
        try {
            String expectedApiVersion = kind.equals("Secret") ? "v1" : ApiConstants.GROUP + "/" + ApiConstants.VERSION;
            if (!apiVersion.equals(expectedApiVersion)) {
                throw new Failure.Misconfigured(ErrorCode.INVALID_MANIFEST, "apiVersion must be " + expectedApiVersion);
            }
            requireKnownFields(metadata, "metadata.", METADATA_FIELDS);
            if (!manifest.name().matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_MANIFEST, "metadata.name must be lower-case letters, digits, '-' and '.'");
            }
            return Optional.of(manifest);
        } catch (Failure.Misconfigured e) {
            throw manifest.addResourceContext(e);
        }
    }

    static void requireKnownFields(JsonNode object, String path, Set<String> knownFields) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!knownFields.contains(field.getKey())) {
                // A value that lacks quotes, or the space before it, is parsed as part of a field name.
                boolean isPlainName = field.getKey().matches("[A-Za-z_-]+")
                        && !field.getValue().isNull();
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_MANIFEST, path + (isPlainName ? field.getKey() : "***") + ": unknown field");
            }
        }
    }
}
