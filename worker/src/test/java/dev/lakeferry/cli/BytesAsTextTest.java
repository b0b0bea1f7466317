package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Avro and Parquet bytes that hold text, as the body of an Event Hubs Capture record does. */
class BytesAsTextTest extends PreviewTestBase {
    private static String declareType(String type) {
        return "columns: [{name: v, type: '%s'}], undeclaredColumns: Ignore".formatted(type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            json => {'v':{'t':21.5}}
            struct<t:float64> => {'v':{'t':21.5}}
            string => {'v':'{\\'t\\':21.5}'}
            binary => {'v':'eyJ0IjoyMS41fQ=='}
            """)
    void parsesBytesAsTheDeclaredType(String type, String expectedRow) throws IOException, SQLException {
        Files.write(
                resolveInputPath("a.avro"),
                AvroFilesTest.encodeAvro("'bytes'", CodecFactory.nullCodec(), List.of("'{\\'t\\':21.5}'")));
        DuckDbFiles.writeParquet(resolveInputPath("b.parquet"), "SELECT encode('{\"t\":21.5}') AS v");

        assertThat(previewRows("", declareType(type))).isEqualTo(expectedRow + " " + expectedRow);
    }

    @Test
    void rejectsBytesThatAreNotJson() throws IOException, SQLException {
        DuckDbFiles.writeParquet(resolveInputPath("a.parquet"), "SELECT encode('plain') AS v");
        runPreview("", declareType("json"), "jsonl")
                .assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "'plain' is not a valid json");

        DuckDbFiles.writeParquet(resolveInputPath("a.parquet"), "SELECT '\\xFF'::BLOB AS v");
        runPreview("", declareType("json"), "jsonl")
                .assertFailed(3, ErrorCode.INVALID_TEXT_ENCODING, "is not valid UTF-8");
    }
}
