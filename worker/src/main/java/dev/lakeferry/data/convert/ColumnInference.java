package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.TypeInference;
import dev.lakeferry.data.parse.TypeInference.Preference;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of one new column across files: from the files' types if they are compatible, and otherwise from the
 * values.
 */
public final class ColumnInference {
    /** Reading the values of typed files is slow, so it is done only if their types are insufficient. */
    public enum InferenceMode {
        TYPES,
        VALUES
    }

    private final TypeInference valueInference;
    private final InferenceMode mode;
    private Preference preference;
    private @Nullable DataType unionType;
    private boolean isUnionInvalid;
    private boolean hasContent;

    public ColumnInference(Preference preference, InferenceMode mode) {
        this(new TypeInference(preference), preference, mode);
    }

    private ColumnInference(TypeInference valueInference, Preference preference, InferenceMode mode) {
        this.valueInference = valueInference;
        this.preference = preference;
        this.mode = mode;
    }

    /** Registers a file's column, and returns whether its values must also be observed. */
    public boolean registerColumn(Column source, BatchReader.NameSource nameSource) {
        if (nameSource == BatchReader.NameSource.DIRECTORY) {
            valueInference.expectPadding();
        }
        hasContent |= !source.holdsTokens();
        if (!source.isTyped()) {
            return true;
        }
        DataType type = source.type();
        if (preference == Preference.TEXT
                && !(type instanceof DataType.Nested)
                && type != Scalar.JSON
                && type != Scalar.BINARY) {
            type = Scalar.STRING;
        } else if (preference == Preference.FLOAT
                && (type instanceof DataType.Decimal || type instanceof DataType.Numeric)) {
            preference = Preference.DECIMAL;
        }
        Optional<DataType> merged =
                (unionType == null ? Optional.of(type) : TypeUnion.of(unionType, type)).filter(TypeUnion::isPortable);
        isUnionInvalid |= merged.isEmpty();
        unionType = merged.orElse(type);
        return mode == InferenceMode.VALUES
                || (source.typeSource() == Column.TypeSource.PROVISIONAL && type != Scalar.STRING);
    }

    public void observe(
            Batch batch, int column, BatchReader reader, Supplier<LocaleHints> localeHints, ValueFormat valueFormat) {
        Column source = batch.getSchema().getColumn(column);
        Vector vector = batch.getVector(column);
        if (source.isTyped() && mode == InferenceMode.TYPES) {
            isUnionInvalid |=
                    vector.hasSubMicrosecondValues() && !valueFormat.hasOption(ValueFormat.Option.TRUNCATE_TIMESTAMPS);
            return;
        }
        ColumnConverter converter = new ColumnConverter(valueFormat, localeHints);
        BytesVector text =
                converter.toText(source, vector, Column.TypeSource.PROVISIONAL, batch.getRowCount(), (_, _) -> {});
        for (int row = 0; !hasContent && text instanceof TokenVector tokens && row < batch.getRowCount(); row++) {
            hasContent = !tokens.isNullOrEmptyContainer(row);
        }
        valueInference.observe(
                text,
                batch.getRowCount(),
                converter.getValueFormat(source),
                localeHints,
                row -> reader.getSourceProperties()
                        .getLocation(batch.getSourcePosition(row))
                        .toString());
    }

    /** Returns an inference that can {@link #observe} later batches of the same file on another thread. */
    public ColumnInference fork() {
        return new ColumnInference(valueInference.fork(), preference, mode);
    }

    public boolean canMerge(ColumnInference fork) {
        return valueInference.canMerge(fork.valueInference);
    }

    public void merge(ColumnInference fork) {
        valueInference.merge(fork.valueInference);
        isUnionInvalid |= fork.isUnionInvalid;
        hasContent |= fork.hasContent;
    }

    /** Returns whether the files must be read again in the mode {@link InferenceMode#VALUES}. */
    public boolean needsValues() {
        return mode == InferenceMode.TYPES && unionType != null && (isUnionInvalid || valueInference.hasValues());
    }

    /** Returns whether the column has occurred only as a JSON key with null, an empty array or an empty object. */
    public boolean hasOnlyEmptyTokens() {
        return !hasContent;
    }

    /** Returns whether a file has given the column a type or a value. */
    public boolean hasEvidence() {
        return unionType != null || valueInference.hasValues();
    }

    public Column createColumn(String name) {
        if (unionType != null && mode == InferenceMode.TYPES) {
            return new Column(name, unionType, Column.TypeSource.PROVISIONAL, List.of());
        }
        List<Constraint> assumptions = valueInference.hasValues() ? List.of() : List.of(new Constraint.AllBlank());
        return new Column(name, valueInference.inferType(preference), Column.TypeSource.PROVISIONAL, assumptions);
    }

    public Optional<TypeInference.RejectedCandidate> findRejectedCandidate() {
        return valueInference.findRejectedCandidate();
    }
}
