package dev.lakeferry.format.parquet.write;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.parquet.StringEncodedTypes;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.parquet.format.KeyValue;

/** Encodes rows of one type as row groups, and writes those into Parquet files. */
public final class ParquetEncoder implements FileEncoder<EncodedRowGroup> {

    private final DataType.Struct rowType;
    private final SchemaElements schema;
    private final CompressionType codec;
    private final List<KeyValue> footerEntries = new ArrayList<>();
    private final MemoryManager memoryManager;
    private final PageStore.SegmentPool segmentPool = new PageStore.SegmentPool();

    /** {@code annotations} is keyed by field path. */
    public ParquetEncoder(
            DataType.Struct rowType,
            Map<List<String>, ParquetFieldAnnotation> annotations,
            CompressionType codec,
            MemoryManager memoryManager) {
        this.memoryManager = memoryManager;
        this.rowType = rowType;
        this.schema = new SchemaElements(rowType, annotations);
        this.codec = codec;
    }

    /** Creates an encoder for a file destination. Unless {@code usesNativeUuidAndTime}, it writes those types as {@linkplain StringEncodedTypes strings}. */
    public static ParquetEncoder create(
            Schema schema, CompressionType codec, boolean usesNativeUuidAndTime, MemoryManager memoryManager) {
        DataType.Struct rowType = schema.toStruct();
        DataType.Struct storedType =
                usesNativeUuidAndTime ? rowType : (DataType.Struct) StringEncodedTypes.toStoredType(rowType);
        ParquetEncoder encoder = new ParquetEncoder(storedType, Map.of(), codec, memoryManager);
        if (!storedType.equals(rowType)) {
            for (SchemaElements.Leaf leaf : new SchemaElements(rowType, Map.of()).getLeaves()) {
                if (!StringEncodedTypes.toStoredType(leaf.type()).equals(leaf.type())) {
                    encoder.footerEntries.add(new KeyValue(StringEncodedTypes.createFooterKey(leaf.path()))
                            .setValue(leaf.type().toString()));
                }
            }
        }
        return encoder;
    }

    @Override
    public ChunkBuilder<EncodedRowGroup> createChunkBuilder(long maxChunkBytes) {
        return new RowGroupBuilder(
                rowType,
                schema,
                new ChunkEncoder(codec, memoryManager.getMaxCompressibleBytes()),
                segmentPool,
                memoryManager.getRowGroupBytes(),
                maxChunkBytes);
    }

    /** Buffered values are usually somewhat larger than their text, and should still fit in one row group. */
    @Override
    public OptionalLong getPreferredInputBytes() {
        return OptionalLong.of(memoryManager.getRowGroupBytes() * 5 / 8);
    }

    @Override
    public ParquetFileWriter open(OutputStream out) throws IOException {
        return new ParquetFileWriter(schema, footerEntries, out);
    }
}
