package dev.lakeferry.protocol;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.PodSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.Json;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON of a spec from which digests are computed. It is the same in every release for the same manifest, because a
 * changed digest starts a run.
 *
 * <p>The fields of release 0.1.0 come first, in the order of that release. Any other field follows in alphabetical
 * order, and is omitted if it has the value that it gets when a manifest lacks it.
 */
public final class CanonicalSpec {
    /** The fields that each object had in release 0.1.0, by the object's path. Never add a field here. */
    private static final Map<String, List<String>> RELEASED_FIELDS = """
            sync streams destination mode incremental allowEmpty onSchemaChange onFileChange onBadRecord \
            corruptRecordColumn onBadFile addSourceFile
            sync.streams name as namespace mode incremental
            sync.destination connectionRef table files delta
            sync.destination.connectionRef name
            sync.destination.table schema createTable
            sync.destination.files path format compression layout targetFileSize envelope flattening csv
            sync.destination.files.csv delimiter header escapeFormulas
            sync.destination.delta basePath partitionBy createTable catalogRef catalog schema
            sync.destination.delta.catalogRef name
            stream connectionRef files table query delta cursor primaryKey latestBy columns undeclaredColumns
            stream.connectionRef name
            stream.files path exclude regex modifiedAfter minAge hivePartitioning format encoding inferTypes \
            prefersDecimal mergeSchema dateFormat timestampFormat timeZone csv json parquet avro
            stream.files.csv header columnNames delimiter quote escape doubleQuote multiLine skipRowsBeforeHeader \
            skipRowsAfterHeader keepEmptyRows ignoreLeadingWhitespace ignoreTrailingWhitespace nullValues \
            stringsCanBeNull emptyValue trueValues falseValues decimalSeparator thousandsSeparator
            stream.files.json allowComments allowUnquotedFieldNames allowSingleQuotes allowNumericLeadingZeros \
            allowBackslashEscapingAnyCharacter allowUnquotedControlChars multiLine dropFieldIfAllNull
            stream.files.parquet decimalAsFloat
            stream.files.avro doubleAsString
            stream.table schema name
            stream.query sql
            stream.delta path
            stream.cursor column start lookback
            stream.columns name type from
            connection azure postgres duckdb local unityCatalog secretRef serviceAccountName
            connection.azure accountName endpoint endpointSuffix authorityHost clientId hierarchicalNamespace
            connection.postgres host port database sslMode
            connection.duckdb path claimName
            connection.local path claimName
            connection.unityCatalog url catalog schema
            connection.secretRef name keys
            pod resources nodeSelector tolerations affinity priorityClassName labels annotations
            pod.resources requests limits
            pod.tolerations key operator value effect tolerationSeconds
            """.lines()
            .map(line -> List.of(line.split(" ")))
            .collect(toMap(List::getFirst, words -> words.subList(1, words.size())));

    private CanonicalSpec() {}

    /** Omits the fields that only control when and where the Sync runs. */
    public static JsonNode of(SyncSpec spec) {
        return canonicalize(spec.withoutExecutionSettings(), "sync");
    }

    public static JsonNode of(StreamSpec spec) {
        return canonicalize(spec, "stream");
    }

    public static JsonNode of(ConnectionSpec spec) {
        return canonicalize(spec, "connection");
    }

    public static JsonNode of(PodSpec spec) {
        return canonicalize(spec, "pod");
    }

    /** The elements of a list and the values of a map have the {@code path} of their container. */
    static JsonNode canonicalize(Object value, String path) {
        return switch (value) {
            case Record object -> canonicalizeRecord(object, path);
            case List<?> list ->
                JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(list.stream()
                                .map(element -> element == null
                                        ? JsonNodeFactory.instance.nullNode()
                                        : canonicalize(element, path))
                                .toList());
            case Map<?, ?> map -> {
                Map<String, JsonNode> sorted = new TreeMap<>();
                map.forEach((key, entry) -> {
                    if (entry != null) {
                        sorted.put(key.toString(), canonicalize(entry, path));
                    }
                });
                yield JsonNodeFactory.instance.objectNode().setAll(sorted);
            }
            default -> JsonNodeFactory.instance.pojoNode(value);
        };
    }

    private static JsonNode canonicalizeRecord(Record object, String path) {
        Map<String, Object> fields = readNonNullFields(object);
        List<String> releasedNames = RELEASED_FIELDS.getOrDefault(path, List.of());
        ObjectNode result = JsonNodeFactory.instance.objectNode();
        for (String name : releasedNames) {
            Object value = fields.get(name);
            if (value != null) {
                result.set(name, canonicalize(value, path + "." + name));
            }
        }
        fields.forEach((name, value) -> {
            if (!releasedNames.contains(name) && !hasDefaultValue(object, fields, name)) {
                result.set(name, canonicalize(value, path + "." + name));
            }
        });
        return result;
    }

    /** Returns the values sorted by their names in a manifest. */
    private static Map<String, Object> readNonNullFields(Record object) {
        Map<String, Object> fields = new TreeMap<>();
        for (RecordComponent component : object.getClass().getRecordComponents()) {
            JsonProperty property = component.getAccessor().getAnnotation(JsonProperty.class);
            try {
                Object value = component.getAccessor().invoke(object);
                if (value != null) {
                    fields.put(
                            property == null || property.value().isEmpty() ? component.getName() : property.value(),
                            value);
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Cannot read the record component " + component, e);
            }
        }
        return fields;
    }

    /** Returns whether a manifest without the field {@code name} deserializes to an equal object. */
    private static boolean hasDefaultValue(Record object, Map<String, Object> fields, String name) {
        Map<String, Object> otherFields = new TreeMap<>(fields);
        otherFields.remove(name);
        try {
            return Json.read(Json.write(otherFields), object.getClass()).equals(object);
        } catch (JacksonException e) {
            // The field is required, so it has no default.
            return false;
        }
    }
}
