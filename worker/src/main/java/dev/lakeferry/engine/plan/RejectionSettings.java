package dev.lakeferry.engine.plan;

import dev.lakeferry.common.Digests;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.List;
import java.util.Map;

/**
 * Computes the {@code settings} digest that is stored with a rejected file. The file is retried when the digest
 * changes, so its input is listed explicitly here and depends on no Java name or error message.
 */
final class RejectionSettings {
    private RejectionSettings() {}

    static String computeDigest(String policySettings, List<Column> columns, ColumnCatalog catalog) {
        return Digests.computeJsonDigest(List.of(
                policySettings,
                columns.stream().map(column -> describeColumn(column, catalog)).toList()));
    }

    /** Lists the properties of a column that decide whether it accepts a value. */
    private static List<?> describeColumn(Column column, ColumnCatalog catalog) {
        return List.of(
                column.name(),
                column.type().toString(),
                column.typeSource() == Column.TypeSource.DECLARED,
                column.constraints().stream()
                        .map(RejectionSettings::describeConstraint)
                        .toList(),
                // A file with ambiguous dates becomes readable once other files have settled the date order.
                catalog.findColumn(column.name()).map(StoredColumn::hints).orElse(Map.of()));
    }

    private static List<?> describeConstraint(Constraint constraint) {
        return switch (constraint) {
            case Constraint.NotNull _ -> List.of("notNull");
            case Constraint.Finite _ -> List.of("finite");
            case Constraint.FiniteTime _ -> List.of("finiteTime");
            case Constraint.NotEmpty _ -> List.of("notEmpty");
            case Constraint.NoNullElements _ -> List.of("noNullElements");
            case Constraint.RequiredField field -> List.of("requiredField", field.index());
            case Constraint.IntegerRange range -> List.of("integerRange", range.min(), range.max());
            case Constraint.MaxLength limit -> List.of("maxLength", limit.characters());
            case Constraint.MaxBytes limit -> List.of("maxBytes", limit.bytes());
            case Constraint.OneOf oneOf ->
                List.of("oneOf", oneOf.labels().stream().sorted().toList());
            case Constraint.Unsigned unsigned -> List.of("unsigned", unsigned.bits());
            case Constraint.MicrosecondsInText _ -> List.of("microsecondsInText");
            case Constraint.YearFirstInText _ -> List.of("yearFirstInText");
            case Constraint.TimeResolution resolution -> List.of("timeResolution", resolution.micros());
            case Constraint.NoNul _ -> List.of("noNul");
            case Constraint.NoNulInJson _ -> List.of("noNulInJson");
            case Constraint.PairedSurrogatesInJson _ -> List.of("pairedSurrogatesInJson");
            case Constraint.OnElements nested -> List.of("onElements", describeConstraint(nested.elementConstraint()));
            case Constraint.OnField nested ->
                List.of("onField", nested.index(), describeConstraint(nested.fieldConstraint()));
            case Constraint.UnsupportedType type -> List.of("unsupportedType", type.typeName());
            case Constraint.AllBlank _ -> List.of("blankSoFar");
        };
    }
}
