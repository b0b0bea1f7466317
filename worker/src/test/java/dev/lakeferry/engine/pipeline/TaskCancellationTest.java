package dev.lakeferry.engine.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.memory.InMemoryDestination;
import dev.lakeferry.connector.memory.InMemoryRangeSource;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.TestSync;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitSequence;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class TaskCancellationTest {
    private final AtomicInteger readCount = new AtomicInteger();

    @Test
    void stopsReadingAfterWriteFailureEvenIfReaderClearsInterruptFlag() {
        InMemoryRangeSource table = new InMemoryRangeSource("id");
        table.insertRows("1", "2", "3", "4");
        InMemoryDestination destination = new InMemoryDestination();
        destination.createTable(List.of(), Column.of("id", Scalar.INT64));
        destination.rejectRows(_ -> true);

        new TestSync(decorateSource(table), destination).run().assertFailed(ErrorCode.ROWS_REJECTED);

        assertThat(readCount).hasValueBetween(1, 2);
    }

    /** Returns a source with one split for each item, whose second read blocks until it is interrupted. */
    private Source decorateSource(Source source) {
        return mapResults(Source.class, source, (method, result) -> switch (method) {
            case "planSplits" -> List.of(new Split.WholeItem(((Split) ((List<?>) result).getFirst()).item()));
            case "openSplits" ->
                mapResults(
                        SplitSequence.class,
                        (SplitSequence) result,
                        (_, value) -> value instanceof BatchReader reader ? decorateReader(reader) : value);
            default -> result;
        });
    }

    private BatchReader decorateReader(BatchReader reader) {
        return mapResults(BatchReader.class, reader, (method, result) -> {
            if (method.equals("read") && readCount.incrementAndGet() == 2) {
                try {
                    Thread.sleep(Duration.ofMinutes(1));
                } catch (InterruptedException e) {
                    // The interrupt flag stays cleared, as in a driver that ignores interrupts.
                }
            }
            return result;
        });
    }

    /** Returns a proxy that passes the name and the result of each call to {@code mapper}. */
    private static <T> T mapResults(Class<T> type, T delegate, BiFunction<String, Object, Object> mapper) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> mapper.apply(method.getName(), method.invoke(delegate, arguments))));
    }
}
