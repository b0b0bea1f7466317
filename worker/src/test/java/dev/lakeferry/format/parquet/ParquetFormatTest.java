package dev.lakeferry.format.parquet;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.sync.FilesDestinationSpec.Compression;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.format.FormatContract;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

class ParquetFormatTest extends FormatContract {
    ParquetFormatTest() {
        super(FileFormat.PARQUET);
    }

    @Override
    protected List<Compression> listCompressions() {
        return List.of(Compression.NONE, Compression.SNAPPY, Compression.GZIP, Compression.ZSTD);
    }

    @Override
    protected List<Compression> listChecksummedCompressions() {
        return List.of(Compression.NONE, Compression.SNAPPY);
    }

    @Override
    protected boolean hasTrailer(Compression compression) {
        return true;
    }

    /** A file ends with its metadata, the length of the metadata and the magic number. */
    @Override
    protected int getFooterLength(byte[] file) {
        return ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8) + 8;
    }

    /** DuckDB writes the file, because Lakeferry always writes page checksums. */
    @Override
    protected byte[] createFileWithoutChecksums() throws IOException, SQLException {
        try (TestDirectory directory = TestDirectory.create("parquet");
                Connection duckDb = DuckDbFixture.openDatabase("");
                Statement statement = duckDb.createStatement()) {
            Path file = directory.resolve("a.parquet");
            statement.execute("""
                    COPY (SELECT i AS id, 'v' || (i %% 2) AS text, [i, NULL] AS items, {'a': i / 2} AS nested,
                                 map {'k': true} AS flags, i::decimal(30, 2) AS amount FROM range(30) t(i))
                    TO '%s' (FORMAT parquet, COMPRESSION uncompressed)""".formatted(file));
            return Files.readAllBytes(file);
        }
    }
}
