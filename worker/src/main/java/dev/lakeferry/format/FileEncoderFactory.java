package dev.lakeferry.format;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import java.util.Map;
import java.util.Optional;

/** Creates the encoders of one format with the options of one Sync. */
public interface FileEncoderFactory {
    /** Returns the extension of the files, including any compression suffix and without a leading dot. */
    String getFileExtension();

    /** Returns the options that a reader must know to interpret a file, by their paths in the spec. */
    default Map<String, String> getSettings() {
        return Map.of();
    }

    /** Returns {@code column} with the closest type that the format can store. */
    default Column toStorageColumn(Column column) {
        return column;
    }

    /**
     * Returns whether {@code uuidAndTimeAsStrings} changes how {@link #createEncoder} stores values of {@code type}.
     */
    default boolean hasStringEncoding(DataType type) {
        return false;
    }

    /**
     * Creates an encoder for rows of {@code schema}.
     *
     * @param uuidAndTimeAsStrings whether to store the types that {@linkplain #hasStringEncoding have a string
     *     encoding} as strings
     */
    FileEncoder<?> createEncoder(Schema schema, boolean uuidAndTimeAsStrings);

    /**
     * Creates an encoder that writes a column for each field of each object. The result is empty for a format that
     * stores nested values itself.
     *
     * @param unflattenedColumnCount the number of leading columns that are not flattened
     */
    default Optional<FileEncoder<?>> createFlatteningEncoder(Schema schema, int unflattenedColumnCount) {
        return Optional.empty();
    }
}
