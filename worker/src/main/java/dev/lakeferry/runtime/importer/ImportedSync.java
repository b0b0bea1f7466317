package dev.lakeferry.runtime.importer;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.DnsLabels;
import dev.lakeferry.common.auth.CredentialPatterns;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ImportedConnection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * An ingestr transfer from a source to a destination, which is converted to a Stream and a Sync.
 *
 * @param columns entries for the Stream's {@code columns}
 */
public record ImportedSync(
        ImportedConnection source,
        String sourceTable,
        ImportedConnection destination,
        String destinationTable,
        Strategy strategy,
        List<ObjectNode> columns) {
    private static final String QUERY_PREFIX = "query:";
    private static final Pattern SCHEME = Pattern.compile("\\s*[\\w+]+://");
    private static final Pattern QUALIFIED_NAME =
            Pattern.compile("(?s)(?:(\"(?:[^\"]|\"\")+\"|[^.\"]+)\\.)?(\"(?:[^\"]|\"\")+\"|[^.\"]+)");

    /** The incremental strategy. If {@code name} is null, it defaults to append for files and to replace for tables. */
    public record Strategy(
            @Nullable String name,
            boolean onlyNewFiles,
            List<String> primaryKey,
            @Nullable String incrementalKey) {}

    private record QualifiedName(@Nullable String schema, String table) {
        static QualifiedName parse(String text) {
            Matcher matcher = QUALIFIED_NAME.matcher(text);
            if (!matcher.matches()) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_ARGUMENT,
                        "'%s' must be table or schema.table; put double quotes around a name with a dot"
                                .formatted(text));
            }
            return new QualifiedName(
                    matcher.group(1) == null ? null : unquote(matcher.group(1)), unquote(matcher.group(2)));
        }

        private static String unquote(String name) {
            return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
        }
    }

    public void addTo(ManifestBuilder manifestBuilder) {
        if (SCHEME.matcher(sourceTable).lookingAt()
                || SCHEME.matcher(destinationTable).lookingAt()) {
            // Reject the URI here, because later error messages would quote it with its credentials.
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "a table is given as a URI. Give the URI as --source-uri or --dest-uri");
        }
        String mode = resolveMode();
        QualifiedName target = destination.storesFiles()
                ? new QualifiedName(null, deriveTableName())
                : QualifiedName.parse(destinationTable);
        // A label is normalized and truncated, so a credential in it could not be redacted.
        String tables = sourceTable.startsWith(QUERY_PREFIX) ? destinationTable : sourceTable + " " + destinationTable;
        String label = CredentialPatterns.containsCredential(tables)
                ? "ingest"
                : StringUtils.defaultIfEmpty(DnsLabels.toLabel(target.table), "ingest");
        String name =
                ManifestBuilder.findUnusedName(label, candidate -> manifestBuilder.containsResource("Sync", candidate));
        manifestBuilder.addConnection(source);
        manifestBuilder.addConnection(destination);
        populateStreamSpec(manifestBuilder.addResource("Stream", name), mode);

        ObjectNode sync = manifestBuilder.addResource("Sync", name);
        sync.putArray("streams").addObject().put("name", name).put("as", target.table);
        ObjectNode destinationSpec = sync.putObject("destination");
        destinationSpec.putObject("connectionRef").put("name", destination.name());
        if (destination.storesFiles()) {
            destination.fileOptions().forEach(destinationSpec.putObject("files").put("path", destinationTable)::put);
        } else {
            ObjectNode table = destinationSpec.putObject("table");
            Optional.ofNullable(target.schema).ifPresent(schema -> table.put("schema", schema));
        }
        sync.put("mode", mode);
        if (!mode.equals("Replace")
                && !(source.storesFiles() ? strategy.onlyNewFiles : strategy.incrementalKey != null)) {
            sync.put("incremental", false);
        }
    }

    private String resolveMode() {
        String name = requireNonNullElse(strategy.name, source.storesFiles() ? "append" : "replace")
                .toLowerCase(Locale.ROOT);
        if (!Set.of("append", "replace", "merge").contains(name)) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "the incremental strategy must be append, replace or merge, not '%s'".formatted(name));
        }
        if (strategy.onlyNewFiles && (!source.storesFiles() || name.equals("replace"))) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "--filesystem-incremental is for appending or merging files. For a table, use --incremental-key");
        }
        if (strategy.incrementalKey != null && source.storesFiles() && !name.equals("merge")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "an incremental key is for a table, or for merging files. To read only new files, use --filesystem-incremental");
        }
        return StringUtils.capitalize(name);
    }

    private void populateStreamSpec(ObjectNode stream, String mode) {
        stream.putObject("connectionRef").put("name", source.name());
        if (source.storesFiles()) {
            ObjectNode files = stream.putObject("files").put("path", restoreRecursiveWildcards(sourceTable));
            source.fileOptions().forEach(files::put);
            files.remove("layout");
        } else if (sourceTable.startsWith(QUERY_PREFIX)) {
            stream.putObject("query")
                    .put("sql", sourceTable.substring(QUERY_PREFIX.length()).strip());
        } else {
            QualifiedName name = QualifiedName.parse(sourceTable);
            ObjectNode table = stream.putObject("table");
            Optional.ofNullable(name.schema).ifPresent(schema -> table.put("schema", schema));
            table.put("name", name.table);
        }
        if (strategy.incrementalKey != null && source.storesFiles()) {
            stream.put("latestBy", strategy.incrementalKey);
        } else if (strategy.incrementalKey != null) {
            stream.putObject("cursor").put("column", strategy.incrementalKey);
        }
        if (!strategy.primaryKey.isEmpty() && !mode.equals("Replace")) {
            strategy.primaryKey.forEach(stream.putArray("primaryKey")::add);
        }
        if (!columns.isEmpty()) {
            stream.putArray("columns").addAll(columns);
        }
    }

    /**
     * Restores the asterisks that Markdown rendering removed from the recursive globs in omniload's manual, which users
     * copy.
     */
    private static String restoreRecursiveWildcards(String glob) {
        return glob.replaceFirst("/\\*/(\\.\\w+)$", "/**/*$1");
    }

    /**
     * Returns the output directory name that dlt would use: the name of the source table or file, or else the last
     * segment of the destination path.
     */
    private String deriveTableName() {
        if (!source.storesFiles() && !sourceTable.startsWith(QUERY_PREFIX)) {
            return QualifiedName.parse(sourceTable).table;
        }
        Matcher fileNameMatcher = Pattern.compile("(?:^|/)([\\w-]+)[\\w.#-]*$").matcher(sourceTable);
        return source.storesFiles() && fileNameMatcher.find()
                ? fileNameMatcher.group(1)
                : destinationTable.replaceFirst("/$", "").replaceFirst(".*/", "");
    }
}
