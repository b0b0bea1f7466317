package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file in other layouts and formats. Each is written beside the CSV file, unless it exists. */
record FormatFiles(TableGenerator generator, Path csv, long rowCount) {
    static final List<String> FORMATS = List.of("csv", "jsonl", "json", "parquet", "avro");

    static final int PART_COUNT = 100;

    private interface ContentWriter {
        void write(Path path) throws IOException, SQLException;
    }

    static FormatFiles generate(TableGenerator generator, Path csv, long bytes) throws IOException {
        return new FormatFiles(generator, csv, generator.write(csv, bytes));
    }

    /** Returns the file in one of {@link #FORMATS}, which are uncompressed, or in {@code snappy.parquet}. */
    Path getOrWriteFormat(String format) throws IOException, SQLException {
        return format.equals("csv")
                ? csv
                : getOrWrite("rows." + format, file -> {
                    switch (format) {
                        case "avro" -> writeAvro(file);
                        case "parquet" -> convertWithDuckDb(file, "FORMAT parquet, COMPRESSION uncompressed");
                        case "snappy.parquet" -> convertWithDuckDb(file, "FORMAT parquet, COMPRESSION snappy");
                        default -> convertWithDuckDb(file, "FORMAT json, ARRAY " + format.equals("json"));
                    }
                });
    }

    Path getOrWriteVariant(CsvVariant variant) throws IOException, SQLException {
        return getOrWrite(variant + ".csv", file -> {
            SplittableRandom random = TableGenerator.createRandom();
            try (Writer out = Files.newBufferedWriter(file)) {
                out.write(variant.joinFields(generator.getColumnTypes().keySet().stream()));
                for (long id = 1; id <= rowCount; id++) {
                    out.write(variant.formatRow(generator.generateRow(id, random)));
                }
            }
        });
    }

    /** Returns the directory {@code parts}, which has the rows in {@link #PART_COUNT} CSV files. */
    Path getOrWriteCsvParts() throws IOException, SQLException {
        return getOrWrite("parts", this::writeCsvParts);
    }

    /** Renames the content into place, so that an interrupted write is not taken for a complete one. */
    private Path getOrWrite(String name, ContentWriter writer) throws IOException, SQLException {
        Path path = csv.resolveSibling(name);
        if (Files.notExists(path)) {
            Path incomplete = csv.resolveSibling(name + ".incomplete");
            writer.write(incomplete);
            Files.move(incomplete, path, StandardCopyOption.ATOMIC_MOVE);
        }
        return path;
    }

    private void writeCsvParts(Path parts) throws IOException {
        Files.createDirectories(parts);
        SplittableRandom random = TableGenerator.createRandom();
        long id = 1;
        for (int part = 1; part <= PART_COUNT; part++) {
            try (Writer out = Files.newBufferedWriter(parts.resolve("%03d.csv".formatted(part)))) {
                out.write(generator.formatHeader());
                while (id <= rowCount * part / PART_COUNT) {
                    out.write(generator.generateLine(id++, random));
                }
            }
        }
    }

    static Path compressGzip(Path file) throws IOException {
        Path compressed = file.resolveSibling(file.getFileName() + ".gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(compressed), 1 << 16) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        }) {
            Files.copy(file, out);
        }
        return compressed;
    }

    private void convertWithDuckDb(Path file, String options) throws SQLException {
        String types = generator.getColumnTypes().entrySet().stream()
                .map(column -> "'%s': '%s'".formatted(column.getKey(), column.getValue()))
                .collect(joining(", "));
        DuckDbMain.execute(
                "",
                "COPY (FROM read_csv('%s', header = true, columns = {%s})) TO '%s' (%s)"
                        .formatted(csv, types, file, options));
    }

    private void writeAvro(Path file) throws IOException {
        List<Schema> types = generator.getColumnTypes().values().stream()
                .map(FormatFiles::toAvroType)
                .toList();
        Schema schema = Schema.createRecord(
                "row",
                null,
                null,
                false,
                generator.getColumnTypes().entrySet().stream()
                        .map(column -> new Schema.Field(
                                column.getKey(),
                                Schema.createUnion(Schema.create(Schema.Type.NULL), toAvroType(column.getValue()))))
                        .toList());
        SplittableRandom random = TableGenerator.createRandom();
        try (DataFileWriter<Object> writer =
                new DataFileWriter<>(new GenericDatumWriter<>(schema)).create(schema, file.toFile())) {
            GenericData.Record record = new GenericData.Record(schema);
            for (long id = 1; id <= rowCount; id++) {
                List<Object> row = generator.generateRow(id, random);
                for (int i = 0; i < row.size(); i++) {
                    record.put(i, toAvroValue(row.get(i), types.get(i)));
                }
                writer.append(record);
            }
        }
    }

    private static Schema toAvroType(String sqlType) {
        return switch (sqlType) {
            case "bigint" -> Schema.create(Schema.Type.LONG);
            case "integer" -> Schema.create(Schema.Type.INT);
            case "double precision" -> Schema.create(Schema.Type.DOUBLE);
            case "boolean" -> Schema.create(Schema.Type.BOOLEAN);
            case "numeric(10,2)" -> LogicalTypes.decimal(10, 2).addToSchema(Schema.create(Schema.Type.BYTES));
            case "date" -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case "timestamptz" -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
            default -> Schema.create(Schema.Type.STRING);
        };
    }

    private static @Nullable Object toAvroValue(Object value, Schema type) {
        return switch (value) {
            case BigDecimal number -> new Conversions.DecimalConversion().toBytes(number, type, type.getLogicalType());
            case LocalDate day -> (int) day.toEpochDay();
            case Instant time -> time.toEpochMilli();
            default -> value.equals("") ? null : value;
        };
    }
}
