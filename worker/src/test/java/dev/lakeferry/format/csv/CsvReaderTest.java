package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.testkit.Gzip;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReaderTest {
    private static final String CLEAN = "id,name,note\n1,Ann,x\n2,Bö,\n";
    private static final List<String> CLEAN_ROWS = List.of("[id, name, note]", "[1, Ann, x]", "[2, Bö, null]");

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "id,name,note\r\n1,Ann,x\r\n2,Bö,",
                "id,name,note\r1,Ann,x\n2,Bö,\r\n",
                "\uFEFFid,name,note\n1,Ann,x\n2,Bö,\n",
                "\n\nid,name,note\n\n1,Ann,x\n  \n,,\n2,Bö,\n,,\n\n",
                "id;name;note\n1;Ann;x\n2;Bö;\n",
                "id\tname\tnote\n1\tAnn\tx\n2\tBö\t\n",
                "id|name|note\n1|Ann|x\n2|Bö|\n",
                "sep=;\nid;name;note\n1;Ann;x\n2;Bö;\n",
                "\"id\";\"name\";\"note\"\n\"1\";\"Ann\";\"x\"\n\"2\";\"Bö\";\n",
                "id,name,note,\n1,Ann,x,\n2,Bö,,\n",
                "id,name,note\n1,Ann,x,\n2,Bö,,\n",
                "id,name,note,\n1,Ann,x\n2,Bö,\n",
                "id, name, note\n1, Ann, x\n2, Bö, \n",
                "\"id\", \"name\", \"note\"\n1, \"Ann\", x\n2, \"Bö\",\n",
                " id ,name ,note \n1,Ann,x\n2,Bö,\n",
                "Customers\nid,name,note\n1,Ann,x\n2,Bö,\n",
                "Customers,,\n,,\nid,name,note\n1,Ann,x\n2,Bö,\n",
                "Customers, March\n\nid;name;note\n1;Ann;x\n2;Bö;\n",
                "Exported,2027-01-01\nBy,sales\n\nid,name,note\n1,Ann,x\n2,Bö,\n"
            })
    void readsCommonCsvVariants(String csv) {
        assertThat(read(csv.getBytes(UTF_8))).isEqualTo(CLEAN_ROWS);
    }

    @Test
    void preservesSpacesAndDistinguishesEmptyFromNull() {
        assertThat(read("k,v\n1, x \n2,\"\"\n3,\n4,NA\n5,6\" nail".getBytes(UTF_8)))
                .containsExactly("[k, v]", "[1,  x ]", "[2, ]", "[3, null]", "[4, NA]", "[5, 6\" nail]");
    }

    @Test
    void allowsMissingPaddingBeforeQuoteOrEmptyField() {
        assertThat(read("k, v, w\n1,\"a, b\", x\n2,, y\n".getBytes(UTF_8)))
                .containsExactly("[k, v, w]", "[1, a, b, x]", "[2, null, y]");
    }

    @Test
    void allowsPaddingBeforeQuote() {
        assertThat(read("k, v\n1, \"a,b\"\n2, \"c, d\"\n".getBytes(UTF_8)))
                .containsExactly("[k, v]", "[1, a,b]", "[2, c, d]");
    }

    @Test
    void generatesUniqueNamesForEmptyAndDuplicateHeaders() {
        assertThat(read(",a,A,a_2,column_1\n1,2,3,4,5".getBytes(UTF_8)))
                .first()
                .isEqualTo("[column_1_2, a, A, a_2, column_1]");
    }

    @Test
    void ignoresQuotedDelimiterInDetection() {
        assertThat(read("id,\"a;b\"\n1,\"x;y\"\n".getBytes(UTF_8))).containsExactly("[id, a;b]", "[1, x;y]");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " : ", quoteCharacter = '`', textBlock = """
            k,v~1, x ~2,y,z : a.csv, line 3: the row has 3 fields, but the header has 2
            k,v~"1~~2",x~3 : a.csv, line 5: the row has 1 field, but the header has 2
            k;v~1;x~2;y;z : a.csv, line 3: the row has 3 fields
            k,v,w~1,x,y~Smith, J,5, : a.csv, line 3: the row has 4 fields
            name~Smith, John~Doe, Jane : line 2: the row has 2 fields
            k,v~1,"x~2,y : line 2: a quote is never closed
            k,v~1,"6" nail" : line 2: text follows a closing quote
            name;price, EUR~x;1,5 : the delimiter could be ',' or ';'. Set files.csv.delimiter
            Title,,~a,b,c~x,y,z : Set files.csv.skipRowsBeforeHeader to 1 if it is a title, or to 0
            Who,,What,~id,name,n,note~1,x,2,y : Set files.csv.skipRowsBeforeHeader
            """)
    void rejectsMalformedOrAmbiguousCsv(String csv, String message) {
        assertThatThrownBy(() -> read(csv.replace('~', '\n').getBytes(UTF_8)))
                .isInstanceOf(Failure.BadData.class)
                .hasMessageContaining(message);
    }

    @Test
    void readsOtherCharsetsOnlyWhenConfigured() {
        byte[] latin = CLEAN.getBytes(ISO_8859_1);
        assertThatThrownBy(() -> read(latin)).hasMessageContainingAll("a.csv, line 3", "files.encoding");
        assertThat(read(new ByteArrayInputStream(latin), ISO_8859_1)).isEqualTo(CLEAN_ROWS);
        assertThatThrownBy(() -> read(new ByteArrayInputStream(latin), US_ASCII))
                .hasMessageContaining("files.encoding");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void prefersByteOrderMarkOverConfiguredCharset(Charset charset) {
        byte[] csv = ("\uFEFF" + CLEAN).getBytes(charset);
        assertThat(read(new ByteArrayInputStream(csv), ISO_8859_1)).isEqualTo(CLEAN_ROWS);
    }

    @Test
    void readsAllMembersOfAGzipFileOrNone() throws IOException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(Gzip.compress(CLEAN.substring(0, 17)));
        int secondMemberOffset = joined.size();
        joined.write(Gzip.compress(CLEAN.substring(17)));
        byte[] gzipBytes = joined.toByteArray();
        assertThat(read(gzipBytes)).isEqualTo(CLEAN_ROWS);
        for (int length : List.of(secondMemberOffset - 1, secondMemberOffset + 3, gzipBytes.length - 1)) {
            assertThatThrownBy(() -> read(Arrays.copyOf(gzipBytes, length)))
                    .hasMessageContaining("a.csv: the gzip data is corrupt");
        }
    }

    @Test
    void rejectsUnterminatedRecordAtSizeLimit() {
        InputStream endless = new SequenceInputStream(
                new ByteArrayInputStream("k,v\n1,\"".getBytes(UTF_8)),
                new InfiniteCircularInputStream("and so on\n".getBytes(UTF_8)));
        assertThatThrownBy(() -> read(endless, UTF_8)).hasMessageContaining("line 2: the record is longer than 64 MiB");
    }

    @Test
    void enforcesColumnCountLimit() {
        IntFunction<byte[]> header = width -> IntStream.range(0, width)
                .mapToObj(i -> "column" + i)
                .collect(joining(";"))
                .getBytes(UTF_8);
        assertThat(openReader(new ByteArrayInputStream(header.apply(10_000)), UTF_8)
                        .getSchema()
                        .size())
                .isEqualTo(10_000);
        assertThatThrownBy(() -> read(header.apply(10_001))).hasMessageContaining("more than 10,000 fields");
        assertThatThrownBy(() -> read(header.apply(20_000))).hasMessageContaining("more than 10,000 fields");
    }

    private static List<String> read(byte[] csv) {
        return read(new ByteArrayInputStream(csv), UTF_8);
    }

    private static CsvReader openReader(InputStream csv, Charset charset) {
        return CsvReader.open(
                new SourceProperties("a.csv", FileFormat.CSV, ValueFormat.DEFAULT),
                csv,
                charset,
                CsvOptions.DEFAULT,
                ReadOptions.ALL_COLUMNS,
                ReadRange.ENTIRE_FILE);
    }

    /** Returns the header and the rows as strings, and throws on the first bad record. */
    private static List<String> read(InputStream csv, Charset charset) {
        CsvReader reader = openReader(csv, charset);
        List<String> rows =
                new ArrayList<>(List.of(reader.getSchema().getColumnNames().toString()));
        Batch batch = new Batch(reader.getSchema());
        while (reader.read(batch)) {
            for (int row = 0; row < batch.getRowCount(); row++) {
                if (batch.getRejectionReason(row) != null) {
                    throw new Failure.BadData(
                            ErrorCode.INVALID_DATA,
                            reader.getSourceProperties().getLocation(batch.getSourcePosition(row)) + ": "
                                    + batch.getRejectionReason(row));
                }
            }
            IntStream.range(0, batch.getRowCount())
                    .mapToObj(row -> IntStream.range(0, batch.getSchema().size())
                            .mapToObj(column -> batch.getVector(column).isNull(row)
                                    ? null
                                    : ((BytesVector) batch.getVector(column)).getString(row))
                            .toList())
                    .forEach(row -> rows.add(row.toString()));
        }
        return rows;
    }
}
