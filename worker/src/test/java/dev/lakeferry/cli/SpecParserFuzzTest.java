package dev.lakeferry.cli;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.lakeferry.FuzzSeedCheck;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.sync.Schedule;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.PostgresUri;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.common.path.Glob;
import dev.lakeferry.common.type.DataType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Verifies that each spec parser returns a value or a configuration error for any input. {@code ./dev fuzz} runs the
 * fuzz target.
 */
class SpecParserFuzzTest {
    private static final List<String> PREFIXES = List.of(
            "",
            "",
            "box/",
            "az://",
            "abfss://box@a.dfs.core.windows.net/",
            "postgresql://",
            "{load_id}",
            "struct<",
            "AccountName=a;",
            "* * * ");
    private static final List<String> FRAGMENTS = List.of(
            "* ** / . .. ? [ ] [! - { } , | # \\ : @ % %2 %41 & = ; < > ( ) \" ' a é 😀 0 7 99999999999 csv list< map< int32 decimal( {table_name} {ext} {YYYY} account_name= account_key= sas_token= sig= BlobEndpoint= http:// [::1] sslmode= \0 \n"
                    .split(" "));

    private static final ConnectionSpec ANY_ACCOUNT = parseAzureSpec("{}");
    private static final ConnectionSpec NAMED_ACCOUNT = parseAzureSpec("{\"accountName\":\"acme\"}");

    private static ConnectionSpec parseAzureSpec(String fields) {
        return Json.read("{\"azure\":%s,\"secretRef\":{\"name\":\"s\"}}".formatted(fields), ConnectionSpec.class);
    }

    @Test
    void parsesOrRejectsRandomSyntaxFragments() {
        runTrials(1, 20_000, random -> {
            runAllParsers(PREFIXES.get(random.nextInt(PREFIXES.size()))
                    + random.ints(random.nextInt(9), 0, FRAGMENTS.size())
                            .mapToObj(FRAGMENTS::get)
                            .collect(joining(random.nextInt(9) == 0 ? " " : "")));
        });
    }

    /** The last byte of an input selects the prefix. A line feed selects none. */
    @Timeout(20)
    @ExtendWith(FuzzSeedCheck.class)
    @FuzzTest(maxDuration = "10m")
    void parsesOrRejectsAnyText(FuzzedDataProvider data) {
        runAllParsers(data.pickValue(PREFIXES) + data.consumeRemainingAsString());
    }

    private static void runAllParsers(String text) {
        List<Runnable> parsers = List.of(
                () -> matchScopes(FileSelection.parseContainerPath(text), text),
                () -> matchScopes(FileSelection.parseLocalPath(text), text),
                () -> assertThat(text.isEmpty() || Glob.parse(Glob.escape(text)).matches(text))
                        .as("matches itself when escaped")
                        .isTrue(),
                () -> assertThat(DataType.parse(DataType.parse(text).toString()))
                        .isEqualTo(DataType.parse(text)),
                () -> assertValidFileName(FileNameTemplate.parse(text)),
                () -> Schedule.parse(text, ZoneOffset.UTC).findNextExecution(Instant.EPOCH),
                () -> PostgresUri.parse(text).getComponents(),
                () -> resolveCredential("uri", text),
                () -> resolveCredential("connection_string", text),
                () -> resolveCredential("sas_token", text));
        for (Runnable parser : parsers) {
            Throwable thrown = catchThrowable(parser::run);
            if (thrown != null && !(thrown instanceof Failure.Misconfigured)) {
                throw new AssertionError("Parser %d failed on: %s".formatted(parsers.indexOf(parser), text), thrown);
            }
        }
    }

    private static void matchScopes(FileSelection selection, String path) {
        selection.computeScopes().forEach(scope -> selection.matches(scope, path));
    }

    private static void assertValidFileName(FileNameTemplate layout) {
        FileNameTemplate.TableInfo table = new FileNameTemplate.TableInfo(null, "t", "s", "csv");
        String path = layout.formatPath(table, new FileNameTemplate.CommitInfo(Instant.EPOCH, new UUID(1, 2)), 3);
        assertThat(path.split("/", -1)).doesNotContain("..", "");
        assertThat(layout.createPathPattern(table).matcher(path).matches())
                .as("the path matches its own pattern")
                .isTrue();
    }

    private static void resolveCredential(String key, String value) {
        ResolvedConnection.resolve(
                key.equals("sas_token") ? NAMED_ACCOUNT : ANY_ACCOUNT,
                Credentials.select(ANY_ACCOUNT, Map.of(key, value)));
    }
}
