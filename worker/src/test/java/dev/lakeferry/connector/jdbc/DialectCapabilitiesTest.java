package dev.lakeferry.connector.jdbc;

import static dev.lakeferry.connector.jdbc.dialect.DialectCapabilities.UNLIMITED;
import static dev.lakeferry.connector.jdbc.dialect.LedgerStatements.PARAMETERS_PER_ENTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lakeferry.connector.jdbc.dialect.DialectCapabilities;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class DialectCapabilitiesTest {
    @Test
    void limitsLedgerUpsertToMaxParameterCount() {
        List<Integer> entries = IntStream.range(0, 400).boxed().toList();
        LedgerStatements statements = new LedgerStatements(SqlSyntax.STANDARD, "?");

        List<List<Integer>> chunks =
                new DialectCapabilities(true, true, 2100, UNLIMITED).splitIntoChunks(entries, PARAMETERS_PER_ENTRY);

        assertThat(chunks.stream().flatMap(List::stream)).containsExactlyElementsOf(entries);
        assertThat(chunks)
                .map(chunk ->
                        StringUtils.countMatches(statements.upsertEntries(new TableName("s", "t"), chunk.size()), '?'))
                .containsExactly(2100, 2100, 1400);
    }

    @Test
    void truncatesNamesToMaxIdentifierBytes() {
        DialectCapabilities capabilities = new DialectCapabilities(true, true, UNLIMITED, 16);
        String longestName = "é".repeat(8);

        assertThat(capabilities.toStorageName(longestName)).isEqualTo(longestName);
        assertThat(capabilities.toStorageName(longestName + "a"))
                .matches("ééé_\\p{XDigit}{8}")
                .isNotEqualTo(capabilities.toStorageName(longestName + "b"));
    }

    @Test
    void rejectsDialectWithoutTransactionalDdl() {
        SqlDialect dialect = (SqlDialect) Proxy.newProxyInstance(
                SqlDialect.class.getClassLoader(),
                new Class<?>[] {SqlDialect.class},
                (_, _, _) -> new DialectCapabilities(false, true, UNLIMITED, UNLIMITED));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new SqlDatabase(dialect))
                .withMessageContaining("hasTransactionalDdl");
    }
}
