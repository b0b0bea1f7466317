package dev.lakeferry.io.temp;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SpillableSortedMapTest {
    @Test
    void matchesTreeMapAfterSpillingToDisk() {
        Map<String, String> expected = new TreeMap<>();
        Random random = new Random(1);
        try (SpillableSortedMap map = new SpillableSortedMap(WORKER_CONTEXT.tempStorage())) {
            for (int i = 0; i < 60_000; i++) {
                String key = "key " + random.nextInt(50_000);
                if (i % 10 == 0) {
                    map.remove(key);
                    expected.remove(key);
                } else {
                    map.put(key, "é".repeat(200) + i);
                    expected.put(key, "é".repeat(200) + i);
                }
            }
            List<Map.Entry<String, String>> entries = new ArrayList<>();
            map.getEntries().forEach(entries::add);
            assertThat(entries).isEqualTo(List.copyOf(expected.entrySet()));
            assertThat(map.get(entries.getLast().getKey()))
                    .isEqualTo(entries.getLast().getValue());
        }
    }
}
