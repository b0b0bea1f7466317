package dev.lakeferry.data.vector;

import dev.lakeferry.common.type.DataType;
import java.util.Arrays;

/** Lists, as ranges of one vector of elements. A map is a list of structs with a key and a value. */
public final class ListVector extends Vector {
    private final Vector elements;
    private int[] starts;
    private int[] ends;
    private int elementCount;

    ListVector(DataType.Repeated type, int capacity) {
        this(Vector.of(type.element(), 0), capacity);
    }

    public ListVector(Vector elements, int capacity) {
        super(capacity);
        this.elements = elements;
        starts = new int[capacity];
        ends = new int[capacity];
    }

    public Vector getElements() {
        return elements;
    }

    public int getElementCount() {
        return elementCount;
    }

    public int getStart(int row) {
        return starts[row];
    }

    public int getEnd(int row) {
        return ends[row];
    }

    /** Starts an empty list at the row. */
    public void beginList(int row) {
        starts[row] = elementCount;
        ends[row] = elementCount;
        setPresent(row);
    }

    /** Appends an element to the current list, and returns the index in {@link #elements} that the caller must set. */
    public int addElement(int row) {
        elements.ensureCapacity(++elementCount);
        ends[row] = elementCount;
        return elementCount - 1;
    }

    /** Copies the ranges and null flags of {@code from}. The caller must set the same number of elements. */
    public void copyRanges(ListVector from, int rowCount) {
        System.arraycopy(from.starts, 0, starts, 0, rowCount);
        System.arraycopy(from.ends, 0, ends, 0, rowCount);
        copyNulls(from, rowCount);
        elementCount = from.elementCount;
        elements.ensureCapacity(elementCount);
    }

    @Override
    public void clear() {
        elementCount = 0;
        elements.clear();
    }

    @Override
    public boolean hasSubMicrosecondValues() {
        return elements.hasSubMicrosecondValues();
    }

    @Override
    long getRetainedBytes() {
        return super.getRetainedBytes() + elements.getRetainedBytes();
    }

    @Override
    void resize(int capacity) {
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
    }

    @Override
    void moveValue(int from, int to) {
        starts[to] = starts[from];
        ends[to] = ends[from];
    }
}
