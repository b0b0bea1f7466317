package dev.lakeferry.data.vector;

import dev.lakeferry.common.type.DataType;
import java.util.List;

/** A vector for each field. Where the struct is NULL, so are its fields. */
public final class StructVector extends Vector {
    private final List<Vector> fields;

    StructVector(DataType.Struct type, int capacity) {
        this(
                type.fields().stream()
                        .map(field -> Vector.of(field.type(), capacity))
                        .toList(),
                capacity);
    }

    public StructVector(List<Vector> fields, int capacity) {
        super(capacity);
        this.fields = fields;
    }

    public List<Vector> getFields() {
        return fields;
    }

    public Vector getField(int index) {
        return fields.get(index);
    }

    /** Marks {@code row} as non-null. The caller must set each field. */
    public void beginStruct(int row) {
        setPresent(row);
    }

    @Override
    public void setNull(int row) {
        super.setNull(row);
        fields.forEach(field -> field.setNull(row));
    }

    @Override
    public void clear() {
        fields.forEach(Vector::clear);
    }

    @Override
    public boolean hasSubMicrosecondValues() {
        return fields.stream().anyMatch(Vector::hasSubMicrosecondValues);
    }

    @Override
    long getRetainedBytes() {
        return fields.stream().mapToLong(Vector::getRetainedBytes).sum();
    }

    @Override
    void resize(int capacity) {
        fields.forEach(field -> field.ensureCapacity(capacity));
    }

    @Override
    void moveValue(int from, int to) {
        fields.forEach(field -> field.moveRow(from, to));
    }
}
