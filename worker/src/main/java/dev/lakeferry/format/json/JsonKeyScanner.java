package dev.lakeferry.format.json;

import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.format.json.JsonRecordSplitter.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Registers the keys of records before their values are read. */
record JsonKeyScanner(JsonRecordSplitter records, JsonScanner scanner, JsonColumnRegistry columns) {
    private static final int MAX_KEY_LENGTH = 50_000;

    /** Registers the keys of one record. If it is invalid, throws and registers none. */
    void registerKeys(Span span) throws IOException {
        scanner.reset(records.getBuffer(), span.start(), span.end());
        if (!scanner.enterContainer('{')) {
            return;
        }
        List<String> keys = new ArrayList<>();
        boolean hasUnknownKey = false;
        while (scanner.nextMember('}')) {
            String key = scanner.readKey().toString();
            if (key.indexOf('\0') >= 0) {
                throw new IOException("a key has a NUL character, which no column's name can have");
            }
            if (key.length() > MAX_KEY_LENGTH) {
                throw new IOException("a key is longer than 50,000 characters, which is the limit");
            }
            keys.add(key);
            hasUnknownKey |= columns.findColumn(key) == JsonColumnRegistry.UNKNOWN;
            scanner.skipValue();
        }
        requireEndOfRecord(scanner);
        if (hasUnknownKey) {
            columns.registerKeys(keys, span.line());
        }
    }

    void registerKeysIfValid(Span span) {
        try {
            registerKeys(span);
        } catch (IOException e) {
            // An invalid record adds no columns. It is reported when it is read.
        }
    }

    /** Registers the keys of the unread records in the splitter's buffer. */
    void registerBufferedKeys() {
        records.lookAhead(this::registerKeysIfValid);
    }

    static void requireEndOfRecord(JsonScanner scanner) throws IOException {
        if (!scanner.isAtEnd()) {
            scanner.skipValue();
            throw new IOException("the line has more than one value. If that is intended, set files.format to json");
        }
    }
}
