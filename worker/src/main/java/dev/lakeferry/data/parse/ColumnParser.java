package dev.lakeferry.data.parse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a column of text or JSON tokens into a scalar type. Both loading and inference use it, so they agree. */
public final class ColumnParser {
    private final BytesVector text;
    private final @Nullable TokenVector tokens;
    private final Vector output;
    private final LiteralMatcher nullLiterals;
    private final ValueParser stringParser;
    private final ValueParser literalParser;
    private final boolean isProvisional;
    private final boolean acceptsStrings;
    private final boolean acceptsEmptyText;
    /** The end of the current run of rows that have one parser and no NULL literal. */
    private int runEnd;

    private boolean isStringRun;

    public ColumnParser(
            BytesVector text,
            Vector output,
            Column column,
            ValueFormat valueFormat,
            Supplier<LocaleHints> localeHints) {
        this.text = text;
        this.tokens = text instanceof TokenVector json ? json : null;
        this.output = output;
        this.nullLiterals = valueFormat.literals().nullValues();
        ValueParser textParser = ValueParser.create(output, column, valueFormat, localeHints);
        this.stringParser = KeyParser.restrict(textParser, output, column, valueFormat);
        this.literalParser = tokens == null
                ? stringParser
                : KeyParser.restrict(
                        ValueParser.create(output, column, valueFormat.forJsonLiterals(), localeHints),
                        output,
                        column,
                        valueFormat);
        this.isProvisional = column.typeSource() == Column.TypeSource.PROVISIONAL;
        // JSON has native numbers and booleans, so "12" is a string. Dates can be written only as strings.
        this.acceptsStrings = !isProvisional || textParser instanceof TimeParser;
        this.acceptsEmptyText =
                !isProvisional && column.type() == DataType.Scalar.BINARY && !nullLiterals.matches(new byte[0], 0, 0);
    }

    /** Returns whether the text at {@code row} denotes NULL. */
    public boolean isMissing(int row) {
        if (text.isBlank(row)) {
            return tokens == null || !isProvisional || text.isNull(row);
        }
        return nullLiterals.matches(text.getBytes(), text.getStart(row), text.getEnd(row));
    }

    /**
     * Parses the rows from {@code from} on in a loop for the column's type, and returns the first row that needs {@link #parse}, or
     * {@code rowCount}. Successive calls must have ascending rows.
     */
    public int parseCanonicalRows(int from, int rowCount) {
        int row = from;
        while (row < rowCount) {
            if (row >= runEnd) {
                startRunInBulk(row, rowCount);
            }
            int runStart = row;
            if (!isStringRun) {
                row = literalParser.parseCanonicalInBulk(text, row, runEnd);
            } else if (acceptsStrings) {
                row = stringParser.parseCanonicalInBulk(text, row, runEnd);
            }
            if (row < runEnd || row == runStart) {
                break;
            }
        }
        return row;
    }

    private void startRunInBulk(int from, int rowCount) {
        isStringRun = tokens != null && tokens.isString(from);
        int row = tokens == null && nullLiterals.isEmpty() ? rowCount : from;
        while (row < rowCount && (text.isNull(row) || continuesRun(row))) {
            row++;
        }
        runEnd = row;
    }

    private boolean continuesRun(int row) {
        return (tokens == null || tokens.isString(row) == isStringRun)
                && !nullLiterals.matches(text.getBytes(), text.getStart(row), text.getEnd(row));
    }

    /** Parses the text at {@code row} into the output vector, and returns the result. */
    public ParseResult parse(int row) {
        if (text.isTrimmed(row) && nullLiterals.isEmpty() && (tokens == null || !tokens.isString(row))) {
            return literalParser.parse(text.getBytes(), text.getStart(row), text.getEnd(row), row);
        }
        if (acceptsEmptyText && !text.isNull(row) && text.getLength(row) == 0) {
            ((BytesVector) output).put(row, "");
            return ParseResult.SUCCESS;
        }
        if (isMissing(row)) {
            output.setNull(row);
            return ParseResult.SUCCESS;
        }
        if (tokens == null || !tokens.isString(row)) {
            return literalParser.parse(text, row);
        }
        return acceptsStrings && !text.isBlank(row) ? stringParser.parse(text, row) : ParseResult.IS_STRING;
    }
}
