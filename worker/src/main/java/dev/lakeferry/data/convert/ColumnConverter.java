package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.ColumnParser;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Utf8;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.util.List;
import java.util.function.Supplier;

/**
 * Converts one column of a batch. If the types differ, each value is formatted as text and parsed as the target type,
 * so that only the parsers enforce lossless conversion. Not thread-safe.
 */
public final class ColumnConverter {
    private final ValueFormat valueFormat;
    private final Supplier<LocaleHints> localeHints;
    private final JsonWriter jsonWriter = new JsonWriter();

    public ColumnConverter(ValueFormat valueFormat, Supplier<LocaleHints> localeHints) {
        this.valueFormat = valueFormat;
        this.localeHints = localeHints;
    }

    /**
     * Converts the first {@code rowCount} values. {@code output} must be cleared, and may share memory with {@code from}
     * afterwards.
     */
    public void convert(
            Column source,
            Vector from,
            Column target,
            Vector output,
            int rowCount,
            ConversionErrorHandler errorHandler) {
        ConversionErrorHandler nullingHandler = (row, error) -> {
            output.setNull(row);
            errorHandler.handleError(row, error);
        };
        if (NestedColumnConverter.isApplicable(source.type(), target.type())) {
            new NestedColumnConverter(this, nullingHandler).convert(source, from, target, output, rowCount);
        } else if (source.isTyped()
                && !(from instanceof BytesVector)
                && TypeUnion.isCopyCompatible(target.type(), source.type())
                && (!from.hasSubMicrosecondValues() || valueFormat.hasOption(ValueFormat.Option.TRUNCATE_TIMESTAMPS))) {
            copyValues(from, output, rowCount);
        } else if (from instanceof BytesVector bytes
                && source.isTyped()
                && (target.type() == Scalar.STRING
                        || (target.type() == Scalar.BINARY && !isEncodedBinary(source, target)))) {
            ((BytesVector) output).shareValues(bytes, rowCount);
            if (target.type() == Scalar.STRING) {
                requireUtf8InBulk((BytesVector) output, rowCount, nullingHandler);
            }
        } else {
            convertText(
                    source,
                    toText(source, from, target.typeSource(), rowCount, nullingHandler),
                    target,
                    output,
                    rowCount,
                    nullingHandler);
        }
    }

    /** A typed string goes into a binary column as its UTF-8 bytes, unless {@code files.binaryEncoding} is set. */
    private boolean isEncodedBinary(Column source, Column target) {
        return source.type() == Scalar.STRING
                && target.typeSource() == Column.TypeSource.DECLARED
                && valueFormat.binaryEncoding() != null;
    }

    private static void copyValues(Vector from, Vector output, int rowCount) {
        switch (output) {
            case LongVector longs -> longs.copyFrom((LongVector) from, rowCount);
            case DoubleVector floats -> floats.copyFrom((DoubleVector) from, rowCount);
            case DecimalVector decimals -> decimals.copyFrom((DecimalVector) from, rowCount);
            default -> ((UuidVector) output).copyFrom((UuidVector) from, rowCount);
        }
    }

    /**
     * Returns the values as text. Strings and binary values are parsed like CSV fields if the target type is declared,
     * and otherwise become string tokens.
     */
    BytesVector toText(
            Column source,
            Vector from,
            Column.TypeSource targetTypeSource,
            int rowCount,
            ConversionErrorHandler errorHandler) {
        if (!source.isTyped()) {
            return (BytesVector) from;
        }
        BytesVector text;
        if (source.type() == Scalar.JSON || (holdsText(source) && targetTypeSource == Column.TypeSource.DECLARED)) {
            text = new BytesVector(rowCount);
            text.shareValues((BytesVector) from, rowCount);
        } else {
            text = jsonWriter.toTokensInBulk(source.type(), from, rowCount);
        }
        requireUtf8InBulk(text, rowCount, (row, error) -> {
            text.setNull(row);
            errorHandler.handleError(row, error);
        });
        return text;
    }

    public ValueFormat getValueFormat(Column source) {
        return source.isTyped() && !holdsText(source) ? valueFormat.toCanonical() : valueFormat;
    }

    private static boolean holdsText(Column source) {
        return source.type() == Scalar.STRING || source.type() == Scalar.BINARY;
    }

    private void convertText(
            Column source,
            BytesVector text,
            Column target,
            Vector output,
            int rowCount,
            ConversionErrorHandler errorHandler) {
        if (target.type() == Scalar.STRING) {
            ((BytesVector) output).shareValues(text, rowCount);
        } else if (target.type() instanceof DataType.Nested nested) {
            Vector tokenParts = new JsonSplitter(nested, rowCount, source.type() == Scalar.JSON)
                    .split(text, rowCount, valueFormat.literals().nullValues(), errorHandler);
            new NestedColumnConverter(this, errorHandler)
                    .convert(
                            new Column(
                                    source.name(),
                                    JsonSplitter.getTokenizedType(nested),
                                    Column.TypeSource.UNTYPED,
                                    List.of()),
                            tokenParts,
                            target,
                            output,
                            rowCount);
        } else if (target.type() == Scalar.JSON && text instanceof TokenVector tokens) {
            convertTokensToJsonInBulk(tokens, (BytesVector) output, rowCount);
        } else {
            ColumnParser parser = new ColumnParser(text, output, target, getValueFormat(source), localeHints);
            for (int row = parser.parseCanonicalRows(0, rowCount);
                    row < rowCount;
                    row = parser.parseCanonicalRows(row + 1, rowCount)) {
                ParseResult result = parser.parse(row);
                if (result != ParseResult.SUCCESS) {
                    errorHandler.handleError(
                            row,
                            new ConversionErrorHandler.ConversionError(text.getExcerpt(row), result, target.type()));
                }
            }
        }
    }

    private void convertTokensToJsonInBulk(TokenVector tokens, BytesVector output, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            if (tokens.isJsonNull(row)) {
                output.put(row, "null");
            } else if (tokens.isNull(row)) {
                output.setNull(row);
            } else if (tokens.isNested(row)) {
                output.put(row, tokens.getBytes(), tokens.getStart(row), tokens.getEnd(row));
            } else {
                jsonWriter.put(Scalar.JSON, tokens, row, output, row);
            }
        }
    }

    /** Text readers validate whole files. Binary formats specify UTF-8, but their writers do not validate it. */
    private static void requireUtf8InBulk(BytesVector text, int rowCount, ConversionErrorHandler errorHandler) {
        if (text.isValidUtf8SpanInBulk(rowCount)) {
            return;
        }
        for (int row = 0; row < rowCount; row++) {
            if (!text.isNull(row)
                    && Utf8.findFirstInvalidByte(text.getBytes(), text.getStart(row), text.getEnd(row)) >= 0) {
                errorHandler.handleError(
                        row,
                        new ConversionErrorHandler.ConversionError(
                                text.getExcerpt(row), ParseResult.NOT_UTF8, Scalar.STRING));
            }
        }
    }
}
