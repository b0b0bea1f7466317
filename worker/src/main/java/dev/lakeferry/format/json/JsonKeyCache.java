package dev.lakeferry.format.json;

import dev.lakeferry.data.json.CanonicalJson;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.vector.Swar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the column of a key from its undecoded bytes. It first tries the key that last followed the previous one, and then a
 * direct-mapped hash table. The text must be padded as for {@link CanonicalJson}.
 */
final class JsonKeyCache {
    private static final int SLOT_BITS = 12;
    private static final int MAX_KEY_BYTES = 256;
    private static final int PREFIX_BYTES = 2 * Long.BYTES;

    /** The text of a key, from its opening quote through its colon. */
    static final class Key {
        private final byte[] text;
        private final int column;
        private final long firstWord;
        private final long firstMask;
        private final long secondWord;
        private final long secondMask;

        /** The slot of the key that last followed this one. */
        private int nextSlot;

        private Key(byte[] text, int column) {
            this.text = text;
            this.column = column;
            byte[] prefix = Arrays.copyOf(text, PREFIX_BYTES);
            firstWord = Swar.readWord(prefix, 0);
            secondWord = Swar.readWord(prefix, Long.BYTES);
            Arrays.fill(prefix, 0, Math.min(text.length, PREFIX_BYTES), (byte) -1);
            firstMask = Swar.readWord(prefix, 0);
            secondMask = Swar.readWord(prefix, Long.BYTES);
        }

        int getLength() {
            return text.length;
        }

        /** Returns the column index, or {@link JsonColumnRegistry#NOT_REQUESTED}. */
        int getColumn() {
            return column;
        }

        private boolean matches(byte[] bytes, int start) {
            return (Swar.readWord(bytes, start) & firstMask) == firstWord
                    && (Swar.readWord(bytes, start + Long.BYTES) & secondMask) == secondWord
                    && (text.length <= PREFIX_BYTES
                            || Arrays.equals(
                                    text, 0, text.length, bytes, start, Math.min(start + text.length, bytes.length)));
        }
    }

    private final JsonColumnRegistry registry;
    private final JsonScanner scanner;
    private final @Nullable Key[] slots = new Key[1 << SLOT_BITS];
    private final Key startOfRecord = new Key(new byte[0], JsonColumnRegistry.UNKNOWN);

    JsonKeyCache(JsonColumnRegistry registry, JsonScanner scanner) {
        this.registry = registry;
        this.scanner = scanner;
    }

    /** Returns the predecessor of a record's first key. */
    Key getStartOfRecord() {
        return startOfRecord;
    }

    /** Returns the key at {@code start}, or null if it is not registered, not in double quotes, invalid or very long. */
    @Nullable
    Key findKey(byte[] bytes, int start, Key previous) {
        Key predicted = slots[previous.nextSlot];
        return predicted != null && predicted.matches(bytes, start) ? predicted : lookUpKey(bytes, start, previous);
    }

    private @Nullable Key lookUpKey(byte[] bytes, int start, Key previous) {
        if (bytes[start] != '"') {
            return null;
        }
        int hash = 0;
        int end = start + 1;
        for (boolean isQuoted = true, isEscaped = false; isQuoted || bytes[end] != ':'; end++) {
            byte b = bytes[end];
            if (b == '\n' || b == '\r' || end - start > MAX_KEY_BYTES || !(isQuoted || b == ' ')) {
                return null;
            }
            isQuoted &= isEscaped || b != '"';
            isEscaped = !isEscaped && b == '\\';
            hash = 31 * hash + b;
        }
        int slot = (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
        previous.nextSlot = slot;
        Key key = slots[slot];
        if (key == null || !key.matches(bytes, start)) {
            key = decodeKey(bytes, start, end + 1);
            slots[slot] = key;
        }
        return key;
    }

    private @Nullable Key decodeKey(byte[] bytes, int start, int end) {
        scanner.reset(bytes, start, end);
        try {
            int column = registry.findColumn(scanner.readKey().toString());
            return column == JsonColumnRegistry.UNKNOWN ? null : new Key(Arrays.copyOfRange(bytes, start, end), column);
        } catch (JsonSyntaxException e) {
            // The reader reports the error when it scans the whole record.
            return null;
        }
    }
}
