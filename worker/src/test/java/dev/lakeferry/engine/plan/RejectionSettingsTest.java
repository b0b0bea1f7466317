package dev.lakeferry.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Digests;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RejectionSettingsTest {
    /** A change to this text retries every rejected file once. */
    @Test
    void digestsExplicitColumnProperties() {
        List<Column> columns = List.of(
                Column.of("id", DataType.Scalar.INT64).withTypeSource(Column.TypeSource.INFERRED),
                Column.of("code", DataType.Scalar.STRING)
                        .withAddedConstraints(
                                List.of(new Constraint.NotNull("any message"), new Constraint.MaxLength(3))));

        ColumnCatalog catalog = new ColumnCatalog(List.of(new StoredColumn(
                "id", null, null, null, true, false, false, Map.of("stream", List.of("day-first /")))));

        assertThat(RejectionSettings.computeDigest("policy", columns, catalog))
                .isEqualTo(Digests.computeHexDigest("""
                ["policy",[["id","int64",false,[],{"stream":["day-first /"]}],["code","string",true,[["notNull"],["maxLength",3]],{}]]]""", 16));
    }
}
