package dev.lakeferry.format.csv;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.io.FormatException;

final class TooManyFieldsException extends FormatException {
    TooManyFieldsException(long line) {
        super(ErrorCode.FORMAT_LIMIT_EXCEEDED, line, "the row has more than 10,000 fields, which is the limit");
    }
}
