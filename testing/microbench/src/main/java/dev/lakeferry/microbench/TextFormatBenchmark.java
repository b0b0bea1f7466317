package dev.lakeferry.microbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.io.ReadRange;
import java.io.ByteArrayInputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.dataformat.csv.CsvFactory;

/** Finds the text of every field of a CSV or JSONL file, without converting it. */
public class TextFormatBenchmark extends KernelBenchmark {
    @Param({"CSV", "JSONL"})
    public FileFormat format = FileFormat.CSV;

    private byte[] file = {};
    private FileDecoder decoder = SampleTable.createDecoder(format);
    private TokenStreamFactory jacksonFactory = new CsvFactory();

    @Setup
    public void createFile() {
        boolean isCsv = format == FileFormat.CSV;
        String header = isCsv ? String.join(",", SampleTable.SCHEMA.getColumnNames()) + "\n" : "";
        String rowFormat = isCsv
                ? "%s,%s,%s,%s,%s\n"
                : "{\"id\":%s,\"price\":%s,\"created\":\"%s\",\"country\":\"%s\",\"note\":\"%s\"}\n";
        file = SampleTable.generateRows().stream()
                .map(row -> rowFormat.formatted(row.toArray()))
                .collect(joining("", header, ""))
                .getBytes(UTF_8);
        decoder = SampleTable.createDecoder(format);
        jacksonFactory = isCsv ? new CsvFactory() : new JsonFactory();
    }

    @Benchmark
    public void readWithLakeferry(Blackhole blackhole) {
        SampleTable.consumeBatches(
                ((FileDecoder.Sequential) decoder)
                        .openReader(
                                SampleTable.createProperties(format),
                                new ByteArrayInputStream(file),
                                ReadOptions.ALL_COLUMNS,
                                ReadRange.ENTIRE_FILE),
                blackhole);
    }

    @Benchmark
    public void readWithJackson(Blackhole blackhole) {
        try (JsonParser parser = jacksonFactory.createParser(ObjectReadContext.empty(), file)) {
            while (parser.nextToken() != null) {
                if (parser.currentToken().isScalarValue()) {
                    blackhole.consume(parser.getStringCharacters());
                }
            }
        }
    }
}
