package dev.lakeferry.protocol;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.common.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanonicalSpecTest {
    /** {@code stream.table} in a hypothetical release that reorders, renames and adds components. */
    public record LaterTableSpec(
            List<String> tags,
            Retry retry,
            @JsonProperty("name") String tableName,
            @Nullable String schema,
            boolean archive) {
        public LaterTableSpec {
            tags = requireNonNullElse(tags, List.of());
            retry = requireNonNullElse(retry, new Retry(null, null));
        }
    }

    public record Retry(@Nullable Integer limit, @Nullable String backoff) {
        public Retry {
            limit = requireNonNullElse(limit, 3);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"name":"t","schema":"s"}                                 | {"schema":"s","name":"t"}
            {"name":"t","tags":[],"retry":{"limit":3},"archive":false} | {"name":"t"}
            {"name":"t","tags":["a"],"archive":true}                  | {"name":"t","archive":true,"tags":["a"]}
            {"name":"t","retry":{"backoff":"1s"}}                     | {"name":"t","retry":{"backoff":"1s"}}
            {"name":"t","retry":{"limit":0}}                          | {"name":"t","retry":{"limit":0}}
            """)
    void includesLaterFieldsOnlyIfTheyDifferFromDefaults(String manifest, String expected) {
        LaterTableSpec spec = Json.read(manifest, LaterTableSpec.class);

        assertThat(Json.write(CanonicalSpec.canonicalize(spec, "stream.table"))).isEqualTo(expected);
    }
}
