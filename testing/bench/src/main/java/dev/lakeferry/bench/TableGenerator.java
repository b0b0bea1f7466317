package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** A kind of table, with a seeded generator of its CSV. */
enum TableGenerator {
    ORDERS("id bigint, customer integer, sku text, quantity integer, price numeric(10,2), discount double precision, "
            + "paid boolean, ordered date, shipped timestamptz, country text, note text") {
        @Override
        List<Object> generateRow(long id, SplittableRandom random) {
            return List.of(
                    id,
                    random.nextInt(500_000),
                    "SKU-" + random.nextInt(100_000),
                    random.nextInt(1, 50),
                    BigDecimal.valueOf(random.nextInt(1_000_000), 2),
                    random.nextInt(1000) / 1000.0,
                    random.nextBoolean(),
                    LocalDate.ofEpochDay(random.nextInt(18_000, 21_000)),
                    random.nextInt(10) == 0 ? "" : Instant.ofEpochSecond(random.nextLong(1_600_000_000, 1_800_000_000)),
                    List.of("DE", "FR", "JP", "US", "BR").get(random.nextInt(5)),
                    generateWords(random, 5));
        }
    },
    NUMBERS("id bigint, sensor integer, x double precision, y double precision") {
        @Override
        List<Object> generateRow(long id, SplittableRandom random) {
            return List.of(id, random.nextInt(10_000), random.nextGaussian() * 100, random.nextDouble());
        }
    },
    TEXT("id bigint, author text, title text, body text") {
        @Override
        List<Object> generateRow(long id, SplittableRandom random) {
            return List.of(
                    id,
                    generateWords(random, 2),
                    "\"%s, %s\"".formatted(generateWords(random, 3), generateWords(random, 2)),
                    "\"%s \"\"%s\"\" 東京\n%s\""
                            .formatted(generateWords(random, 25), generateWords(random, 3), generateWords(random, 20)));
        }
    },
    NESTED("id bigint, kind text, seen timestamptz, payload json") {
        @Override
        List<Object> generateRow(long id, SplittableRandom random) {
            String payload = "{'user':{'id':%s,'name':'%s'},'tags':['%s','%s'],'score':%s}"
                    .formatted(
                            random.nextInt(100_000),
                            generateWords(random, 2),
                            generateWords(random, 1),
                            generateWords(random, 1),
                            random.nextInt(1000) / 10.0);
            return List.of(
                    id,
                    generateWords(random, 1),
                    Instant.ofEpochSecond(random.nextLong(1_600_000_000, 1_800_000_000)),
                    '"' + payload.replace("'", "\"\"") + '"');
        }
    },
    LONG_ROWS("id bigint, body text") {
        @Override
        List<Object> generateRow(long id, SplittableRandom random) {
            return List.of(id, id + generateWords(random, 20).repeat(10));
        }
    };

    private static final List<String> WORDS = List.of(("harbour ferry rope anchor lantern tide cargo island north quay "
                    + "sail deck chart buoy wharf mast keel gull reef café")
            .split(" "));

    private final String columns;

    TableGenerator(String columns) {
        this.columns = columns;
    }

    abstract List<Object> generateRow(long id, SplittableRandom random);

    static String generateWords(SplittableRandom random, int count) {
        return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(" "));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the column definitions in CREATE TABLE syntax. */
    String getColumnDefinitions() {
        return columns;
    }

    /** Returns the SQL type of each column, in column order. */
    Map<String, String> getColumnTypes() {
        Map<String, String> types = new LinkedHashMap<>();
        Arrays.stream(columns.split(", "))
                .map(column -> column.split(" ", 2))
                .forEach(column -> types.put(column[0], column[1]));
        return types;
    }

    static SplittableRandom createRandom() {
        return new SplittableRandom(1);
    }

    String formatHeader() {
        return String.join(",", getColumnTypes().keySet()) + "\n";
    }

    String generateLine(long id, SplittableRandom random) {
        return generateRow(id, random).stream().map(Object::toString).collect(joining(",", "", "\n"));
    }

    /** Writes whole rows until the file has about the given size, and returns how many. */
    long write(Path file, long bytes) throws IOException {
        SplittableRandom random = createRandom();
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(formatHeader());
            long rowCount = 0;
            for (long written = 0; written < bytes; ) {
                String line = generateLine(++rowCount, random);
                out.write(line);
                written += line.length();
            }
            return rowCount;
        }
    }
}
