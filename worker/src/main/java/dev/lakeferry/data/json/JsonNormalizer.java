package dev.lakeferry.data.json;

import dev.lakeferry.data.vector.BytesVector;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * Copies an object or array during scanning, in standard syntax and without whitespace. An unchanged value is copied as
 * one range.
 */
final class JsonNormalizer {
    private static final byte[] QUOTE = {'"'};

    private final byte[] source;
    private final BytesVector output;
    private final int row;
    private int copiedUpTo;

    JsonNormalizer(byte[] source, int start, BytesVector output, int row) {
        this.source = source;
        this.output = output;
        this.row = row;
        this.copiedUpTo = start;
        output.beginValue(row);
    }

    void omitRange(int from, int to) {
        output.append(source, copiedUpTo, from);
        copiedUpTo = to;
    }

    void replaceByString(int from, int to, String text) {
        omitRange(from, to);
        byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(text);
        output.append(QUOTE, 0, 1);
        output.append(escaped, 0, escaped.length);
        output.append(QUOTE, 0, 1);
    }

    void finish(int end) {
        omitRange(end, end);
        output.finishValue(row);
    }
}
