package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A load gives the same rows, report, errors and checksums for any split size and parallelism. */
class SplitLoadTest {
    private static final Pattern CHECKSUM = Pattern.compile("crc32c\\+crc32:\\p{XDigit}+");

    private record Outcome(int status, String report, List<String> rows, List<String> checksums) {}

    @TempDir
    Path tempDirectory;

    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    @ParameterizedTest
    @CsvSource({"1, Fail", "2, Fail", "3, Fail", "4, Skip", "5, Skip", "6, Skip", "7, Rescue", "8, Rescue"})
    void matchesOneSequentialRead(long seed, String onBadRecord) throws IOException {
        Random random = new Random(seed);
        for (int file = 0; file < 3; file++) {
            writeFile(file + ".csv", generateCsv(random, file > 0 && seed > 1));
        }
        assertSameOutcomeInSplits(random, onBadRecord);
    }

    private void assertSameOutcomeInSplits(Random random, String onBadRecord) throws IOException {
        Outcome expected = runLoad("onBadRecord: " + onBadRecord);
        assertThat(expected.rows).isNotEmpty();
        assertThat(expected.checksums).isNotEmpty();

        for (int parallelism : List.of(1, 2, 8)) {
            context.setParallelism(parallelism);
            context.setMaxSplitBytes(200 + random.nextInt(2000));
            assertThat(runLoad("onBadRecord: " + onBadRecord))
                    .as("parallelism %d", parallelism)
                    .isEqualTo(expected);
        }
    }

    /** Some values contain the sync marker, so that splits guess a wrong start, and some blocks are longer than a split. */
    @ParameterizedTest
    @CsvSource({"1, Fail, null", "2, Skip, null", "3, Skip, snappy", "4, Fail, deflate"})
    void matchesOneSequentialReadOfAvro(long seed, String onBadRecord, String codec) throws IOException {
        Random random = new Random(seed);
        Schema schema = new Schema.Parser().parse("""
        {"type": "record", "name": "r", "fields": [{"name": "note", "type": "string"},
         {"name": "time", "type": {"type": "int", "logicalType": "time-millis"}}]}""");
        String marker = "0123456789abcdef";
        for (int file = 0; file < 2; file++) {
            try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
                writer.setCodec(CodecFactory.fromString(codec));
                writer.create(
                        schema, Files.newOutputStream(resolveInputPath(file + ".avro")), marker.getBytes(US_ASCII));
                for (int row = 0; row < 600; row++) {
                    GenericRecord record = new GenericData.Record(schema);
                    record.put("note", random.nextInt(40) == 0 ? marker : "text " + random.nextLong());
                    record.put("time", file > 0 && row % 250 == 249 ? -1 : row);
                    writer.append(record);
                    if (random.nextInt(25) == 0) {
                        writer.sync();
                    }
                }
            }
        }
        assertSameOutcomeInSplits(random, onBadRecord);
    }

    /** The quoted notes contain lines that look like records, so that some splits guess a wrong start. */
    private static String generateCsv(Random random, boolean hasBadRecords) {
        StringBuilder csv = new StringBuilder("id,amount,note\n");
        for (int id = 1; id <= 600; id++) {
            csv.append(
                    switch (random.nextInt(150)) {
                        case 0 -> "\n";
                        case 1 -> hasBadRecords ? id + ",1,too,many\n" : "";
                        case 2, 3, 4 -> id + ",1,\"" + "7,x,inside\n".repeat(random.nextInt(60)) + "\"\n";
                        default -> "%d,%d,text %d\n".formatted(id, random.nextInt(1000), random.nextInt());
                    });
        }
        return csv.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            y | ''
            X | ''
            y | columns: [{name: id, type: int64}], undeclaredColumns: Collect
            """)
    void matchesOneSequentialReadOfJsonWithLateKeys(String lastKey, String streamFields) throws IOException {
        String filler = "{\"id\":0}\n".repeat(35_000);
        writeFile(
                "a.jsonl",
                filler + "{}\n{\"id\":1,\"x\":1}\n" + filler
                        + "{}\n{\"id\":\n{\"%s\":2}\n{\"x\":3,\"y\":4}".formatted(lastKey));
        Outcome expected = runLoad(streamFields, "onBadRecord: Skip");
        assertThat(expected.rows).hasSize(70_003);
        assertThat(expected.report).contains("skipped 2 empty objects", "a.jsonl, line 70004");

        context.setParallelism(2);
        context.setMaxSplitBytes(50_000);
        assertThat(runLoad(streamFields, "onBadRecord: Skip")).isEqualTo(expected);
    }

    @Test
    void rejectsFooterOfFileWithFewVeryLongRows() throws IOException {
        // The fifth split would start just before the fifth row.
        writeFile(
                "a.csv",
                IntStream.rangeClosed(1, 5)
                        .mapToObj(id -> "c%d,%d0,%s\n".formatted(id, id, "x".repeat(id < 5 ? 301_000 : 300_000)))
                        .collect(joining("", "code,amount,note\n", ",150,\n")));
        context.setMaxSplitBytes(310_000);

        // With declared types, no sequential inference reads the file first.
        assertThat(runLoad(
                                "columns: [{name: code, type: string}, {name: amount, type: int64}, {name: note, type: string}]",
                                "")
                        .report)
                .contains("line 7: the last row looks like a total");
    }

    @Test
    void infersTypesFromAllSplitsAndNamesTheRealLine() throws IOException {
        writeFile(
                "a.csv",
                TableDestinationTestBase.generateNumberedCsv("id,code,amount,late", 200_000, ",1,2,")
                        + "200001,x,2.5,true\n");
        context.setMaxSplitBytes(300_000);

        Outcome outcome = runLoad("");

        assertThat(outcome.rows)
                .hasSize(200_001)
                .startsWith("{\"id\":1,\"code\":\"1\",\"amount\":2.0,\"late\":null}")
                .endsWith("{\"id\":200001,\"code\":\"x\",\"amount\":2.5,\"late\":true}");
        assertThat(outcome.report).contains("the column 'code' is text, because 'x' in", "a.csv, line 200002");
    }

    @Test
    void namesRealLineOfJsonInInferenceWarning() throws IOException {
        writeFile("a.jsonl", "{\"code\":1}\n".repeat(200_000) + "{\"code\":\"x\"}\n");
        context.setMaxSplitBytes(300_000);

        assertThat(runLoad("").report).contains("the column 'code' is text, because 'x' in", "a.jsonl, line 200001");
    }

    @ParameterizedTest
    @CsvSource({"16, 1", "17, 17"})
    void commitsLargeFirstLoadGroupByGroup(int fileCount, int expectedCommitCount) throws IOException {
        for (int file = 0; file < fileCount; file++) {
            writeFile(file + ".csv", "id\n" + file + "\n");
        }
        context.setMaxGroupBytes(1);

        assertThat(runLoad("").rows).hasSize(fileCount);
        assertThat(listOutputFiles(".commit.jsonl")).hasSize(expectedCommitCount);
    }

    private Path resolveInputPath(String name) throws IOException {
        Path file = tempDirectory.resolve("in").resolve(name);
        Files.createDirectories(file.getParent());
        return file;
    }

    private void writeFile(String name, String content) throws IOException {
        new TestDirectory(tempDirectory).write("in/" + name, content);
    }

    private Outcome runLoad(String syncFields) throws IOException {
        return runLoad("", syncFields);
    }

    private Outcome runLoad(String streamFields, String syncFields) throws IOException {
        FileUtils.deleteDirectory(tempDirectory.resolve("out").toFile());
        Path manifests = Files.writeString(
                tempDirectory.resolve("manifests.yaml"),
                Manifests.formatLocalConnection("source", tempDirectory.resolve("in"))
                        + Manifests.formatLocalConnection("target", tempDirectory.resolve("out"))
                        + Manifests.formatStream("t", "source", "files: {path: '**'}, " + streamFields)
                        + """
                ---
                apiVersion: lakeferry.dev/v1alpha1
                kind: Sync
                metadata: {name: t}
                spec:
                  mode: Append
                  streams: [{name: t}]
                  destination: {connectionRef: {name: target}, files: {path: ., format: jsonl}}
                  %s
                """.formatted(syncFields));
        CliResult result = CliResult.run("run", "-f", manifests, "-o", "json");
        List<String> rows = new ArrayList<>();
        List<String> checksums = new ArrayList<>();
        for (Path file : listOutputFiles(".jsonl")) {
            if (file.toString().contains("_lakeferry")) {
                CHECKSUM.matcher(Files.readString(file)).results().forEach(match -> checksums.add(match.group()));
            } else {
                rows.addAll(Files.readAllLines(file));
            }
        }
        return new Outcome(result.status(), result.parseReport().streams().toString(), rows, checksums);
    }

    private List<Path> listOutputFiles(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(tempDirectory.resolve("out"))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
