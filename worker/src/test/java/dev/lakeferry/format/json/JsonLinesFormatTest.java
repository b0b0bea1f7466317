package dev.lakeferry.format.json;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.format.TextFormatContract;

class JsonLinesFormatTest extends TextFormatContract {
    JsonLinesFormatTest() {
        super(FileFormat.JSONL);
    }
}
