package dev.lakeferry.format.json;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.data.json.JsonParserFeature;
import dev.lakeferry.data.json.JsonScanner;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The JSON options of a Stream.
 *
 * @param multiLine whether a record can span lines; null for the default of the file format
 */
public record JsonOptions(
        Set<JsonParserFeature> features, @Nullable Boolean multiLine) {
    boolean isMultiLine(@Nullable FileFormat format) {
        return requireNonNullElse(multiLine, format == FileFormat.JSON);
    }

    JsonScanner createScanner() {
        Set<JsonParserFeature> allowed = EnumSet.of(JsonParserFeature.NON_FINITE_AND_TRAILING_COMMA);
        allowed.addAll(features);
        return new JsonScanner(allowed);
    }
}
