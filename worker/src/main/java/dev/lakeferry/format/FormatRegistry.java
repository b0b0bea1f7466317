package dev.lakeferry.format;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.format.avro.AvroFormatFactory;
import dev.lakeferry.format.csv.CsvFormatFactory;
import dev.lakeferry.format.json.JsonFormatFactory;
import dev.lakeferry.format.json.JsonLinesFormatFactory;
import dev.lakeferry.format.parquet.ParquetFormatFactory;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file formats that the worker supports. */
public final class FormatRegistry {
    private static final List<FormatFactory> FACTORIES = List.of(
            new CsvFormatFactory(),
            new JsonFormatFactory(),
            new JsonLinesFormatFactory(),
            new ParquetFormatFactory(),
            new AvroFormatFactory());

    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.([a-z]+?)(?:\\.(?:gz|gzip|zst|zstd))?$");

    private FormatRegistry() {}

    public static FormatFactory getFactory(FileFormat format) {
        return FACTORIES.stream()
                .filter(factory -> factory.getFormat() == format)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No FormatFactory is registered for " + format));
    }

    /** Returns the format for the extension of {@code fileName}, ignoring a compression suffix such as {@code .gz}. */
    public static Optional<FileFormat> findFormat(String fileName) {
        Matcher matcher = EXTENSION.matcher(fileName);
        if (!matcher.find(Math.max(0, fileName.lastIndexOf('.', fileName.lastIndexOf('.') - 1)))) {
            return Optional.empty();
        }
        String extension = matcher.group(1).toLowerCase(Locale.ROOT);
        return FACTORIES.stream()
                .filter(factory -> factory.getExtensions().contains(extension))
                .findFirst()
                .map(FormatFactory::getFormat);
    }
}
