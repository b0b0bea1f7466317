package dev.lakeferry.microbench;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Vector;
import java.time.Instant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Parses one column of text. The libraries do not check that a value is unchanged. */
public class ValueParserBenchmark extends KernelBenchmark {
    @Param({"id", "price", "created"})
    public String columnName = "";

    private int column;
    private BytesVector text = new BytesVector(0);
    private Vector output = text;

    @Setup
    public void createColumn() {
        column = SampleTable.SCHEMA.getColumnNames().indexOf(columnName);
        text = SampleTable.createTextColumn(column);
        output = Vector.of(SampleTable.SCHEMA.getColumn(column), SampleTable.ROW_COUNT);
    }

    @Benchmark
    public Vector parseWithLakeferry() {
        SampleTable.convertColumn(text, column, output);
        return output;
    }

    @Benchmark
    public void parseWithLibrary(Blackhole blackhole) {
        for (int row = 0; row < SampleTable.ROW_COUNT; row++) {
            switch (column) {
                case 0 -> blackhole.consume(Long.parseLong(text.getString(row)));
                case 1 ->
                    blackhole.consume(
                            JavaDoubleParser.parseDouble(text.getBytes(), text.getStart(row), text.getLength(row)));
                default -> blackhole.consume(Instant.parse(text.getString(row)));
            }
        }
    }
}
