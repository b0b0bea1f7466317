package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Generates seeded random PostgreSQL tables with every common type and its edge-case values. */
final class RandomTables {
    /** A PostgreSQL type, its DuckDB equivalent, a random value generator and edge-case literals. */
    record TypeSpec(String type, String duckDbType, Function<Random, String> random, List<String> edgeCases) {}

    private static final List<String> TEXT_EDGE_CASES = List.of(
            "",
            " ",
            " padded ",
            "007",
            "NA",
            "a,b",
            "a;b",
            "say \"hi\"",
            "it's",
            "two\nlines\r\n",
            "\\.",
            "\\N",
            "東京 😀",
            "=1+1",
            "null",
            "\t");

    static final List<TypeSpec> TYPE_SPECS = List.of(
            createTypeSpec("boolean", "BOOLEAN", Random::nextBoolean),
            createTypeSpec("smallint", "INTEGER", random -> (short) random.nextInt(), "-32768"),
            createTypeSpec("integer", "INTEGER", Random::nextInt, "-2147483648", "2147483647"),
            createTypeSpec("bigint", "BIGINT", Random::nextLong, "-9223372036854775808", "9223372036854775807"),
            createTypeSpec(
                    "real",
                    "FLOAT",
                    random -> Float.intBitsToFloat(random.nextInt(0x7f000000)),
                    "NaN",
                    "-Infinity",
                    "-0",
                    "0.1"),
            createTypeSpec(
                    "double precision",
                    "DOUBLE",
                    random -> random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30)),
                    "NaN",
                    "Infinity",
                    "-0",
                    "5e-324"),
            createTypeSpec("numeric(3,0)", "DECIMAL(3,0)", random -> random.nextInt(-999, 1000), "125"),
            createTypeSpec(
                    "numeric(18,4)",
                    "DECIMAL(18,4)",
                    random -> generateDecimal(random, 59, 4),
                    "99999999999999.9999",
                    "-0.0001"),
            createTypeSpec(
                    "numeric(38,10)",
                    "DECIMAL(38,10)",
                    random -> generateDecimal(random, 126, 10),
                    "0",
                    "-9999999999999999999999999999.9999999999"),
            createTypeSpec(
                    "numeric",
                    "VARCHAR",
                    random -> generateDecimal(random, 200, random.nextInt(30)),
                    "NaN",
                    "Infinity",
                    "-Infinity",
                    "1.50",
                    "10000",
                    "0.000"),
            new TypeSpec("text", "VARCHAR", random -> "word " + random.nextInt(20), TEXT_EDGE_CASES),
            createTypeSpec("char(4)", "VARCHAR", random -> "c" + random.nextInt(9)),
            createTypeSpec("bytea", "BLOB", random -> "\\x" + HexFormat.of().toHexDigits(random.nextLong()), "\\x00"),
            createTypeSpec(
                    "date",
                    "DATE",
                    random -> LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000)),
                    "infinity",
                    "-infinity",
                    "0044-03-15 BC",
                    "12345-06-07"),
            createTypeSpec(
                    "time",
                    "TIME",
                    random -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000),
                    "00:00",
                    "24:00"),
            createTypeSpec(
                    "timestamp",
                    "TIMESTAMP",
                    random -> generateInstant(random).toString().replace("Z", ""),
                    "infinity",
                    "-infinity",
                    "0001-01-01 00:00 BC",
                    "2024-03-31 02:30"),
            createTypeSpec(
                    "timestamptz",
                    "TIMESTAMPTZ",
                    RandomTables::generateInstant,
                    "infinity",
                    "-infinity",
                    "20000-01-01 00:00+00"),
            createTypeSpec("uuid", "UUID", random -> new UUID(random.nextLong(), random.nextLong())),
            createTypeSpec(
                    "jsonb",
                    "JSON",
                    random -> "{\"n\": %d, \"s\": \"a b\"}".formatted(random.nextInt()),
                    "[]",
                    "\"text\"",
                    "1.10",
                    "{\"k\": [null, \"\\\" \\\\\"]}"),
            createTypeSpec(
                    "interval",
                    "VARCHAR",
                    random -> "%d months %d days %d microseconds"
                            .formatted(random.nextInt(-99, 99), random.nextInt(-99, 99), random.nextInt()),
                    "0"),
            createTypeSpec("mood", "VARCHAR", random -> random.nextBoolean() ? "fine" : "so, so"),
            createTypeSpec("inet", "VARCHAR", random -> "10.0.0." + random.nextInt(256), "::1", "10.0.0.0/8"),
            createTypeSpec("int4range", "VARCHAR", random -> "[1,%d)".formatted(random.nextInt(2, 99)), "empty"),
            createTypeSpec(
                    "integer[]",
                    "INTEGER[]",
                    random -> "{%d,%d}".formatted(random.nextInt(), random.nextInt()),
                    "{}",
                    "{NULL}",
                    "{1,NULL,3}"),
            createTypeSpec(
                    "text[]",
                    "VARCHAR[]",
                    random -> "{a,b" + random.nextInt(9) + "}",
                    "{\"\",NULL,\"NULL\",\"a,\\\"b\"}"),
            createTypeSpec("mood[]", "VARCHAR[]", _ -> "{fine,\"so, so\"}"),
            createTypeSpec(
                    "numeric(5,2)[]", "DECIMAL(5,2)[]", random -> "{%s}".formatted(generateDecimal(random, 16, 2))),
            createTypeSpec(
                    "timestamptz[]",
                    "TIMESTAMPTZ[]",
                    random -> "{%s}".formatted(generateInstant(random)),
                    "{infinity}"));

    private RandomTables() {}

    private static TypeSpec createTypeSpec(
            String type, String duckDbType, Function<Random, Object> random, String... edgeCases) {
        return new TypeSpec(type, duckDbType, random.andThen(Object::toString), List.of(edgeCases));
    }

    private static String generateDecimal(Random random, int bits, int scale) {
        BigDecimal value = new BigDecimal(new BigInteger(random.nextInt(bits + 1), random), scale);
        return (random.nextBoolean() ? value : value.negate()).toPlainString();
    }

    private static Instant generateInstant(Random random) {
        return Instant.EPOCH.plus(random.nextLong(-1L << 55, 1L << 56), ChronoUnit.MICROS);
    }

    /**
     * Creates the table {@code t} with an id column and one column per type in random order, and returns the types in
     * that order.
     */
    static List<TypeSpec> createTable(long seed, Consumer<String> execute) {
        Random random = new Random(seed);
        List<TypeSpec> typeSpecs = new ArrayList<>(TYPE_SPECS);
        Collections.shuffle(typeSpecs, random);
        execute.accept("CREATE TYPE mood AS ENUM ('fine', 'so, so'); CREATE TABLE t (id integer, %s)"
                .formatted(typeSpecs.stream()
                        .map(typeSpec -> "\"%s\" %1$s".formatted(typeSpec.type))
                        .collect(joining(", "))));
        execute.accept(IntStream.range(0, random.nextInt(50, 400))
                .mapToObj(id -> typeSpecs.stream()
                        .map(typeSpec -> generateLiteral(typeSpec, id, random))
                        .collect(joining(", ", "(" + id + ", ", ")")))
                .collect(joining(", ", "INSERT INTO t VALUES ", "")));
        return typeSpecs;
    }

    private static String generateLiteral(TypeSpec typeSpec, int id, Random random) {
        if (id >= typeSpec.edgeCases.size() && random.nextInt(5) == 0) {
            return "NULL";
        }
        return "'"
                + (id < typeSpec.edgeCases.size() ? typeSpec.edgeCases.get(id) : typeSpec.random.apply(random))
                        .replace("'", "''")
                + "'";
    }
}
