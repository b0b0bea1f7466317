package dev.lakeferry.io.sort;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.io.ByteArrayBuilder;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExternalSorterTest {
    /** More records than one run takes, and one that is larger than any buffer. */
    @Test
    void sortsAcrossRunsAndKeepsTheOrderOfEqualKeys() {
        long[] keys = new Random(1)
                .longs(2_200_000, 0, 1000)
                .map(key -> key << (ExternalSorter.KEY_BITS - 10))
                .toArray();
        try (ExternalSorter sorter = new ExternalSorter(WORKER_CONTEXT)) {
            for (int i = 0; i < keys.length; i++) {
                ByteArrayBuilder record = new ByteArrayBuilder(0);
                record.writeNumber(i, Integer.BYTES);
                record.reserve(i == 7 ? 1 << 20 : i % 5);
                sorter.add(keys[i], record);
            }
            ExternalSorter.Cursor cursor = sorter.openCursor();
            IntStream.range(0, keys.length)
                    .boxed()
                    .sorted(Comparator.comparingLong(i -> keys[i]))
                    .forEach(i -> {
                        long key = cursor.peekKey();
                        ByteBuffer record = cursor.next();
                        if (key != keys[i]
                                || record.getInt() != i
                                || record.remaining() != (i == 7 ? 1 << 20 : i % 5)) {
                            throw new AssertionError("record " + i + " is out of place");
                        }
                    });
            assertThat(cursor.hasNext()).isFalse();
        }
    }
}
