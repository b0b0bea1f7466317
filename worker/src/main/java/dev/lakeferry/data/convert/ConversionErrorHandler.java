package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.parse.ParseResult;

/** Receives each value that cannot be converted losslessly. The value has already been set to NULL. */
@FunctionalInterface
public interface ConversionErrorHandler {
    /**
     * A value, element or field that cannot be converted, and the reason.
     *
     * @param value an excerpt of its text
     * @param type the target type
     */
    record ConversionError(String value, ParseResult result, DataType type) {}

    void handleError(int row, ConversionError error);
}
