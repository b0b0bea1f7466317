package dev.lakeferry.data.json;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.data.vector.TokenVector;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Compares the scanner with Jackson as the reference parser. */
class JsonScannerTest {
    private static final List<String> SCALARS = List.of(
            "0",
            "-0.5",
            "12345678901234567890",
            "1E+3",
            "2e-1",
            "true",
            "false",
            "null",
            "\"\"",
            "\"é😀 and more than a word\"",
            "\"\\u00e9\\n\\\"\\/\"",
            "\"\\ud83d\\ude00\"");
    private static final List<String> LENIENT_SCALARS = List.of("'it\\'s \"'", "-007", "00.5", "\"\\q\"", "\"\t\"");
    private static final List<String> MUTATIONS =
            List.of("", ",", ":", "\"", "\\", "]", "}", "[", "{", "0", "-", ".", "e", "'", "\n", "/", "u", "\0", "x");
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES,
                    JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    private static final JsonFactory STRICT = new JsonFactory();

    @Test
    void acceptsOnlyStandardJsonAndPreservesTokens() {
        runTrials(1, 20_000, random -> {
            String validJson = "[" + generateValue(random, 3, false) + "]";
            int offset =
                    validJson.offsetByCodePoints(0, random.nextInt(1, validJson.codePointCount(0, validJson.length())));
            String text = validJson.substring(0, offset)
                    + pickRandom(random, MUTATIONS)
                    + validJson.substring(validJson.offsetByCodePoints(offset, random.nextInt(2)));
            assertThat(normalizeJson(text, Set.of())
                            .map(copy -> tokenize(STRICT, copy).orElseThrow()))
                    .as(text)
                    .isEqualTo(tokenize(STRICT, text));
        });
    }

    @Test
    void normalizesLenientSyntax() {
        runTrials(2, 5000, random -> {
            String text = "[" + generateValue(random, 3, true) + "]";
            assertThat(tokenize(
                            STRICT,
                            normalizeJson(text, EnumSet.allOf(JsonParserFeature.class))
                                    .orElseThrow()))
                    .as(text)
                    .isPresent()
                    .isEqualTo(tokenize(LENIENT, text));
        });
    }

    private static String generateValue(Random random, int depth, boolean lenient) {
        int kind = random.nextInt(depth == 0 ? 2 : 5);
        String space =
                pickRandom(random, lenient ? List.of("", " ", "/* ] */", "// }\n") : List.of("", "", " ", "\r\n\t"));
        if (kind < 2) {
            return space + pickRandom(random, lenient && kind == 0 ? LENIENT_SCALARS : SCALARS) + space;
        }
        String members = IntStream.range(0, random.nextInt(4))
                .mapToObj(i -> (kind == 2 ? "" : space + (lenient && i == 1 ? "bare" : "\"k\\t\"") + space + ":")
                        + generateValue(random, depth - 1, lenient))
                .collect(joining(","));
        String last = (lenient && !members.isEmpty() && random.nextBoolean() ? "," : "") + space;
        return kind == 2 ? "[" + members + last + "]" : "{" + members + last + "}";
    }

    private static String pickRandom(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Optional<String> normalizeJson(String text, Set<JsonParserFeature> features) {
        byte[] bytes = text.getBytes(UTF_8);
        JsonScanner scanner = new JsonScanner(features);
        scanner.reset(bytes, 0, bytes.length);
        TokenVector vector = new TokenVector(1);
        try {
            scanner.read(vector, 0);
            return scanner.isAtEnd() ? Optional.of(vector.getString(0)) : Optional.empty();
        } catch (JsonSyntaxException e) {
            return Optional.empty();
        }
    }

    /** Returns the tokens, or empty unless {@code text} is exactly one JSON value without unpaired surrogates. */
    private static Optional<List<String>> tokenize(JsonFactory factory, String text) {
        List<String> tokens = new ArrayList<>();
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), text)) {
            do {
                JsonToken token = parser.nextToken();
                tokens.add(token + " " + parser.getString());
            } while (!parser.streamReadContext().inRoot());
            return parser.nextToken() == null && tokens.stream().allMatch(UTF_8.newEncoder()::canEncode)
                    ? Optional.of(tokens)
                    : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }
}
