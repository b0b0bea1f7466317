package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.connector.memory.InMemoryDestination;
import dev.lakeferry.connector.memory.InMemoryFileSource;
import dev.lakeferry.connector.memory.InMemoryRangeSource;
import dev.lakeferry.engine.TestSync;
import java.util.List;
import java.util.stream.IntStream;

/** Provides two Syncs into one in-memory destination: one from files, and one from a table with the key {@code id}. */
abstract class PolicyTestBase {
    final InMemoryDestination destination = new InMemoryDestination();
    final InMemoryFileSource files = new InMemoryFileSource();
    final TestSync fileSync = new TestSync(files, destination);
    final InMemoryRangeSource table = new InMemoryRangeSource("id,value", "id");
    final TestSync tableSync = new TestSync(table, destination);

    /** Creates the destination table by loading {@code lines} as {@code a.csv}. */
    final void loadFirstFile(String... lines) {
        files.putFile("a.csv", lines);
        fileSync.run().assertSucceeded();
    }

    /** Writes a file with one row for each {@code id} from {@code start} up to, but excluding, {@code end}. */
    final void putNumberedFiles(int start, int end) {
        IntStream.range(start, end).forEach(id -> files.putFile("%04d.csv".formatted(id), "id", Integer.toString(id)));
    }

    static List<String> formatNumbers(int start, int end) {
        return IntStream.range(start, end).mapToObj(Integer::toString).toList();
    }

    final void assertRows(String... expectedRows) {
        assertThat(destination.getRows()).containsExactly(expectedRows);
    }
}
