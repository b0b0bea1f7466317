package dev.lakeferry.data.vector;

import java.util.Arrays;
import java.util.BitSet;

/** JSON values of any kind. A string is its content; a number, boolean, object or array is its JSON text. */
public final class TokenVector extends BytesVector {
    private final BitSet jsonNulls = new BitSet(0);
    private boolean[] stringFlags;

    public TokenVector(int capacity) {
        super(capacity);
        stringFlags = new boolean[capacity];
    }

    public boolean isString(int row) {
        return stringFlags[row];
    }

    public boolean isNested(int row) {
        return !isNull(row)
                && !stringFlags[row]
                && (getBytes()[getStart(row)] == '{' || getBytes()[getStart(row)] == '[');
    }

    /** Returns whether the value is null, {@code []} or <code>{}</code>. */
    public boolean isNullOrEmptyContainer(int row) {
        return isNull(row) || (isNested(row) && getLength(row) == 2);
    }

    public void markString(int row) {
        stringFlags[row] = true;
    }

    public void markLiteral(int row) {
        stringFlags[row] = false;
    }

    /** Returns whether the row is NULL for every type but {@code json}, for which it is the JSON value {@code null}. */
    public boolean isJsonNull(int row) {
        return isNull(row) && jsonNulls.get(row);
    }

    public void setJsonNull(int row) {
        setNull(row);
        jsonNulls.set(row);
    }

    @Override
    public void setNull(int row) {
        super.setNull(row);
        jsonNulls.clear(row);
    }

    @Override
    void resize(int capacity) {
        super.resize(capacity);
        stringFlags = Arrays.copyOf(stringFlags, capacity);
    }

    @Override
    void moveValue(int from, int to) {
        super.moveValue(from, to);
        stringFlags[to] = stringFlags[from];
        jsonNulls.set(to, jsonNulls.get(from));
    }
}
