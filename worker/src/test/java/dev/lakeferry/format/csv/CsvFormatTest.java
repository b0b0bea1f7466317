package dev.lakeferry.format.csv;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.format.TextFormatContract;

class CsvFormatTest extends TextFormatContract {
    CsvFormatTest() {
        super(FileFormat.CSV);
    }

    @Override
    protected boolean detectsPartialRecord() {
        return false;
    }

    @Override
    protected boolean omitsUnrequestedColumns() {
        return false;
    }
}
