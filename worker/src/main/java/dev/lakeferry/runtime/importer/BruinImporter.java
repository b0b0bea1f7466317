package dev.lakeferry.runtime.importer;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.DnsLabels;
import dev.lakeferry.common.Messages;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import dev.lakeferry.runtime.manifest.ManifestParser;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads a {@code .bruin.yml}, and the ingestr assets that use its connections. */
public final class BruinImporter {
    private static final Set<String> SUPPORTED_PARAMETERS = Set.of(
            "source_connection",
            "source_table",
            "destination",
            "destination_connection",
            "file_type",
            "incremental_strategy",
            "incremental_key");
    /** The fields whose values are not credentials, and in which environment variables are therefore expanded. */
    private static final Set<String> EXPANDED_FIELDS =
            Set.of("account_name", "account_host", "host", "port", "database", "dbname", "path");

    private final Map<String, ConnectionImporter> importersByPlatform = new LinkedHashMap<>();
    private final Path configFile;
    private final JsonNode connections;
    private final Consumer<String> warningHandler;
    private final Map<String, String> resourceNames = new HashMap<>();

    public BruinImporter(
            Path configFile,
            @Nullable String environment,
            List<ConnectionImporter> importers,
            Consumer<String> warningHandler) {
        importers.forEach(importer ->
                importer.getBruinPlatform().ifPresent(platform -> importersByPlatform.put(platform, importer)));
        JsonNode root = readFirstDocument(configFile);
        String environmentName =
                requireNonNullElse(environment, root.path("default_environment").asString("default"));
        this.configFile = configFile;
        this.warningHandler = warningHandler;
        this.connections =
                (root.has("environments") ? root.path("environments").path(environmentName) : root).path("connections");
        if (!connections.isObject()) {
            throw new Failure.Misconfigured(
                    ErrorCode.ASSET_NOT_IMPORTABLE,
                    "%s has no connections in the environment '%s'".formatted(configFile, environmentName));
        }
    }

    private static JsonNode readFirstDocument(Path file) {
        return ManifestParser.parseDocuments(file).stream()
                .findFirst()
                .orElseThrow(() -> new Failure.Misconfigured(ErrorCode.ASSET_NOT_IMPORTABLE, file + " is empty"));
    }

    public ImportedSync importAsset(Path file) {
        JsonNode asset = readFirstDocument(file);
        JsonNode parameters = asset.path("parameters");
        if (!asset.path("type").asString("").equals("ingestr")) {
            throw new Failure.Misconfigured(
                    ErrorCode.ASSET_NOT_IMPORTABLE, file + ": only an asset of type ingestr can be imported");
        }
        parameters.propertyNames().forEach(name -> {
            if (!SUPPORTED_PARAMETERS.contains(name)) {
                warningHandler.accept("%s: the parameter %s is ignored".formatted(file, name));
            }
        });
        String sourceName = getRequiredText(file, parameters, "source_connection");
        ImportedConnection source =
                findConnection(sourceName).orElseThrow(() -> createMissingConnectionFailure(file, sourceName));
        String formatHint = parameters
                .path("file_type")
                .asString("")
                .toLowerCase(Locale.ROOT)
                .replace("ndjson", "jsonl");
        JsonNode materialization = asset.path("materialization");
        String strategy = findText(parameters, "incremental_strategy")
                .or(() -> findText(materialization, "strategy"))
                .map(name -> name.replace("create+", ""))
                .orElse(null);
        List<String> primaryKey = asset.path("columns")
                .valueStream()
                .filter(column -> column.path("primary_key").asBoolean(false))
                .map(column -> column.path("name").asString(""))
                .toList();
        return new ImportedSync(
                source,
                getRequiredText(file, parameters, "source_table") + (formatHint.isEmpty() ? "" : "#" + formatHint),
                resolveDestination(file, asset),
                getRequiredText(file, asset, "name"),
                new ImportedSync.Strategy(
                        strategy,
                        source.storesFiles() && !"replace".equals(strategy),
                        primaryKey,
                        findText(parameters, "incremental_key")
                                .or(() -> findText(materialization, "incremental_key"))
                                .orElse(null)),
                asset.path("columns")
                        .valueStream()
                        .flatMap(column -> toColumnSpec(file, column).stream())
                        .toList());
    }

    /**
     * Resolves the destination connection of {@code asset}. An asset that names only a platform uses the pipeline's
     * default connection, which the imported files do not specify.
     */
    private ImportedConnection resolveDestination(Path file, JsonNode asset) {
        String platform = asset.path("parameters").path("destination").asString("");
        String name = findText(asset, "connection")
                .or(() -> findText(asset.path("parameters"), "destination_connection"))
                .orElse(platform);
        JsonNode platformConnections = connections.path(platform);
        return findConnection(name)
                .or(() -> platformConnections.size() == 1
                        ? importConnection(platform, platformConnections.get(0))
                        : Optional.empty())
                .or(() -> createPlaceholder(platform, name))
                .orElseThrow(() -> createMissingConnectionFailure(file, name));
    }

    private Optional<ImportedConnection> createPlaceholder(String platform, String name) {
        ConnectionImporter importer = importersByPlatform.get(platform);
        if (importer == null) {
            return Optional.empty();
        }
        Optional<ImportedConnection> placeholder = importer.createPlaceholder(getResourceName(name));
        if (placeholder.isPresent()) {
            warningHandler.accept("%s has no connection '%s', so its Secret needs a uri: %s"
                    .formatted(configFile, name, importer.getUriExample()));
        }
        return placeholder;
    }

    private Failure createMissingConnectionFailure(Path file, String name) {
        String platforms = Messages.joinAlternatives(List.copyOf(importersByPlatform.keySet()));
        return new Failure.Misconfigured(
                ErrorCode.ASSET_NOT_IMPORTABLE,
                "%s: %s has no %s connection '%s'".formatted(file, configFile, platforms, name));
    }

    private Optional<ImportedConnection> findConnection(String name) {
        return connections
                .propertyStream()
                .flatMap(platform -> platform.getValue()
                        .valueStream()
                        .filter(candidate -> candidate.path("name").asString("").equals(name))
                        .flatMap(connection -> importConnection(platform.getKey(), connection).stream()))
                .findFirst();
    }

    private Optional<ImportedConnection> importConnection(String platform, JsonNode connection) {
        String name = getResourceName(connection.path("name").asString(""));
        Map<String, String> fields = new LinkedHashMap<>();
        connection
                .propertyNames()
                .forEach(field -> findText(connection, field)
                        .ifPresent(value ->
                                fields.put(field, EXPANDED_FIELDS.contains(field) ? expandVariables(value) : value)));
        return Optional.ofNullable(importersByPlatform.get(platform))
                .map(importer -> importer.importBruinConnection(name, fields, configFile));
    }

    /**
     * Returns a unique resource name for {@code connection}. Different Bruin names can normalize to the same DNS label.
     */
    private String getResourceName(String connection) {
        return resourceNames.computeIfAbsent(
                connection,
                _ -> ManifestBuilder.findUnusedName(DnsLabels.toLabel(connection), resourceNames::containsValue));
    }

    private String expandVariables(String value) {
        return Pattern.compile("\\$\\{(\\w+)}")
                .matcher(value)
                .replaceAll(variable -> Matcher.quoteReplacement(Optional.ofNullable(System.getenv(variable.group(1)))
                        .orElseThrow(() -> new Failure.Misconfigured(
                                ErrorCode.ASSET_NOT_IMPORTABLE,
                                "%s uses the variable %s, which is not set"
                                        .formatted(configFile, variable.group(1))))));
    }

    private Optional<ObjectNode> toColumnSpec(Path file, JsonNode column) {
        return findText(column, "type")
                .flatMap(declaredType -> {
                    Optional<String> type =
                            mapSqlType(declaredType.toLowerCase(Locale.ROOT).replace(" ", ""));
                    if (type.isEmpty()) {
                        warningHandler.accept("%s: the type %s has no equivalent, so the column '%s' is inferred"
                                .formatted(
                                        file, declaredType, column.path("name").asString("")));
                    }
                    return type;
                })
                .map(type -> JsonNodeFactory.instance
                        .objectNode()
                        .put("name", column.path("name").asString(""))
                        .put("type", type));
    }

    private static Optional<String> mapSqlType(String sqlType) {
        if (sqlType.matches("(decimal|numeric)\\(\\d+,\\d+\\)")) {
            return Optional.of(sqlType.replace("numeric", "decimal"));
        }
        return Optional.ofNullable(
                switch (sqlType.replaceFirst("\\(\\d+\\)$", "")) {
                    case "string", "text", "varchar", "char" -> "string";
                    case "int", "integer", "bigint", "smallint", "int64" -> "int64";
                    case "float", "double", "doubleprecision", "float64" -> "float64";
                    case "bool", "boolean" -> "boolean";
                    case "datetime", "timestamp" -> "timestamp";
                    case "json", "jsonb" -> "json";
                    case "date", "time", "timestamptz", "uuid", "binary" -> sqlType.replaceFirst("\\(.*", "");
                    default -> null;
                });
    }

    private static Optional<String> findText(JsonNode object, String field) {
        return Optional.of(object.path(field).asString("")).filter(value -> !value.isEmpty());
    }

    private static String getRequiredText(Path file, JsonNode object, String field) {
        return findText(object, field)
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.ASSET_NOT_IMPORTABLE, "%s: the asset has no %s".formatted(file, field)));
    }
}
